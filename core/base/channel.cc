#include "base/channel.h"

#include "base/transport.h"

namespace odh {
namespace {

struct Header {
  std::uint32_t type, size;
};

}  // namespace

bool Channel::send_raw(std::uint32_t type, std::string_view body,
                       const std::vector<int>& fds) const {
  if (body.size() > kMaxBody || fds.size() > kMaxFds) {
    throw Error("a message between odh's programs is too large. Use fewer rules or ports.");
  }
  const Header header{type, static_cast<std::uint32_t>(body.size())};
  std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
  bytes += body;
  return transport::send(fd(), bytes, fds);
}

std::optional<Message> Channel::receive() const {
  Message message;
  Header header{};
  if (!transport::receive(fd(), &header, sizeof header, message.fds) || header.size > kMaxBody) {
    return std::nullopt;
  }
  message.type = header.type;
  message.body.resize(header.size);
  if (!transport::receive(fd(), message.body.data(), header.size, message.fds)) return std::nullopt;
  return message;
}

}  // namespace odh

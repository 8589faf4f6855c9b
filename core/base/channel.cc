#include "base/channel.h"

#include <algorithm>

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
  // Room is made as the bytes arrive, not on the header's word.
  constexpr std::size_t kStep = 256 << 10;
  for (std::string& body = message.body; body.size() < header.size;) {
    const std::size_t had = body.size();
    body.resize(std::min<std::size_t>(header.size, had + kStep));
    if (!transport::receive(fd(), &body[had], body.size() - had, message.fds)) return std::nullopt;
  }
  return message;
}

}  // namespace odh

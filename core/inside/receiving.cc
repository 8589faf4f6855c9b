#include "inside/receiving.h"

#include "base/transport.h"

namespace odh::inside {

Message announced_by(std::string_view header) {
  Message message;
  std::uint32_t size = 0;
  wire::Reader{header}(message.type, size);
  if (size > kLargestMessage) {
    throw Error("the container sent a message that is too large to be odh's. Try `odh rebuild`.");
  }
  message.body.resize(size);
  return message;
}

std::optional<Message> receive_from_helper(int stream) {
  std::vector<Fd> none;
  std::string header(kHeaderBytes, '\0');
  if (!transport::receive(stream, header.data(), header.size(), none)) return std::nullopt;
  Message message = announced_by(header);
  if (!transport::receive(stream, message.body.data(), message.body.size(), none)) return {};
  return message;
}

}  // namespace odh::inside

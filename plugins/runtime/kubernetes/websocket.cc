#include "kubernetes/websocket.h"

#include <sys/random.h>
#include <sys/socket.h>

#include "common/words.h"
#include "kubernetes/base64.h"

// RFC 6455. Beast's stream cannot read on one thread while it writes on another.
namespace odh::kubernetes {
namespace {

constexpr unsigned kBinary = 2, kClose = 8, kPing = 9, kPong = 10, kHighBit = 0x80;
constexpr std::uint64_t kLongestMessage = 16 << 20;
constexpr int kPingMs = 20'000;

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  runtime::require(::getrandom(bytes.data(), count, 0) > 0, "cannot get random bytes");
  return bytes;
}

std::string frame(unsigned opcode, std::string_view payload) {
  const std::uint64_t size = payload.size();
  const int size_bytes = size < 126 ? 0 : size < 65536 ? 2 : 8;
  const std::uint64_t code = size_bytes == 0 ? size : size_bytes == 2 ? 126 : 127;
  std::string bytes{static_cast<char>(kHighBit | opcode), static_cast<char>(kHighBit | code)};
  for (int i = size_bytes - 1; i >= 0; --i) bytes += static_cast<char>(size >> (8 * i));
  const std::string mask = random_bytes(4);
  bytes += mask;
  const std::size_t start = bytes.size();
  bytes += payload;
  for (std::size_t i = 0; i < size; ++i) bytes[start + i] ^= mask[i % 4];  // NOLINT(*-narrowing-*)
  return bytes;
}

}  // namespace

std::string WebSocket::upgrade(const std::string& protocol) {
  return "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: " +
         to_base64(random_bytes(16)) + "\r\nSec-WebSocket-Protocol: " + protocol + "\r\n";
}

bool WebSocket::send(std::string_view message, int cancel) {
  const std::lock_guard lock(sending_);
  return runtime::write_all(exchange_.socket(), std::exchange(unsent_, {}), cancel) &&
         runtime::write_all(exchange_.socket(), frame(kBinary, message), cancel);
}

void WebSocket::send_control(unsigned opcode, std::string_view payload) {
  // The receiver must never wait to send: the peer may itself be waiting for it to read.
  const std::unique_lock lock(sending_, std::try_to_lock);
  if (!lock) return;
  if (unsent_.empty()) unsent_ = frame(opcode, payload);
  const ssize_t sent =
      ::send(exchange_.socket(), unsent_.data(), unsent_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent > 0) unsent_.erase(0, sent);
}

bool WebSocket::need(std::size_t bytes) {
  while (received_.size() < bytes) {
    const auto part = exchange_.next_within(kPingMs);
    if (part && part->empty()) return false;
    if (part) {
      received_ += *part;
    } else {
      send_control(kPing, "");
    }
  }
  return true;
}

std::optional<std::string> WebSocket::receive() {
  for (std::string message; need(2);) {
    const unsigned first = static_cast<unsigned char>(received_[0]), opcode = first & 15;
    const unsigned code = static_cast<unsigned char>(received_[1]);
    const std::size_t head = code == 127 ? 10 : code == 126 ? 4 : 2;
    if (!need(head)) break;
    std::uint64_t size = head == 2 ? code : 0;
    for (const unsigned char byte : received_.substr(2, head - 2)) size = size << 8 | byte;
    runtime::require(code < kHighBit && size <= kLongestMessage - message.size(),
                     "the cluster sent a faulty WebSocket frame");
    if (!need(head + size) || opcode == kClose) break;
    const std::string_view payload = std::string_view(received_).substr(head, size);
    if (opcode == kPing) send_control(kPong, payload);
    if (opcode < kClose) message += payload;
    received_.erase(0, head + size);
    if (opcode < kClose && (first & kHighBit) != 0) return message;
  }
  return std::nullopt;
}

}  // namespace odh::kubernetes

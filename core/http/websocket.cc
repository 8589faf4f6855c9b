#include "http/websocket.h"

#include <Poco/Base64Encoder.h>
#include <Poco/SHA1Engine.h>

#include <sstream>

namespace odh::http::websocket {
namespace {

constexpr std::size_t kLargestShort = 125, kTwoBytes = 126, kEightBytes = 127, kMaskBytes = 4;

std::string header(const Request& request, const std::string& name) {
  const auto found = request.headers.find(name);
  return found == request.headers.end() ? "" : found->second;
}

Strings tokens(const std::string& list) {
  Strings all;
  for (const std::string_view token : split(list, ',')) all.emplace_back(trim(token));
  return all;
}

std::string proof_for(const std::string& key) {
  Poco::SHA1Engine engine;
  engine.update(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11");
  std::ostringstream text;
  Poco::Base64Encoder encoder(text);
  for (const unsigned char byte : engine.digest()) encoder << byte;
  encoder.close();
  return text.str();
}

std::string big_endian(std::uint64_t number, std::size_t size) {
  std::string bytes(size, '\0');
  for (; size > 0; number >>= 8) bytes[--size] = static_cast<char>(number);
  return bytes;
}

std::uint64_t from_big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const unsigned char byte : bytes) number = number << 8 | byte;
  return number;
}

void require(bool holds, const char* otherwise, Ending ending = Ending::malformed) {
  if (!holds) throw Violation(ending, otherwise);
}

}  // namespace

Strings offered_protocols(const Request& request) {
  return tokens(header(request, "sec-websocket-protocol"));
}

Response accept(const Request& request, const std::string& protocol) {
  constexpr std::size_t kKeyLength = 24;
  const std::string key = header(request, "sec-websocket-key");
  if (request.method != "GET" || to_lower(header(request, "upgrade")) != "websocket" ||
      !contains(tokens(to_lower(header(request, "connection"))), "upgrade") ||
      header(request, "sec-websocket-version") != "13" || key.size() != kKeyLength) {
    throw Refusal(400, "this route is a WebSocket. Connect with a client for version 13.");
  }
  Response response{101, {{"Upgrade", "websocket"}, {"Sec-WebSocket-Accept", proof_for(key)}}};
  if (contains(offered_protocols(request), protocol)) {
    response.headers["Sec-WebSocket-Protocol"] = protocol;
  }
  return response;
}

std::string frame(Opcode opcode, std::string_view payload) {
  const std::size_t size = payload.size();
  std::string bytes = big_endian(0x80 | static_cast<unsigned>(opcode), 1);
  bytes += size <= kLargestShort ? big_endian(size, 1)
           : size <= UINT16_MAX  ? big_endian(kTwoBytes, 1) + big_endian(size, 2)
                                 : big_endian(kEightBytes, 1) + big_endian(size, 8);
  return bytes += payload;
}

std::string closing_frame(Ending ending, std::string_view reason) {
  return frame(Opcode::close, big_endian(static_cast<std::uint16_t>(ending), 2)
                                  .append(reason.substr(0, kLargestShort - 2)));
}

void Reader::add(std::string_view bytes) {
  input_.erase(0, std::exchange(used_, 0)).append(bytes);
}

std::optional<Reader::Frame> Reader::next_frame() {
  const std::string_view rest = std::string_view(input_).substr(used_);
  if (rest.size() < 2) return std::nullopt;
  const unsigned char first = rest[0], second = rest[1];
  const bool last = (first & 0x80) != 0, control = (first & 0x08) != 0;
  require((first & 0x70) == 0 && (first & 0x07) <= 2, "a frame is of an unknown kind");
  require((second & 0x80) != 0, "a frame is not masked");

  std::uint64_t size = second & 0x7f;
  require(!control || (last && size <= kLargestShort), "a control frame is too long");
  const std::size_t mask = size == kEightBytes ? 10 : size == kTwoBytes ? 4 : 2;
  const std::size_t start = mask + kMaskBytes;
  if (rest.size() < start) return std::nullopt;
  if (mask > 2) size = from_big_endian(rest.substr(2, mask - 2));
  require(control || size <= largest_ - (begun_ ? begun_->payload.size() : 0),
          "a message is too long", Ending::too_large);
  if (rest.size() - start < size) return std::nullopt;

  std::string payload(rest.substr(start, size));
  for (std::size_t at = 0; at < size; ++at) {
    payload[at] = static_cast<char>(payload[at] ^ rest[mask + at % kMaskBytes]);
  }
  used_ += start + size;
  return Frame{last, {static_cast<Opcode>(first & 0x0f), std::move(payload)}};
}

std::optional<Message> Reader::next() {
  while (auto frame = next_frame()) {
    if (frame->part.opcode >= Opcode::close) return std::move(frame->part);
    require(begun_.has_value() == (frame->part.opcode == Opcode::more), "a frame is out of order");
    Message message = std::exchange(begun_, std::nullopt).value_or(Message{frame->part.opcode});
    message.payload += frame->part.payload;
    if (frame->last) {
      require(message.opcode != Opcode::text || valid_utf8(message.payload) == message.payload,
              "a text message is not UTF-8", Ending::not_utf8);
      return message;
    }
    begun_ = std::move(message);
  }
  return std::nullopt;
}

}  // namespace odh::http::websocket

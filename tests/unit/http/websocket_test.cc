#include "http/websocket.h"

#include <gmock/gmock.h>

namespace odh::http::websocket {
namespace {

using namespace std::string_literals;

/// A short frame, masked with zeros.
std::string from_client(int first_byte, const std::string& payload) {
  return std::string{static_cast<char>(first_byte), static_cast<char>(0x80 | payload.size())} +
         "\0\0\0\0"s + payload;
}

std::optional<Ending> ending_for(const std::string& bytes) try {
  Reader reader(100);
  reader.add(bytes);
  while (reader.next()) {
  }
  return std::nullopt;
} catch (const Violation& violation) {
  return violation.ending();
}

TEST(WebSocket, AnswersTheHandshakeOfTheRfc) {
  const Request request{.method = "GET",
                        .headers = {{"upgrade", "WebSocket"},
                                    {"connection", "keep-alive, Upgrade"},
                                    {"sec-websocket-version", "13"},
                                    {"sec-websocket-protocol", "chat, odh"},
                                    {"sec-websocket-key", "dGhlIHNhbXBsZSBub25jZQ=="}}};
  const Fields headers = accept(request, "odh").headers;
  EXPECT_EQ(headers.at("Sec-WebSocket-Accept"), "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
  EXPECT_EQ(headers.at("Sec-WebSocket-Protocol"), "odh");
  EXPECT_FALSE(accept(request, "other").headers.contains("Sec-WebSocket-Protocol"));
  for (const char* name : {"upgrade", "connection", "sec-websocket-version", "sec-websocket-key"}) {
    Request lacking = request;
    lacking.headers.erase(name);
    EXPECT_THROW(accept(lacking, "odh"), Refusal) << name;
  }
}

TEST(WebSocket, WritesEachFormOfLength) {
  EXPECT_EQ(frame(Opcode::text, "Hello"), "\x81\x05Hello");
  EXPECT_EQ(frame(Opcode::binary, std::string(126, 'x')).substr(0, 5), "\x82\x7e\x00\x7ex"s);
  EXPECT_EQ(frame(Opcode::binary, std::string(65536, 'x')).substr(0, 11),
            "\x82\x7f\0\0\0\0\0\x01\0\0x"s);
  EXPECT_EQ(closing_frame(Ending::normal, "hi"), "\x88\x04\x03\xe8hi");
}

TEST(WebSocket, JoinsFragmentsHoweverTheBytesAreCut) {
  const std::string bytes = "\x81\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58" +
                            from_client(0x01, "\xc3") + from_client(0x89, "ping") +
                            from_client(0x80, "\xa9") + "\x82\xfe\x01\x00\0\0\0\0"s +
                            std::string(256, 'x');
  for (const std::size_t step : {1, 3, 1000}) {
    Reader reader(256);
    Strings payloads;
    for (std::size_t at = 0; at < bytes.size(); at += step) {
      reader.add(bytes.substr(at, step));
      while (const auto message = reader.next()) payloads.push_back(message->payload);
    }
    EXPECT_THAT(payloads, ::testing::ElementsAre("Hello", "ping", "é", std::string(256, 'x')));
  }
}

TEST(WebSocket, RefusesWhatAClientMayNotSend) {
  EXPECT_EQ(ending_for(from_client(0x82, "\xff")), std::nullopt);
  EXPECT_EQ(ending_for(from_client(0x81, "\xff")), Ending::not_utf8);
  for (const std::string& bytes :
       {"\x81\x01x"s, from_client(0xc1, "x"), from_client(0x83, "x"), from_client(0x8b, "x"),
        from_client(0x80, "x"), from_client(0x09, "x"), "\x89\xfe"s,
        from_client(0x01, "x") + from_client(0x81, "x")}) {
    EXPECT_EQ(ending_for(bytes), Ending::malformed) << to_hex(bytes);
  }
  const std::string half(60, 'x');
  EXPECT_EQ(ending_for(from_client(0x02, half) + from_client(0x80, half)), Ending::too_large);
  EXPECT_EQ(ending_for("\x82" + std::string(13, '\xff')), Ending::too_large);
}

}  // namespace
}  // namespace odh::http::websocket

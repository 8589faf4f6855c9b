#include "hosted/client.h"

#include <gmock/gmock.h>

#include <map>
#include <thread>

#include "base/channel.h"
#include "base/poll.h"
#include "base/socket.h"

// Replies that no real OpenCode gives. The end-to-end tests drive the real ones.
namespace odh::hosted {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kChunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

std::string ok(const std::string& body) {
  return "HTTP/1.1 200 OK\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

struct Hostile : testing::Test {
  /// Sends each path's reply in pieces, and after it `endless` again and again.
  void serve(const Fd& socket) {
    request = read_some(socket.get(), 1 << 16);
    std::string rest = replies[std::string(split(request, ' ').at(1))];
    while (!rest.empty()) {
      poll_socket({socket.get(), false, true}, -1);
      const std::ptrdiff_t sent = send_some(socket.get(), std::string_view(rest).substr(0, piece));
      if (sent < 0) return;
      if (rest.erase(0, sent).empty()) rest = endless;
    }
    if (stalls) wait_readable(socket.get(), -1);
  }

  std::map<std::string, std::string> replies = {{"/global/health", ok(R"({"version":"1.0"})")}};
  std::string request, endless;
  std::size_t piece = 1 << 16;
  bool stalls = false;
  std::jthread thread;
  Server server{[this] {
                  auto [ours, theirs] = socket_pair();
                  thread = {};
                  thread = std::jthread([this, it = std::move(theirs)] { serve(it); });
                  return std::move(ours);
                },
                "Basic x", "/work/é \r\n%"};
};

TEST_F(Hostile, ChunksMayArriveInAnyPieces) {
  replies["/"] = kChunked + std::string("3\r\n[1,\r\n4;x\r\n\r\n2]\r\n0\r\n\r\n");
  for (piece = 1; piece < 100; piece += 3) {
    EXPECT_EQ(server.call("/").dump(), "[1,2]");
    thread = {};
  }
  EXPECT_THAT(request, HasSubstr("x-opencode-directory: /work/%c3%a9%20%0d%0a%25\r\n"));
}

TEST_F(Hostile, AnEndlessReplyIsCutOff) {
  endless = std::string(4096, 'a');
  for (const char* start : {"HTTP/1.1 200 OK\r\nX: ", "HTTP/1.1 200 OK\r\n\r\n", kChunked}) {
    thread = {};
    replies["/"] = start;
    EXPECT_THAT([&] { server.call("/"); }, ThrowsMessage<Error>(HasSubstr("too long")));
  }
}

TEST_F(Hostile, AShortReplyCannotTakeMuchMemory) {
  const std::string zeros = join(Strings(300'000, "0"), ",");
  replies = {{"/text", ok(R"(["\"/)" + zeros + "\"]")},
             {"/values", ok("[" + zeros + "]")},
             {"/hidden", ok("[/*\"*/" + zeros + "]")}};
  EXPECT_EQ(server.call("/text").as_strings(), Strings{"\"/" + zeros});
  EXPECT_THAT([&] { server.call("/values"); }, ThrowsMessage<Error>(HasSubstr("too many")));
  EXPECT_THAT([&] { server.call("/hidden"); }, ThrowsMessage<Error>(HasSubstr("not JSON")));
}

TEST_F(Hostile, HalfAReplyIsNotTakenForAWholeOne) {
  replies["/"] = ok("[1]   ").substr(0, 41);
  EXPECT_THAT([&] { server.call("/"); }, ThrowsMessage<Error>(HasSubstr("closed")));
  thread = {};
  stalls = true;
  server.timeout_ms = 50;
  EXPECT_THAT([&] { server.call("/"); }, ThrowsMessage<Error>(HasSubstr("in time")));
}

TEST_F(Hostile, AnIdCannotChooseAPath) {
  replies["/permission"] = ok(R"([{"id": "p", "sessionID": "../x HTTP/1.1"}])");
  EXPECT_THAT([&] { Client(server).permissions(); }, ThrowsMessage<Error>(HasSubstr("not an id")));
}

TEST_F(Hostile, WhatIsLeftOutOfAPermissionIsSaid) {
  const Json one = Json::Object{
      {"id", "p"}, {"sessionID", "s"}, {"patterns", Strings(20, std::string(3000, 'a'))}};
  replies["/permission"] = ok(Json(Json::Array(40, one)).dump());
  replies["/session/s"] = ok(R"({"title": 7})");
  const std::vector<Permission> all = Client(server).permissions();
  ASSERT_EQ(all.size(), 32);
  EXPECT_THAT(all[0].resources.front(), testing::EndsWith("(cut short)"));
  EXPECT_EQ(all[0].resources.back(), "… and 4 more");
}

TEST_F(Hostile, AnotherProgramIsNotTakenForOpenCode) {
  replies = {{"/global/health", ok("<html>")}, {"/api/info", ok("{}")}};
  EXPECT_THAT([&] { return Client(server); }, ThrowsMessage<Error>(HasSubstr("neither")));
}

}  // namespace
}  // namespace odh::hosted

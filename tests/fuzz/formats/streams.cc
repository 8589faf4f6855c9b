// WebSocket frames in both directions, the link to a container, OpenCode's replies and a terminal's
// output.
#include <climits>

#include "hosted/exchange.h"
#include "http/websocket.h"
#include "inside/mux.h"
#include "kubernetes/websocket.h"
#include "sockets.h"
#include "target.h"
#include "terminals/scrollback.h"

namespace odh::fuzz {
namespace {

namespace websocket = http::websocket;

/// Each message, and then how it ended.
Strings messages_in(std::string_view input, std::size_t step) {
  websocket::Reader reader(1000);
  Strings seen;
  try {
    for (std::size_t at = 0; at < input.size(); at += step) {
      reader.add(input.substr(at, step));
      while (const auto message = reader.next()) {
        expect(message->payload.size() <= 1000, "a message keeps to the limit");
        seen.push_back(websocket::frame(message->opcode, message->payload));
      }
    }
  } catch (const websocket::Violation& violation) {
    seen.push_back(websocket::closing_frame(violation.ending(), violation.what()));
  }
  return seen;
}

void read_from_cluster(std::string_view input) {
  Conversation link("HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\n\r\n" + std::string(input));
  const auto broken = [](const std::string& why) { return runtime::Unavailable(why, ""); };
  kubernetes::WebSocket socket(runtime::HttpExchange(
      runtime::Fd(link.near.release()), {.method = "GET", .path = "/", .upgrade = "Upgrade: x\r\n"},
      -1, broken));
  std::size_t total = 0;
  while (const auto message =
             unless<std::runtime_error>([&] { return socket.receive(); }).value_or(std::nullopt)) {
    total += message->size();
  }
  expect(total <= input.size(), "no byte is delivered twice");
}

void read_from_container(std::string_view input) {
  Conversation link(input);
  std::vector<Conversation> streams;
  inside::Mux mux(inside::Mux::Side::host, Fd::copy_of(link.near.get()),
                  Fd::copy_of(link.near.get()), [&](std::uint32_t id) {
                    expect(id % 2 == 1, "a container opens none of the host's streams");
                    return streams.size() < 8 ? std::move(streams.emplace_back("hi").near) : Fd();
                  });
  unless([&] {
    mux.run({});
    return true;
  });
}

void read_from_agent(std::string_view input) {
  Conversation link(input);
  const auto body = unless(
      [&] { return hosted::Exchange(std::move(link.near), "", INT_MAX, {}).whole_body(1000); });
  expect(!body || body->size() <= 1000, "a body keeps to the limit");
}

void scroll_past(std::string_view input) {
  terminals::Scrollback scrollback;
  scrollback.add(input);
  expect(scrollback.replay() == input, "short output is kept whole");
  scrollback.add(std::string(2 * terminals::Scrollback::kMostBytes, '\n'));
  expect(scrollback.replay().ends_with('\n'), "the latest output is kept");
}

void read_from_browser(std::string_view input) {
  expect(messages_in(input, 3) == messages_in(input, input.size()),
         "it does not matter how bytes arrive");
}

const Format kFormats[] = {
    {"streams", 'w', read_from_browser},   {"streams", 'k', read_from_cluster},
    {"streams", 'm', read_from_container}, {"streams", 'a', read_from_agent},
    {"streams", 't', scroll_past},
};

}  // namespace
}  // namespace odh::fuzz

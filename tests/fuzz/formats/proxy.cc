// What the proxy's coroutines read from a socket: SOCKS, requests, chunked bodies and sloppy heads.
#include <climits>
#include <future>

#include "egress/engine.h"
#include "egress/failure.h"
#include "egress/http_body.h"
#include "egress/sessions.h"
#include "ports/heads.h"
#include "sockets.h"
#include "target.h"

namespace odh::fuzz {
namespace {

using egress::Stream;
using egress::Task;
using Work = Task<> (*)(egress::Engine&, Stream&);

/// No rule allows anything, so nothing is ever dialled.
Task<> serve(egress::Engine& engine, Stream& client) {
  egress::Router router(engine, {std::make_shared<config::Sandbox>()});
  co_await egress::serve_proxy_client(router, client);
}

Task<> echo_chunks(egress::Engine& engine, Stream& client) {
  const egress::HttpHead head{.body = egress::HttpHead::Body::chunked};
  co_await egress::move_body(engine.relay, head, client, client);
}

Task<> echo_head(egress::Engine& /*engine*/, Stream& client) {
  std::string head = co_await ports::read_head(client, "");
  co_await client.write(std::move(head));
}

Task<> report(Task<> task, std::promise<void>& done) {
  try {
    co_await task;
    done.set_value();
  } catch (...) {
    done.set_exception(std::current_exception());
  }
}

/// The first `early` bytes arrive before the rest. Nothing if the input is refused.
std::optional<std::string> answer(Work work, std::string_view input, std::size_t early) {
  static egress::Engine engine({.handshake_ms = INT_MAX, .idle_ms = INT_MAX});
  Conversation conversation(input.substr(early));
  set_nonblocking(conversation.near.get());
  std::promise<void> done;
  std::future<void> outcome = done.get_future();
  std::optional<Stream> stream;
  std::optional<Task<>> task;
  engine.loop.enter([&] {
    stream.emplace(engine.loop, std::move(conversation.near), std::string(input.substr(0, early)));
    task.emplace(report(work(engine, *stream), done));
  });
  outcome.wait();
  engine.loop.enter([&] {
    task.reset();
    stream.reset();
  });
  return unless([&] {
    outcome.get();
    return conversation.answer();
  });
}

template <Work work>
void check(std::string_view input) {
  const auto whole = answer(work, input, 0);
  expect(answer(work, input, input.size() / 2) == whole, "it does not matter how bytes arrive");
  if (!whole || whole->empty()) return;
  if (work != serve) {
    expect(answer(work, *whole, 0) == whole, "what is passed on reads the same again");
  } else if (input.starts_with('\5')) {
    expect(whole->size() == 12 && whole->at(3) != 0, "SOCKS refuses");
  } else {
    expect(whole->starts_with("HTTP/1.1 4"), "HTTP refuses");
  }
}

const Format kFormats[] = {
    {"proxy", 's', check<serve>},
    {"proxy", 'c', check<echo_chunks>},
    {"proxy", 'h', check<echo_head>},
};

}  // namespace
}  // namespace odh::fuzz

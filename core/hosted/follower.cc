#include "hosted/follower.h"

#include <algorithm>
#include <array>

#include "base/clock.h"
#include "base/pause.h"
#include "environments/agent.h"
#include "inside/receiving.h"

namespace odh::hosted {
namespace {

constexpr int kRetryMs = 1000, kLongestPauseMs = 60'000, kCalmMs = 50;

/// Spots the events after which the state has to be asked for. Any event may be huge, so none is
/// kept or parsed. Text within an event has its quotes escaped.
class Spotter {
 public:
  bool sees_news_in(const std::string& bytes) {
    constexpr std::size_t kOverlap = 32;
    const std::size_t old = seen_.size();
    seen_ += bytes;
    bool news = false;
    for (const char* kind :
         {"permission.", "question.", "form.", "session.status", "session.idle", "session.deleted",
          "session.execution.", "session.usage.", "server.instance."}) {
      const std::string mark = std::string(R"("type":")") + kind;
      news |= seen_.find(mark, old - std::min(old, mark.size() - 1)) != std::string::npos;
    }
    seen_.erase(0, seen_.size() - std::min(seen_.size(), kOverlap));
    return news;
  }

 private:
  std::string seen_;
};

View view_of(const inside::AgentStatus& status) {
  return {contains({"off", "missing", "failed"}, status.state) ? status.state : "starting",
          text(status.detail), contains({"image", "host"}, status.source) ? status.source : ""};
}

/// A failure leaves it ready, since its own page is where the user can mend that.
bool refresh(View& view) try {
  view.working = view.client.value().busy().size();
  view.permissions = view.client.value().permissions();
  view.detail.clear();
  return true;
} catch (const Error& error) {
  view.detail = std::string("odh cannot tell what it is doing: ") + error.what();
  return false;
}

/// OpenCode 2 answers 503 while it loads its data. False if the keeper has news first.
bool wait_until_up(const Server& server, const Channel& keeper) {
  constexpr int kUnavailable = 503;
  for (const std::int64_t deadline = steady_ms() + kLongestPauseMs;
       steady_ms() < deadline && server.send("/api/info")->status() == kUnavailable;) {
    if (wait_readable(keeper.fd(), 2 * kCalmMs)) return false;
  }
  return true;
}

}  // namespace

Json to_json(const std::string& environment, const View& view) {
  Json::Array permissions;
  for (const Permission& it : view.permissions) permissions.push_back(to_json(it));
  return Json::Object{{"id", environment},
                      {"state", view.state},
                      {"detail", view.detail},
                      {"version", view.client ? view.client->version() : ""},
                      {"source", or_null(view.source)},
                      {"working", view.working},
                      {"path", view.client ? view.client->page() : "/"},
                      {"permissions", permissions}};
}

Follower::Follower(environments::Live live, std::function<void(const View&)> changed)
    : live_(std::move(live)),
      changed_(std::move(changed)),
      thread_([this](const std::stop_token& stop) {
        try {
          follow(stop);
        } catch (const std::exception& error) {
          changed_({"failed", error.what()});
        }
      }) {}

void Follower::tell(const View& view, const std::stop_token& stop) {
  constexpr std::int64_t kBurstMs = 1000, kBytesPerMs = 100;
  changed_(view);
  const std::int64_t now = steady_ms(), size = std::ssize(to_json("", view).dump());
  told_until_ = std::max(told_until_, now) + kCalmMs + size / kBytesPerMs;
  if (told_until_ > now + kBurstMs) pause_for(static_cast<int>(told_until_ - now - kBurstMs), stop);
}

void Follower::follow(const std::stop_token& stop) {
  const Channel keeper(live_.open());
  const std::stop_callback on_stop(stop, [&] { hang_up(keeper.fd()); });
  keeper.send(inside::FollowAgent{});
  inside::receive_from_helper(keeper.fd());  // Ready.
  while (const auto message = inside::receive_from_helper(keeper.fd())) {
    const auto status = message->as<inside::AgentStatus>();
    View view = view_of(status);
    tell(view, stop);
    for (int pause_ms = kRetryMs;; pause_ms = std::min(2 * pause_ms, kLongestPauseMs)) {
      try {
        if (status.state == "listening") follow_events(keeper, status, stop);
        if (status.state == "off") relaunch_if_due(keeper, stop);
        break;
      } catch (const Error& error) {
        // If OpenCode has ended, its keeper is about to say so, and why.
        if (wait_readable(keeper.fd(), kRetryMs / 2)) break;
        changed_({"failed", error.what(), view.source});
        if (wait_readable(keeper.fd(), pause_ms)) break;
      }
    }
  }
  changed_({});
}

void Follower::follow_events(const Channel& keeper, const inside::AgentStatus& status,
                             const std::stop_token& stop) {
  View view = view_of(status);
  view.server = Server::announced(status, live_.open, live_.record.made.value().folder, stop);
  if (!wait_until_up(view.server, keeper)) return;
  const Client& client = view.client.emplace(view.server);
  view.state = "ready";
  // The stream does not replay, so it is opened before the state is read.
  const auto events = client.events();
  changed_(view);
  Spotter spotter;
  std::int64_t calm_until = 0;
  for (bool stale = true;;) {
    const auto bytes = events->arrived();
    if (!bytes) throw Error("OpenCode has ended its event stream");
    stale |= spotter.sees_news_in(*bytes);
    if (stale && steady_ms() >= calm_until) {
      stale = !refresh(view);
      tell(view, stop);
      calm_until = steady_ms() + (stale ? 5 * kRetryMs : kCalmMs);
    }
    if ((wait_any_readable(std::array{keeper.fd(), events->fd()}, stale ? kCalmMs : -1) & 1) != 0)
      return;
  }
}

void Follower::relaunch_if_due(const Channel& keeper, const std::stop_token& stop) {
  if (wait_readable(keeper.fd(), relaunch_pause_ms_)) return;
  environments::Site site = live_.site();
  site.context.progress.stop = stop;
  if (!is_agent_due(site)) return;
  relaunch_pause_ms_ = std::clamp(2 * relaunch_pause_ms_, kRetryMs, kLongestPauseMs);
  environments::Shell shell(site);
  launch_agent(site, shell, false);
}

}  // namespace odh::hosted

#include "nodes/keeper.h"

#include <poll.h>

#include <algorithm>

#include "base/channel.h"
#include "base/clock.h"
#include "base/pause.h"
#include "store/doorbell.h"

namespace odh::nodes {
namespace {

constexpr int kMeasureMs = 30'000;
constexpr int kFirstPauseMs = 500, kLongestPauseMs = 8000;

/// Whether the connection ended within this time.
bool wait_for_loss(const Link& link, int ms, const std::stop_token& stop) {
  const Fd master = link.ssh().master();
  if (!master) return true;
  const std::stop_callback on_stop(stop, [&] { hang_up(master.get()); });
  pollfd watched{master.get(), POLLRDHUP};
  return ::poll(&watched, 1, ms) > 0;
}

/// It ends early once another odh has connected.
void wait_to_retry(const Link& link, int ms, const std::stop_token& stop) {
  const std::int64_t until = steady_ms() + ms;
  while (pause_for(kFirstPauseMs, stop) && steady_ms() < until && !link.is_open()) {
  }
}

}  // namespace

Keeper::Keeper(store::Database& database, Locations locations, Environment env,
               store::EventBus& events, Count environments, Clusters clusters)
    : registry_(database),
      locations_(std::move(locations)),
      env_(std::move(env)),
      events_(events),
      environments_(std::move(environments)),
      clusters_(std::move(clusters)),
      follower_([this, doorbell = store::Doorbell(database)](const std::stop_token& stop) {
        for (; !stop.stop_requested(); doorbell.wait(stop)) {
          try {
            all();
          } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a request reports it.
          }
        }
      }) {}

Keeper::~Keeper() {
  follower_ = {};
  // The threads are joined outside the lock, which they take.
  decltype(kept_) leaving;
  const std::lock_guard lock(mutex_);
  leaving.swap(kept_);
  for (auto& [id, kept] : leaving) kept.thread.request_stop();
}

Json Keeper::publish(Kept& kept) {
  Json now = to_json(kept.node, kept.status, environments_(kept.node.name));
  if (std::exchange(kept.published, now.dump()) != now.dump())
    events_.publish("node", [&] { return now; });
  return now;
}

Json::Array Keeper::all() {
  decltype(kept_) leaving;
  const std::lock_guard lock(mutex_);
  const std::vector<Node> nodes = registry_.all();
  for (auto it = kept_.begin(); it != kept_.end();) {
    const auto at = it++;
    if (std::ranges::count(nodes, at->first, &Node::id) > 0) continue;
    Kept& gone = leaving.insert(kept_.extract(at)).position->second;
    gone.thread.request_stop();
    gone.status = {"removed"};
    publish(gone);
  }
  Json::Array described;
  for (const Node& node : nodes) {
    Kept& kept = kept_[node.id];
    kept.node = node;
    if (!kept.thread.joinable() && kept.left_alone == 0)
      kept.thread = std::jthread([this, node](const std::stop_token& stop) {
        node.is_cluster() ? follow_cluster(node, stop) : keep(node, stop);
      });
    described.push_back(publish(kept));
  }
  return described;
}

Json Keeper::welcome(const Node& node, Status status) {
  const std::lock_guard lock(mutex_);
  Kept& kept = kept_[node.id];
  kept.node = node;
  kept.status = std::move(status);
  return publish(kept);
}

void Keeper::leave_alone(const Node& node, const std::function<void()>& work) {
  const auto count = [&](int change) {
    std::jthread leaving;
    const std::lock_guard lock(mutex_);
    const auto found = kept_.find(node.id);
    if (found == kept_.end()) return;
    found->second.left_alone = std::max(0, found->second.left_alone + change);
    leaving = std::move(found->second.thread);
  };
  count(1);
  try {
    work();
  } catch (...) {
    count(-1);
    all();
    throw;
  }
  count(-1);
  all();
}

void Keeper::note(const Node& node, Status status, const std::stop_token& stop) {
  const std::lock_guard lock(mutex_);
  const auto found = kept_.find(node.id);
  if (stop.stop_requested() || found == kept_.end()) return;
  found->second.status = std::move(status);
  publish(found->second);
}

void Keeper::keep(const Node& node, const std::stop_token& stop) {
  const Link link(node, locations_, env_);
  for (int pause_ms = kFirstPauseMs; !stop.stop_requested();) {
    try {
      const Status status = status_of(link, stop);
      note(node, status, stop);
      if (status.load) {
        pause_ms = kFirstPauseMs;
        if (!wait_for_loss(link, kMeasureMs, stop)) continue;
      } else {
        wait_to_retry(link, pause_ms, stop);
        pause_ms = std::min(2 * pause_ms, kLongestPauseMs);
      }
      // `odh node remove` forgets a node before it ends the connection.
      if (std::ranges::count(registry_.all(), node.id, &Node::id) == 0) return;
      if (status.load) note(node, {"unreachable", "the connection was lost"}, stop);
    } catch (const std::exception&) {
      pause_for(kLongestPauseMs, stop);
    }
  }
}

void Keeper::follow_cluster(const Node& node, const std::stop_token& stop) {
  int pause_ms = kFirstPauseMs;
  const auto heard = [&](const std::string& workload) {
    pause_ms = kFirstPauseMs;
    if (workload.empty()) note(node, {"connected"}, stop);
  };
  const auto follow = [&] {
    try {
      clusters_(node.kind, node.destination)->watch(heard, stop);
    } catch (const std::exception& error) {
      note(node, {"unreachable", error.what()}, stop);
    }
  };
  do {
    try {
      follow();
    } catch (const std::exception&) {
      pause_ms = kLongestPauseMs;  // The database is of no use.
    }
  } while (pause_for(std::exchange(pause_ms, std::min(2 * pause_ms, kLongestPauseMs)), stop));
}

}  // namespace odh::nodes

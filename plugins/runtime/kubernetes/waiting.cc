#include "kubernetes/waiting.h"

#include <chrono>

#include "common/words.h"
#include "kubernetes/copies.h"
#include "kubernetes/mirror.h"
#include "kubernetes/reasons.h"

namespace odh::kubernetes {
namespace {

using Stage = Pod::Stage;

constexpr int kQuietMs = 1000, kBindMs = 5000, kDeliveries = 3;
/// A quota counts a pod for a moment after it has gone.
constexpr int kRefusalMs = 5000, kTroubleMs = 30'000, kPullMs = 3'600'000, kLeaveMs = 60'000;
/// Each new kind of obstacle gets its own time, but a pod cannot go back and forth for ever.
constexpr int kMostChanges = 10;

class Stopwatch {
 public:
  bool is_past(int ms) const { return Clock::now() - began_ > std::chrono::milliseconds(ms); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point began_ = Clock::now();
};

/// What holds a pod up, and how long it may.
struct Obstacle {
  std::string reason;
  int patience_ms = 0;
};

Obstacle obstacle_of(const Cluster& cluster, const json::value& set, const Pod* pod, bool is_new) {
  const int usual = cluster.settings.start_timeout_ms;
  if (pod == nullptr) {
    const std::string refusal = why_no_pod(cluster, uid_of(set), version_of(set));
    if (refusal.empty()) return {"the cluster has made no pod yet", usual};
    return {refusal, std::min(usual, kRefusalMs)};
  }
  if (pod->stage == Stage::preparing && !is_new) {
    return {pod->detail + ". If its creation was cut short, `odh rebuild` finishes it.",
            std::min(usual, kTroubleMs)};
  }
  const std::string reason = explain(cluster, *pod);
  if (pod->stage == Stage::troubled) return {reason, std::min(usual, kTroubleMs)};
  return {reason, reason.starts_with("Pulling") ? std::max(usual, kPullMs) : usual};
}

[[noreturn]] void give_up(const std::string& reason) {
  throw std::runtime_error("the cluster does not start the pod: " + reason);
}

/// Sends the copies to an init container that waits for them.
class Courier {
 public:
  Courier(const Cluster& cluster, const std::vector<Copy>* copies)
      : cluster_(cluster), copies_(copies) {}

  /// Whether it sent any.
  bool serve(const Pod& pod) {
    if (copies_ == nullptr || served_ == pod.uid ||
        (failures_ > 0 && !failed_.is_past(3 * kQuietMs)))
      return false;
    if (failures_ == kDeliveries) give_up(failure_);
    try {
      deliver(cluster_, pod.object, *copies_);
      served_ = pod.uid;
    } catch (const std::runtime_error& error) {
      ++failures_;
      failure_ = error.what();
      failed_ = {};
    }
    return true;
  }

 private:
  const Cluster& cluster_;
  const std::vector<Copy>* copies_;
  std::string served_, failure_;
  int failures_ = 0;
  Stopwatch failed_;
};

void tell_mirror(const Cluster& cluster, const PodWatch& watch) {
  if (const auto mirror = cluster.mirror()) mirror->expect(watch.last_change());
}

}  // namespace

void await_running(const Cluster& cluster, PodWatch& watch, const json::value& set,
                   const std::vector<Copy>* copies) {
  const std::string object = text_of(member(set, "metadata"), "name");
  Courier courier(cluster, copies);
  Obstacle obstacle;
  Stopwatch held_up, asked;
  for (int changes = 0;; watch.wait(kQuietMs)) {
    const Pod* pod = find_pod(watch.pods(), object);
    const bool is_own = pod != nullptr && pod->set == uid_of(set);
    if (is_own && pod->stage == Stage::running) return tell_mirror(cluster, watch);
    if (is_own && pod->stage == Stage::failed) give_up(pod->detail);
    if (is_own && pod->stage == Stage::preparing && courier.serve(*pod)) held_up = asked = {};
    if (!asked.is_past(kQuietMs)) continue;
    asked = {};
    const Obstacle now = obstacle_of(cluster, set, pod, copies != nullptr);
    if (now.reason != obstacle.reason) cluster.call.say("Waiting: " + now.reason + "\n");
    if (now.patience_ms != obstacle.patience_ms && ++changes <= kMostChanges) held_up = {};
    obstacle = now;
    if (held_up.is_past(now.patience_ms)) give_up(now.reason);
  }
}

void await_no_pod(const Cluster& cluster, PodWatch& watch, const std::string& object) {
  for (const Stopwatch waited; watch.pods().contains(object); watch.wait(kQuietMs)) {
    require(!waited.is_past(kLeaveMs),
            "the cluster has not ended the pod " + pod_name(object) +
                " after a minute. Its machine may be down: see `kubectl describe pod`.");
  }
  tell_mirror(cluster, watch);
}

void await_bound(const Cluster& cluster, const std::string& object) {
  for (const Stopwatch waited; !waited.is_past(kBindMs); cluster.pause(100)) {
    const json::value claim = find_claim(cluster, object);
    if (text_of(member(claim, "status"), "phase") != "Pending") return;
    if (text_of(last_event(cluster, uid_of(claim)), "reason") == "WaitForFirstConsumer") return;
  }
}

void await_no_claim(const Cluster& cluster, const std::string& object) {
  const Stopwatch waited;
  for (int ms = 20; !find_claim(cluster, object).is_null(); ms = std::min(2 * ms, kQuietMs)) {
    require(!waited.is_past(kLeaveMs), "the cluster has not removed the claim " + object +
                                           " after a minute. See `kubectl describe pvc`.");
    cluster.pause(ms);
  }
}

}  // namespace odh::kubernetes

#include "kubernetes/pod_watch.h"

#include <algorithm>

namespace odh::kubernetes {
namespace {

constexpr int kExpired = 410, kReopenMs = 200;

}  // namespace

PodWatch::PodWatch(const Cluster& cluster, const std::string& object)
    : cluster_(cluster), path_(cluster.path("pods") + "?" + cluster.own_objects(object)) {
  list();
}

void PodWatch::keep(Pod pod) {
  last_change_ = std::max(last_change_, pod.version);
  // An evicted pod is replaced at once, and its reason would go with it.
  if (pod.stage == Pod::Stage::running) {
    endings_.erase(pod.object);
  } else if (!pod.ending.empty()) {
    endings_[pod.object] = pod.ending;
  } else if (const auto earlier = endings_.find(pod.object); earlier != endings_.end()) {
    pod.ending = earlier->second;
  }
  const std::string object = pod.object;
  pods_[object] = std::move(pod);
}

std::vector<Pod> PodWatch::list() {
  const json::value found = cluster_.send({"GET", path_}, "list pods").value();
  std::vector<Pod> changed;
  for (auto& [object, pod] : std::exchange(pods_, {})) changed.push_back(std::move(pod));
  for (const json::value& it : items_of(member(found, "items"))) {
    if (const Pod pod = read_pod(it); !pod.object.empty()) keep(changed.emplace_back(pod));
  }
  version_ = version_of(found);
  resume_at_ = text_of(member(found, "metadata"), "resourceVersion");
  return changed;
}

void PodWatch::open() {
  pending_.clear();
  stream_.emplace(cluster_.send(
      {"GET", path_ + "&watch=1&allowWatchBookmarks=1&resourceVersion=" + url_encoded(resume_at_)},
      "watch pods", kExpired));
}

void PodWatch::apply(const json::value& event, std::vector<Pod>& changed) {
  const json::value& object = member(event, "object");
  const std::string type = text_of(event, "type");
  if (type == "ERROR") {
    resume_at_.clear();
    return;
  }
  version_ = version_of(object);
  resume_at_ = text_of(member(object, "metadata"), "resourceVersion");
  const Pod pod = read_pod(object);
  if (type == "BOOKMARK" || pod.object.empty()) return;
  keep(changed.emplace_back(pod));
  if (type == "DELETED") pods_.erase(pod.object);
}

std::vector<Pod> PodWatch::wait(int ms) {
  std::vector<Pod> changed;
  while (changed.empty()) {
    if (resume_at_.empty()) {
      stream_.reset();
      cluster_.pause(kReopenMs);
      changed = list();
      continue;
    }
    if (!stream_) open();
    if (stream_->status() == kExpired) {
      resume_at_.clear();
      continue;
    }
    const auto part = stream_->next_within(ms);
    if (!part) break;
    // A server ends each watch after a while.
    if (part->empty()) {
      stream_.reset();
      cluster_.pause(kReopenMs);
    }
    pending_ += *part;
    for (std::size_t end; (end = pending_.find('\n')) != std::string::npos;
         pending_.erase(0, end + 1)) {
      apply(json::parse(pending_.substr(0, end)), changed);
    }
  }
  return changed;
}

}  // namespace odh::kubernetes

#include "kubernetes/reasons.h"

namespace odh::kubernetes {
namespace {

std::string about_claim(const Cluster& cluster, const std::string& object) {
  const json::value claim = find_claim(cluster, object);
  if (claim.is_null() || text_of(member(claim, "status"), "phase") == "Bound") return "";
  const json::value event = last_event(cluster, uid_of(claim));
  return event.is_null() ? "" : " Its volume: " + reason_of(event);
}

}  // namespace

json::value find_claim(const Cluster& cluster, const std::string& object) {
  return cluster.get(cluster.path("persistentvolumeclaims", object), "inspect the volume's claim");
}

json::value last_event(const Cluster& cluster, const std::string& uid, std::uint64_t since) {
  const json::value events = cluster.get(
      cluster.path("events") + "?fieldSelector=" + url_encoded("involvedObject.uid=" + uid),
      "list events");
  json::value last;
  for (const json::value& it : items_of(member(events, "items"))) {
    if (version_of(it) > std::max(since, version_of(last))) last = it;
  }
  return last;
}

std::string explain(const Cluster& cluster, const Pod& pod) {
  std::string detail = pod.detail;
  if (pod.stage == Pod::Stage::unplaced) detail += about_claim(cluster, pod.object);
  if (pod.stage == Pod::Stage::busy) {
    const json::value event = last_event(cluster, pod.uid);
    if (text_of(event, "type") == "Warning" || text_of(event, "reason") == "Pulling")
      detail = reason_of(event);
  }
  const bool replaces = !pod.ending.empty() && pod.ending != pod.detail;
  return replaces ? detail + " (the last pod: " + pod.ending + ")" : detail;
}

std::string why_no_pod(const Cluster& cluster, const std::string& uid, std::uint64_t since) {
  const json::value event = last_event(cluster, uid, since);
  return text_of(event, "reason") == "FailedCreate" ? reason_of(event) : "";
}

}  // namespace odh::kubernetes

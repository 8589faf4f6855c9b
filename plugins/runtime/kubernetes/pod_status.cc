#include "kubernetes/pod_status.h"

#include <cstdlib>

#include "common/client.h"
#include "common/words.h"

namespace odh::kubernetes {
namespace {

using Stage = Pod::Stage;
using Verdict = std::pair<Stage, std::string>;

/// Null unless it has this status.
json::value condition(const json::value& pod_status, const char* type, const char* status) {
  for (const json::value& it : items_of(member(pod_status, "conditions"))) {
    if (text_of(it, "type") == type && text_of(it, "status") == status) return it;
  }
  return {};
}

std::string ending_of(const json::value& terminated) {
  const std::string reason = text_of(terminated, "reason");
  const std::string said = last_lines(text_of(terminated, "message"));
  return "it exited with status " + json::serialize(member(terminated, "exitCode")) +
         (is_among(reason, {"", "Error", "Completed"}) ? "" : " (" + reason + ")") +
         (said.empty() ? "" : ": " + said);
}

Verdict judge_waiting(const json::value& container) {
  const json::value& waiting = member(member(container, "state"), "waiting");
  const json::value& last = member(member(container, "lastState"), "terminated");
  const std::string reason = text_of(waiting, "reason"), detail = reason_of(waiting);
  if (is_among(reason, {"", "PodInitializing", "ContainerCreating"}))
    return {Stage::busy, "its pod is starting"};
  if (reason == "CrashLoopBackOff" && !last.is_null())
    return {Stage::failed, reason + ": " + ending_of(last)};
  const bool is_pull = is_among(
      reason, {"ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName"});
  // A kubelet limits its own pulls so.
  const bool is_throttled = detail.find("QPS exceeded") != std::string::npos;
  return {is_pull && !is_throttled ? Stage::failed : Stage::troubled, detail};
}

Verdict judge_containers(const json::value& status) {
  for (const json::value& it : items_of(member(status, "initContainerStatuses"))) {
    const json::value &state = member(it, "state"), &ended = member(state, "terminated");
    if (member(ended, "exitCode") == 0) continue;
    if (!ended.is_null()) return {Stage::failed, "preparing its volume, " + ending_of(ended)};
    if (member(state, "running").is_null() || text_of(it, "name") != kPrepareContainer)
      return judge_waiting(it);
    return {Stage::preparing, "its volume is being prepared"};
  }
  return {Stage::busy, ""};
}

Verdict judge_main(const json::value& main, const json::value& status) {
  const json::value &state = member(main, "state"), &ended = member(state, "terminated");
  if (!ended.is_null()) return {Stage::failed, ending_of(ended)};
  if (member(state, "running").is_null()) return judge_waiting(main);
  // When a machine is lost, nothing else of the status changes.
  const json::value unready = condition(status, "Ready", "False");
  if (unready.is_null() || text_of(unready, "reason") == "ContainersNotReady")
    return {Stage::running, ""};
  return {Stage::troubled,
          reason_of(unready).empty() ? "its machine is not ready" : reason_of(unready)};
}

}  // namespace

Pod read_pod(const json::value& pod) {
  const json::value &about = member(pod, "metadata"), &status = member(pod, "status");
  Pod read{.object = text_of(member(about, "labels"), kObjectLabel),
           .uid = uid_of(pod),
           .record = text_of(member(about, "annotations"), kRecordAnnotation),
           .version = version_of(pod),
           .ending = reason_of(status)};
  // Such as a copy that `kubectl debug` made.
  if (text_of(about, "name") != pod_name(read.object)) read.object.clear();
  for (const json::value& it : items_of(member(about, "ownerReferences"))) {
    if (is_set(it, "controller")) read.set = text_of(it, "uid");
  }
  json::value main;
  for (const json::value& it : items_of(member(status, "containerStatuses"))) {
    if (text_of(it, "name") == kMainContainer) main = it;
  }
  read.started = text_of(main, "containerID");
  if (read.ending.empty()) read.ending = reason_of(condition(status, "DisruptionTarget", "True"));

  Verdict verdict = judge_containers(status);
  if (is_being_deleted(pod)) {
    verdict = {Stage::leaving, read.ending.empty() ? "its pod is being deleted" : read.ending};
  } else if (is_among(text_of(status, "phase"), {"Failed", "Succeeded"})) {
    verdict = {Stage::failed, read.ending.empty() ? "its pod has ended" : read.ending};
  } else if (text_of(member(pod, "spec"), "nodeName").empty()) {
    const std::string why = reason_of(condition(status, "PodScheduled", "False"));
    verdict = {Stage::unplaced, why.empty() ? "Pending: its pod has no machine yet" : why};
  } else if (verdict.second.empty()) {
    verdict = judge_main(main, status);
  }
  std::tie(read.stage, read.detail) = verdict;
  return read;
}

std::uint64_t version_of(const json::value& object) {
  return std::strtoull(text_of(member(object, "metadata"), "resourceVersion").c_str(), nullptr, 10);
}

std::string uid_of(const json::value& object) {
  return text_of(member(object, "metadata"), "uid");
}

bool is_being_deleted(const json::value& object) {
  return !member(member(object, "metadata"), "deletionTimestamp").is_null();
}

std::string reason_of(const json::value& thing) {
  const std::string reason = text_of(thing, "reason"), said = last_lines(text_of(thing, "message"));
  return reason + (reason.empty() || said.empty() ? "" : ": ") + said;
}

}  // namespace odh::kubernetes

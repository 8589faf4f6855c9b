#pragma once

#include "kubernetes/names.h"

namespace odh::kubernetes {

/// What odh keeps of a pod.
struct Pod {
  enum class Stage : std::uint8_t {
    unplaced,   ///< It has no machine.
    busy,       ///< Its status does not say with what. Its events may.
    preparing,  ///< The init container runs.
    troubled,   ///< What is wrong often passes.
    failed,     ///< Waiting is unlikely to help.
    running,
    leaving,
  };

  std::string object, uid;
  std::string set;     ///< The uid of its StatefulSet.
  std::string record;  ///< kRecordAnnotation
  std::uint64_t version = 0;
  Stage stage = Stage::busy;
  std::string detail;  ///< The cluster's reason, unless it runs.
  std::string started;
  std::string ending;  ///< Why the cluster ends it, or ended the one that it replaces.
};

/// By their `object`.
using Pods = std::map<std::string, Pod>;

/// Null if there is none.
inline const Pod* find_pod(const Pods& pods, const std::string& object) {
  const auto found = pods.find(object);
  return found == pods.end() ? nullptr : &found->second;
}

Pod read_pod(const json::value& pod);

/// The resourceVersion of an object or a list. A later change has a higher one.
std::uint64_t version_of(const json::value& object);
std::string uid_of(const json::value& object);
bool is_being_deleted(const json::value& object);
/// "Reason: message", of a condition, a state or an event.
std::string reason_of(const json::value& thing);

}  // namespace odh::kubernetes

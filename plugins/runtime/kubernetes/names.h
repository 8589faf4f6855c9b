#pragma once

#include "kubernetes/settings.h"

// What a workload's objects are called. Its StatefulSet, claim, Secret and ConfigMap share a name.
namespace odh::kubernetes {

inline constexpr const char* kOwnerLabel = "dev.odh/owner";
inline constexpr const char* kObjectLabel = "dev.odh/workload";
/// On the StatefulSet and its pod: the workload's name, user and labels, as JSON.
inline constexpr const char* kRecordAnnotation = "dev.odh/record";

inline constexpr const char* kMainContainer = "main";
inline constexpr const char* kPrepareContainer = "prepare";

/// Sixteen hex digits that never change. They keep names apart, and protect nothing.
std::string short_hash(std::string_view text);

/// It has the owner in it, since users of a namespace may have workloads of the same name.
std::string object_name(const std::string& owner, const std::string& workload);

inline std::string pod_name(const std::string& object) {
  return object + "-0";
}

}  // namespace odh::kubernetes

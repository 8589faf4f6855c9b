#pragma once

#include "kubernetes/names.h"
#include "kubernetes/order.h"

namespace odh::kubernetes {

/// The objects of one workload.
class Manifests {
 public:
  Manifests(const Order& order, const Settings& settings, const std::string& owner);

  const std::string& object() const { return object_; }
  std::uint64_t storage_bytes() const;

  json::object claim() const;
  /// The values of its variables.
  json::object secret() const;
  json::object config_map(std::string_view program) const;
  /// With one replica. The cluster replaces a pod that is deleted or evicted.
  json::object stateful_set() const;

 private:
  json::object metadata() const;
  json::object pod() const;
  json::object container(const char* name, const Strings& command, json::array mounts) const;
  json::object main_container(json::array mounts) const;

  const Order& order_;
  const Settings& settings_;
  std::string owner_, object_;
};

}  // namespace odh::kubernetes

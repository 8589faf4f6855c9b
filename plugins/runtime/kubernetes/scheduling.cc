#include "kubernetes/scheduling.h"

#include <sys/utsname.h>

#include <cmath>

namespace odh::kubernetes {
namespace {

/// odh's programs run in the pod.
std::string own_architecture() {
  utsname system{};
  ::uname(&system);
  const std::string machine = system.machine;
  return machine == "x86_64" ? "amd64" : machine == "aarch64" ? "arm64" : machine;
}

}  // namespace

std::uint64_t required_bytes(const Order& order, const std::string& key) {
  const json::value& size = member(order.requirements, key);
  if (size.is_null()) return 0;
  return bytes_in(size.is_string() ? std::string(size.get_string()) : json::serialize(size),
                  "hostRequirements." + key);
}

std::string quantity(std::uint64_t bytes) {
  return std::to_string((bytes + (1 << 20) - 1) >> 20) + "Mi";
}

json::object resources_of(const Order& order) {
  json::object requests, limits;
  // A request of 0 would displace the namespace's default.
  const json::value& cpus = member(order.requirements, "cpus");
  if (!cpus.is_null() && cpus.to_number<double>() > 0)
    requests["cpu"] = std::to_string(std::llround(cpus.to_number<double>() * 1000)) + "m";
  if (const std::uint64_t bytes = required_bytes(order, "memory"))
    requests["memory"] = quantity(bytes);
  if (order.workload.gpu == Workload::Gpu::wanted) limits["nvidia.com/gpu"] = "1";
  return {{"requests", requests}, {"limits", limits}};
}

void add_placement(const Settings& settings, json::object& pod) {
  Variables selector = settings.node_selector;
  selector.insert({{"kubernetes.io/os", "linux"}, {"kubernetes.io/arch", own_architecture()}});
  pod["nodeSelector"] = to_json(selector);
  json::array tolerations, secrets;
  for (const std::string& key : settings.tolerations)
    tolerations.push_back(json::object{{"key", key}, {"operator", "Exists"}});
  for (const std::string& name : settings.image_pull_secrets)
    secrets.push_back(json::object{{"name", name}});
  pod["tolerations"] = tolerations;
  pod["imagePullSecrets"] = secrets;
  if (!settings.runtime_class.empty()) pod["runtimeClassName"] = settings.runtime_class;
}

}  // namespace odh::kubernetes

#include "kubernetes/order.h"

#include "common/words.h"

namespace odh::kubernetes {
namespace {

/// Without their values, which may be secret.
std::string flags_among(const Strings& arguments) {
  std::string flags;
  for (const std::string& word : arguments) {
    if (word.starts_with('-'))
      flags += " " + word.substr(0, word.starts_with("--") ? word.find('=') : 2);
  }
  return flags.empty() ? "" : " (" + flags.substr(1) + ")";
}

}  // namespace

Order read_order(const json::value& request) {
  require(member(request, "services").is_null(),
          "dockerComposeFile has no meaning on a cluster. Use an image or a Dockerfile.");
  Order order{read_workload(request, {}, true), member(request, "requirements"), {}};
  const Workload& workload = order.workload;
  require(!workload.image.empty(), "a workload needs an image");
  require(workload.engine_arguments.empty(),
          "runArgs" + flags_among(workload.engine_arguments) +
              " has no meaning on a cluster. Use capAdd, securityOpt, containerEnv, mounts or "
              "hostRequirements.");
  require(workload.ports.empty(), "appPort has no meaning on a cluster. Use forwardPorts.");
  require_only(members_of(order.requirements), {"cpus", "memory", "storage", "gpu"});
  return order;
}

}  // namespace odh::kubernetes

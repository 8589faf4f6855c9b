#include "environments/host_network.h"

#include <algorithm>

namespace odh::environments {
namespace {

void drop_from_service(Json::Object& service) {
  const auto found = std::ranges::find(service, "cap_drop", &Json::Object::value_type::first);
  if (found == service.end()) {
    service.emplace_back("cap_drop", Strings{"NET_RAW"});
  } else if (!contains(found->second.as_strings(), "NET_RAW")) {
    found->second.as_array().emplace_back("NET_RAW");
  }
}

}  // namespace

void withhold_raw_sockets(runtimes::Workload& workload, const approvals::Changes& approved) {
  const auto has = [&](const std::string& text) {
    return std::ranges::count(approved, text, &approvals::Change::text) > 0;
  };
  if (!has("hostNamespace=network")) return;
  if (std::ranges::any_of(Strings{"privileged=true", "capAdd=NET_RAW", "capAdd=ALL"}, has)) return;
  if (!workload.services) {
    workload.engine_arguments.emplace_back("--cap-drop=NET_RAW");
    return;
  }
  for (auto& [key, section] : workload.services->model.as_object()) {
    if (key != "services") continue;
    for (auto& [name, service] : section.as_object()) {
      if (service.find("network_mode") != nullptr) drop_from_service(service.as_object());
    }
  }
}

}  // namespace odh::environments

#include "environments/host_network.h"

#include <algorithm>

#include "compose/documents.h"

namespace odh::environments {
namespace {

void drop_from_service(Json& service) {
  Json* dropped = compose::member(service, "cap_drop");
  if (dropped == nullptr) {
    service.as_object().emplace_back("cap_drop", Strings{"NET_RAW"});
  } else if (!contains(dropped->as_strings(), "NET_RAW")) {
    dropped->as_array().emplace_back("NET_RAW");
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
  for (Json* service : compose::children(compose::member(workload.services->model, "services"))) {
    if (service->find("network_mode") != nullptr) drop_from_service(*service);
  }
}

}  // namespace odh::environments

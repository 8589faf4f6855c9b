#include "nodes/status.h"

namespace odh::nodes {

Status status_of(const Link& link, const std::stop_token& stop) try {
  return {"connected", "", measure(link, stop)};
} catch (const Unreachable& error) {
  return {"unreachable", error.why()};
} catch (const Error& error) {
  return {"unreachable", error.what()};
}

Status status_of(const Node& node, const Clusters& clusters) try {
  clusters(node.kind, node.destination)->list();
  return {"connected"};
} catch (const Error& error) {
  return {"unreachable", error.what()};
}

Json to_json(const Node& node, const Status& status, std::int64_t environments) {
  const std::optional<Load>& load = status.load;
  return Json::Object{{"name", node.name},
                      {"kind", node.kind},
                      {"destination", node.destination},
                      {"engine", node.engine},
                      {"state", status.state},
                      {"detail", status.detail},
                      {"cpus", load ? Json(load->cpus) : Json()},
                      {"load", load ? Json(load->load) : Json()},
                      {"memory_bytes", load ? Json(load->memory_bytes) : Json()},
                      {"environments", environments}};
}

}  // namespace odh::nodes

#include "api/linux/port_routes.h"

#include "api/linux/environment_actions.h"
#include "base/number.h"

namespace odh::api {
namespace {

constexpr int kNotFound = 404;

std::uint16_t port_in(std::string_view text) {
  const std::int64_t port = parse_integer(text).value_or(0);
  if (port < 1 || port > UINT16_MAX) throw UsageError("the port must be a number from 1 to 65535");
  return port;
}

}  // namespace

Routes port_routes(EnvironmentRoutes& routes, ports::Ports& ports) {
  using Act = std::function<Json(const std::string& id, const http::Request& request)>;
  const auto route = [&](const char* method, const std::string& rest, const Act& act) {
    return routes.anywhere(method, "/api/environments/*" + rest,
                           [act](const environments::Context& context, const Call& call) {
                             return act(environment_in(context, call).id, call.request);
                           });
  };
  const Act add = [&ports](const std::string& id, const http::Request& request) {
    const Json arguments = actions::arguments_of(request);
    const Json* port = arguments.find("port");
    ports.add(id, port_in(port != nullptr ? port->dump() : ""));
    return ports.describe(id);
  };
  const Act remove = [&ports](const std::string& id, const http::Request& request) {
    if (!ports.remove(id, port_in(request.path.back())))
      throw http::Refusal(kNotFound, "that port is not forwarded");
    return ports.describe(id);
  };
  return {route("GET", "/ports", [&ports](auto& id, auto&) { return ports.describe(id); }),
          route("POST", "/ports", add), route("DELETE", "/ports/*", remove),
          route("GET", "/usage", [&ports](auto& id, auto&) { return ports.usage(id); })};
}

}  // namespace odh::api

#include "api/linux/gateway_routes.h"

#include "api/linux/environment_actions.h"
#include "gateway/gateway.h"
#include "http/websocket.h"
#include "terminals/terminals.h"

namespace odh::api {
namespace {

using environments::Context;

http::Refusal no_terminal() {
  return {404, "there is no such terminal"};
}

}  // namespace

Routes gateway_routes(EnvironmentRoutes& environments, gateway::Gateway& gateway) {
  const auto open = [&gateway](const Context& context, const Call& call) -> Json {
    const std::string id = environment_in(context, call).id;
    const Json arguments = actions::arguments_of(call.request);
    const std::string wanted = actions::given_text(arguments, "path").value_or(gateway::kWorkspace);
    return Json::Object{{"url", gateway.link(id, wanted, call.secrets)}};
  };
  return {environments.anywhere("POST", "/api/environments/*/open", open)};
}

Routes terminal_routes(EnvironmentRoutes& environments, terminals::Terminals& terminals) {
  const auto list = [&terminals](const Context& context, const Call& call) -> Json {
    return Json::Object{{"terminals", terminals.list(environment_in(context, call).id)}};
  };
  const auto open = [&terminals](const Context& context, const Call& call) {
    const environments::Site site(context, environment_in(context, call));
    return terminals.open(site, terminals::size_in(actions::arguments_of(call.request)));
  };
  const auto close = [&terminals](const Call& call) {
    if (!terminals.close(call.request.path.at(2), call.request.path.at(4))) throw no_terminal();
    return http::json_response(Json::Object{});
  };
  const auto attach = [&terminals](const Call& call) {
    const Strings& path = call.request.path;
    auto attacher = terminals.attacher(path.at(2), path.at(4), call.secrets.token);
    if (!attacher) throw no_terminal();
    http::Response response = http::websocket::accept(call.request, "odh");
    response.detach = std::move(attacher);
    return response;
  };
  const std::string base = "/api/environments/*/terminals";
  return {environments.anywhere("GET", base, list),
          environments.anywhere("POST", base, open),
          {"DELETE", base + "/*", close},
          {"GET", base + "/*/socket", attach}};
}

}  // namespace odh::api

#include "api/linux/agent_routes.h"

#include "api/linux/environment_actions.h"
#include "environments/agent.h"

namespace odh::api {
namespace {

constexpr int kNotFound = 404;

Json restart(environments::Site& site, const Json& /*arguments*/) {
  Strings notices;
  site.context.progress.say = [&](std::string_view line) { notices.emplace_back(trim(line)); };
  environments::Shell shell(site);
  launch_agent(site, shell, true);
  return Json::Object{{"notices", notices}};
}

Json answer(const hosted::Agents& agents, const environments::Context& context, const Call& call) {
  const Strings& path = call.request.path;
  if (!context.registry().find(path.at(2)))
    throw http::Refusal(kNotFound, "there is no such environment");
  const std::string choice =
      hosted::text(hosted::member(actions::arguments_of(call.request), "choice"));
  if (!agents.client(path.at(2)).answer(path.back(), choice))
    throw http::Refusal(kNotFound, "that request no longer waits");
  return Json::Object{};
}

}  // namespace

Routes agent_routes(EnvironmentRoutes& environments, const hosted::Agents& agents) {
  const auto list = [&agents](const Call&) {
    return http::json_response(Json::Object{{"agents", agents.describe_all()}});
  };
  return {{"GET", "/api/agents", list},
          environments.on_site("POST", "/agent/restart", restart),
          environments.anywhere("POST", "/api/environments/*/agent/permissions/*",
                                std::bind_front(answer, std::cref(agents)))};
}

}  // namespace odh::api

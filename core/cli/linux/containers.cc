#include "cli/containers.h"

#include "access/token_file.h"
#include "api/linux/agent_routes.h"
#include "api/linux/environment_routes.h"
#include "api/linux/gateway_routes.h"
#include "api/linux/node_routes.h"
#include "api/linux/port_routes.h"
#include "api/linux/task_routes.h"
#include "cli/linux/attendant.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "environments/answers.h"
#include "environments/supervisor.h"
#include "gateway/gateway.h"
#include "tasks/runner.h"
#include "terminals/terminals.h"

namespace odh::cli {

std::optional<ContainerReview> review_container(const Invocation& call, Services& services) {
  const environments::Site site = Attendant(call, services).site();
  if (plans::find_config(site.checkout.folder, site.record.config_name).empty())
    return std::nullopt;
  const plans::Plan plan = environments::read_plan(site);
  const environments::Review review = environments::review_of(site, plan);
  return ContainerReview{review, review.changes, review.notices, describe(review),
                         plans::merged_unread(plan)};
}

int approve_container(const Invocation& call, Services& services, const std::string& fingerprint) {
  Attendant attendant(call, services);
  attendant.cancel_on_signals();
  const environments::Site site = attendant.site();
  try {
    const Json::Array started = environments::approve_and_resume(site, fingerprint);
    if (call.json) {
      print_json(Json::Object{
          {"project", site.checkout.project}, {"fingerprint", fingerprint}, {"started", started}});
    }
    for (const Json& it : call.json ? Json::Array() : started) {
      print_lines(printable(it.at("checkout").as_string()) + " is " + it.at("state").as_string() +
                  ".");
    }
    return 0;
  } catch (const environments::Blocked& blocked) {
    return attendant.report(blocked, site);
  }
}

bool answer_question(const Invocation& call, Services& services, std::int64_t id,
                     const std::string& choice) {
  Attendant attendant(call, services);
  attendant.cancel_on_signals();
  return environments::answer(attendant.context, id, choice);
}

struct ServedEnvironments::State {
  State(const Invocation& call, Services& services, std::uint16_t port)
      : context([&call, &services, cwd = current_folder(), env = safe_env(call)] {
          return environments::Context{call.locations,
                                       services.database,
                                       services.plugins,
                                       services.approvals,
                                       services.configs.get(call.env, call.config_flag, cwd),
                                       env};
        }),
        routes(context, services.events),
        keeper(services.database, call.locations, safe_env(call), services.events,
               std::bind_front(api::environments_on, std::ref(services.database)),
               [this](const std::string& runtime, const std::string& place) {
                 return context().cluster(runtime, place);
               }),
        agents(services.events),
        gateway(port, std::bind_front(access::current_token, call.locations),
                [this](const std::string& id) {
                  auto [socket, authorization] = agents.connect(id);
                  return gateway::Dialled{std::move(socket), authorization, agents.path(id)};
                }),
        terminals(services.events, std::bind_front(access::current_token, call.locations)),
        ports(services.events, port),
        supervisor(context, services.events,
                   {ports.companion(), agents.companion(), terminals.companion()}),
        tasks({call.locations, services.database, services.events, agents, context,
               [port](const std::string& id) {
                 return access::Secrets{.port = port}.environment_origin(id);
               }}) {}

  std::function<environments::Context()> context;
  api::EnvironmentRoutes routes;
  nodes::Keeper keeper;
  hosted::Agents agents;
  gateway::Gateway gateway;
  terminals::Terminals terminals;
  ports::Ports ports;
  environments::Supervisor supervisor;
  tasks::Runner tasks;
};

ServedEnvironments::ServedEnvironments(const Invocation& call, Services& services,
                                       std::uint16_t port)
    : state_(std::make_unique<State>(call, services, port)) {}

ServedEnvironments::~ServedEnvironments() = default;

void ServedEnvironments::add_routes(api::Sources& sources) {
  State& it = *state_;
  for (const api::Routes& group :
       {it.routes.all(), api::terminal_routes(it.routes, it.terminals),
        api::agent_routes(it.routes, it.agents), api::gateway_routes(it.routes, it.gateway),
        api::node_routes(it.routes, it.keeper), api::port_routes(it.routes, it.ports),
        api::task_routes(it.routes)}) {
    sources.more_routes.insert(sources.more_routes.end(), group.begin(), group.end());
  }
  sources.diversion = std::bind_front(&gateway::Gateway::divert, &state_->gateway);
  sources.answer = std::bind_front(&api::EnvironmentRoutes::answer, &state_->routes);
}

void ServedEnvironments::cancel() {
  state_->routes.cancel_all();
}

}  // namespace odh::cli

#include "api/linux/node_routes.h"

#include <algorithm>

#include "api/linux/environment_actions.h"
#include "nodes/membership.h"

namespace odh::api {
namespace {

using environments::Context;

constexpr int kNotFound = 404;

nodes::Membership membership_for(const Context& context) {
  return {context.database, context.locations, context.env,
          std::bind_front(&Context::cluster, &context), context.progress.stop};
}

}  // namespace

std::int64_t environments_on(store::Database& database, const std::string& node) {
  return std::ranges::count(environments::Registry(database).all(), node,
                            &environments::Record::node);
}

Routes node_routes(EnvironmentRoutes& routes, nodes::Keeper& keeper) {
  const auto list = [&keeper](const Context& /*context*/, const Call& /*call*/) -> Json {
    return Json::Object{{"nodes", keeper.all()}};
  };
  const auto add = [&keeper](const Context& context, const Call& call) {
    const Json given = actions::arguments_of(call.request);
    const nodes::Membership membership = membership_for(context);
    const std::string kind = actions::given_text(given, "kind").value_or("ssh"),
                      destination = actions::given_text(given, "destination").value_or(""),
                      name = actions::given_text(given, "name").value_or("");
    const nodes::Node node = kind == "ssh" ? membership.add(destination, name)
                                           : membership.add_cluster(kind, destination, name);
    return keeper.welcome(node, membership.status(node));
  };
  const auto remove = [&keeper](const Context& context, const Call& call) -> Json {
    const auto node = nodes::Registry(context.database).find(call.request.path.at(2));
    if (!node) throw http::Refusal(kNotFound, "there is no such node");
    const bool force = actions::is_set(actions::arguments_of(call.request), "force");
    std::string left;
    keeper.leave_alone(*node, [&] {
      left = membership_for(context).remove(*node, environments_on(context.database, node->name),
                                            force);
    });
    return Json::Object{{"left", left}};
  };
  return {routes.anywhere("GET", "/api/nodes", list), routes.anywhere("POST", "/api/nodes", add),
          routes.anywhere("DELETE", "/api/nodes/*", remove)};
}

}  // namespace odh::api

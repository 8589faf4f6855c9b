#pragma once

#include "api/route.h"
#include "environments/site.h"

// What each route of EnvironmentRoutes does. docs/environments.md lists them.
namespace odh::api::actions {

using environments::Context;
using environments::Site;

/// The members of the body, which may be empty, and the query's parameters.
Json arguments_of(const http::Request& request);
/// Throws UsageError for one that is no string.
std::optional<std::string> given_text(const Json& arguments, const std::string& name);
bool is_set(const Json& arguments, const std::string& name);
/// Around the `path` among them.
checkouts::Checkout checkout_in(const Context& context, const Call& call);

Json list_environments(const Context& context, const Call& call);
Json add_environment(const Context& context, const Call& call);

Json show(Site& site, const Json& arguments);
Json remove_environment(Site& site, const Json& arguments);
Json show_review(Site& site, const Json& arguments);
Json logs(Site& site, const Json& arguments);
Json up(Site& site, const Json& arguments);
Json rebuild(Site& site, const Json& arguments);
Json stop(Site& site, const Json& arguments);
Json approve(Site& site, const Json& arguments);
Json keep_stopped(Site& site, const Json& arguments);
Json accept(Site& site, const Json& arguments);
Json exec(Site& site, const Json& arguments);

}  // namespace odh::api::actions

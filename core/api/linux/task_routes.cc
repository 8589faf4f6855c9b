#include "api/linux/task_routes.h"

#include "api/linux/environment_actions.h"
#include "base/number.h"
#include "base/path.h"
#include "tasks/orders.h"

namespace odh::api {
namespace {

using environments::Context;
using tasks::Task;

constexpr int kNotFound = 404;

void allow_only(const Json& object, const Strings& names) {
  if (!object.is_object())
    throw UsageError(R"(a variant must be like {"model": "PROVIDER/MODEL"})");
  for (const auto& [name, value] : object.as_object()) {
    if (!contains(names, name))
      throw UsageError(printable(name) + " is not one of " + join(names, ", "));
  }
}

/// "" if it is missing or null.
std::string text_of(const Json& object, const std::string& name) {
  const Json* value = object.find(name);
  if (value == nullptr || value->is_null()) return "";
  if (!value->is_string() || value->as_string().find('\0') != std::string::npos)
    throw UsageError(name + " must be text");
  return value->as_string();
}

Task task_in(const Context& context, const Call& call) try {
  return tasks::Board(context.database).get(parse_integer(call.request.path.at(2)).value_or(0));
} catch (const tasks::NoSuchTask& error) {
  throw http::Refusal(kNotFound, error.what());
}

std::int64_t number_in(const Task& task, const Call& call) try {
  return task.variant(parse_integer(call.request.path.at(4)).value_or(0)).number;
} catch (const UsageError& error) {
  throw http::Refusal(kNotFound, error.what());
}

Json list(const Context& context, const Call& /*call*/) {
  Json::Array all;
  for (const Task& task : tasks::Board(context.database).all()) all.push_back(to_json(task));
  return Json::Object{{"tasks", all}};
}

Json create(const Context& context, const Call& call) {
  const Json body = actions::arguments_of(call.request);
  allow_only(body, {"project", "prompt", "from", "name", "variants"});
  const std::string project = text_of(body, "project");
  if (!is_absolute(project)) throw UsageError("project must be an absolute path");
  tasks::Order order{environments::checkout_around(context, project), text_of(body, "prompt"),
                     text_of(body, "from"), text_of(body, "name")};
  if (const Json* variants = body.find("variants")) {
    if (!variants->is_array()) throw UsageError("variants must be a list");
    for (const Json& it : variants->as_array()) {
      allow_only(it, {"model", "agent", "node"});
      order.variants.push_back({.model = text_of(it, "model"),
                                .agent = text_of(it, "agent"),
                                .node = text_of(it, "node")});
    }
  }
  return to_json(tasks::create(context, std::move(order)));
}

Json show(const Context& context, const Call& call) {
  return to_json(task_in(context, call));
}

Json pick(const Context& context, const Call& call) {
  const Task task = task_in(context, call);
  const Json body = actions::arguments_of(call.request);
  const Json* number = body.find("variant");
  if (number == nullptr || !number->is_int())
    throw UsageError(R"(the body must be like {"variant": 1})");
  return to_json(tasks::pick(context, task.id, number->as_int()));
}

Json dismiss(const Context& context, const Call& call) {
  const bool force = actions::is_set(actions::arguments_of(call.request), "force");
  return to_json(tasks::dismiss(context, task_in(context, call).id, force));
}

Json retry(const Context& context, const Call& call) {
  const Task task = task_in(context, call);
  return to_json(tasks::retry(context, task.id, number_in(task, call)));
}

Json diff(const Context& context, const Call& call) {
  const Task task = task_in(context, call);
  return tasks::changes_of(context, task, number_in(task, call));
}

}  // namespace

Routes task_routes(EnvironmentRoutes& environments) {
  return {environments.anywhere("GET", "/api/tasks", list),
          environments.anywhere("POST", "/api/tasks", create),
          environments.anywhere("GET", "/api/tasks/*", show),
          environments.anywhere("POST", "/api/tasks/*/pick", pick),
          environments.anywhere("POST", "/api/tasks/*/dismiss", dismiss),
          environments.anywhere("POST", "/api/tasks/*/variants/*/retry", retry),
          environments.anywhere("GET", "/api/tasks/*/variants/*/diff", diff)};
}

}  // namespace odh::api

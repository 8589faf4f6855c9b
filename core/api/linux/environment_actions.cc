#include "api/linux/environment_actions.h"

#include <algorithm>

#include "base/memory_file.h"
#include "base/path.h"
#include "environments/answers.h"
#include "environments/busy.h"
#include "environments/gate.h"
#include "environments/overview.h"
#include "environments/shell.h"
#include "environments/start.h"
#include "environments/start_log.h"
#include "environments/stop.h"

namespace odh::api::actions {
namespace {

void keep_end(std::string& kept, std::string_view more) {
  constexpr std::size_t kKept = 1 << 20;
  kept += more;
  if (kept.size() > 2 * kKept) kept.erase(0, kept.size() - kKept);
}

}  // namespace

std::optional<std::string> given_text(const Json& arguments, const std::string& name) {
  const Json* value = arguments.find(name);
  if (value != nullptr && !value->is_string()) throw UsageError(name + " must be a string");
  return value != nullptr ? std::optional(value->as_string()) : std::nullopt;
}

bool is_set(const Json& arguments, const std::string& name) {
  const Json* value = arguments.find(name);
  return value != nullptr && contains({"true", "\"true\""}, value->dump());
}

Json arguments_of(const http::Request& request) try {
  Json::Object all = request.body.empty() ? Json::Object{} : parse_json(request.body).as_object();
  all.insert(all.end(), request.query.begin(), request.query.end());
  return all;
} catch (const Error&) {
  throw UsageError("the body must be a JSON object");
}

checkouts::Checkout checkout_in(const Context& context, const Call& call) {
  const std::string path = given_text(arguments_of(call.request), "path").value_or("");
  if (!is_absolute(path) || path.find('\0') != std::string::npos) {
    throw UsageError(R"(the body must be like {"path": "/absolute/folder"})");
  }
  return environments::checkout_around(context, path);
}

Json list_environments(const Context& context, const Call& /*call*/) {
  return Json::Object{{"environments", environments::describe_all(context, false)}};
}

Json add_environment(const Context& context, const Call& call) {
  return describe(Site(context, context.registry().add(checkout_in(context, call))), true);
}

Json show(Site& site, const Json& /*arguments*/) {
  return describe(site, true);
}

Json remove_environment(Site& site, const Json& arguments) {
  Json before = describe(site, true);
  environments::remove(site, is_set(arguments, "force"), is_set(arguments, "volumes"));
  return before;
}

Json show_review(Site& site, const Json& arguments) {
  site.record.config_name = given_text(arguments, "name").value_or(site.record.config_name);
  return to_json(review_of(site, read_plan(site)));
}

Json logs(Site& site, const Json& /*arguments*/) {
  const std::string started = environments::read_start_log(site.store());
  std::string text = started;
  // The rest of a start follows as events, so nothing may come between.
  if (environments::busy_with(site.store()) != "starting") {
    site.context.progress.say = std::bind_front(keep_end, std::ref(text));
    show_container_logs(site, false);
  }
  return Json::Object{{"text", text}, {"end", started.size()}};
}

Json up(Site& site, const Json& arguments) {
  start(site,
        {.config_name = given_text(arguments, "name"), .node = given_text(arguments, "node")});
  return describe(site, false);
}

Json rebuild(Site& site, const Json& arguments) {
  start(site, {true, is_set(arguments, "no_cache"), given_text(arguments, "name")});
  return describe(site, true);
}

Json stop(Site& site, const Json& /*arguments*/) {
  environments::stop(site);
  return describe(site, true);
}

Json approve(Site& site, const Json& arguments) {
  site.record.config_name = given_text(arguments, "name").value_or(site.record.config_name);
  return Json::Object{
      {"started", approve_and_resume(site, given_text(arguments, "fingerprint").value_or(""))}};
}

Json keep_stopped(Site& site, const Json& /*arguments*/) {
  if (!site.record.blocked_on.empty())
    environments::keep_stopped(site.context, site.record.blocked_on);
  return Json::Object{};
}

Json accept(Site& site, const Json& /*arguments*/) {
  return accept_files(site);
}

Json exec(Site& site, const Json& arguments) {
  const Json* argv = arguments.find("argv");
  if (argv == nullptr || !argv->is_array() || argv->as_array().empty() ||
      !std::ranges::all_of(argv->as_array(), &Json::is_string)) {
    throw UsageError(R"(the body must be like {"argv": ["ls", "-l"]})");
  }
  const Fd input = memory_file(given_text(arguments, "input").value_or(""));
  std::string out, err;
  const auto keep = [&](int stream, std::string_view bytes) {
    keep_end(stream == 1 ? out : err, bytes);
  };
  environments::Shell shell(site);
  shell.exchange_commits();
  const int status =
      shell.run(shell.command(argv->as_strings()), {.in = input.get(), .output = keep});
  return Json::Object{{"status", status}, {"stdout", out}, {"stderr", err}};
}

}  // namespace odh::api::actions

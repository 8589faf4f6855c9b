#include "api/routes.h"
#include "base/number.h"
#include "store/run_log.h"

namespace odh::api {
namespace {

constexpr std::int64_t kDefaultPage = 50, kLargestPage = 500;

std::int64_t count_parameter(const Call& call, const std::string& name, std::int64_t fallback,
                             std::int64_t most) {
  if (!call.request.query.contains(name)) return fallback;
  const auto number = parse_integer(call.request.query.at(name));
  if (!number || *number < 1 || *number > most) {
    throw http::Refusal(400, name + " must be a whole number from 1 to " + std::to_string(most));
  }
  return *number;
}

http::Response list_runs(const Call& call, store::RunLog& log) {
  constexpr std::int64_t kNewest = store::RunLog::kNewest;
  const std::int64_t limit = count_parameter(call, "limit", kDefaultPage, kLargestPage);
  auto runs = log.list(limit + 1, count_parameter(call, "before", kNewest, kNewest));
  const bool more = std::ssize(runs) > limit;
  if (more) runs.pop_back();
  return http::json_response(
      Json::Object{{"runs", to_json(runs)}, {"next", more ? Json(runs.back().id) : Json()}});
}

http::Response show_run(const Call& call, store::RunLog& log) {
  const auto id = parse_integer(call.request.path.back());
  const auto run = id ? log.find(*id) : std::nullopt;
  if (!run) throw http::Refusal(404, "the log holds no such run");
  return http::json_response(to_json(*run));
}

}  // namespace

Routes run_routes(store::RunLog& log) {
  return {
      {"GET", "/api/runs", [&log](const Call& call) { return list_runs(call, log); }},
      {"GET", "/api/runs/*", [&log](const Call& call) { return show_run(call, log); }},
  };
}

}  // namespace odh::api

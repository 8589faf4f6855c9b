#include "api/routes.h"
#include "base/clock.h"
#include "base/number.h"
#include "base/path.h"
#include "store/activity.h"
#include "store/run_log.h"
#include "store/run_search.h"

namespace odh::api {
namespace {

constexpr std::int64_t kDefaultPage = 50, kLargestPage = 500, kSearchMs = 40;
/// A page ends early if its runs have very many words and denials.
constexpr std::size_t kMostValues = 20'000, kValuesPerDenial = 10;
constexpr std::int64_t kHourMs = 3'600'000, kMostBuckets = 2000, kLatestTime = 1LL << 50;

std::int64_t number_parameter(const Call& call, const std::string& name, std::int64_t fallback,
                              std::int64_t least, std::int64_t most) {
  if (!call.request.query.contains(name)) return fallback;
  const auto number = parse_integer(call.request.query.at(name));
  if (!number || *number < least || *number > most) {
    throw http::Refusal(400, name + " must be a whole number from " + std::to_string(least) +
                                 " to " + std::to_string(most));
  }
  return *number;
}

store::RunFilter filter_in(const http::Fields& query) {
  const std::string_view denied = field(query, "denied"), workspace = field(query, "workspace");
  if (!contains({"", "true", "false"}, denied))
    throw http::Refusal(400, "denied must be true or false");
  if (!workspace.empty() && !is_absolute(workspace))
    throw http::Refusal(400, "workspace must be an absolute path");
  return {std::string(trim(field(query, "q"))),
          workspace.empty() ? "" : absolute_path(workspace, "/"), denied == "true"};
}

http::Response list_runs(const Call& call, store::RunLog& log) {
  constexpr std::int64_t kNewest = store::RunLog::kNewest;
  store::FoundRuns found =
      store::search_runs(log.database().path(), filter_in(call.request.query),
                         number_parameter(call, "limit", kDefaultPage, 1, kLargestPage),
                         number_parameter(call, "before", kNewest, 1, kNewest), kSearchMs);
  Json::Array runs;
  std::size_t values = 0;
  for (const std::int64_t id : found.ids) {
    if (values > kMostValues) {
      found.next = id + 1;
      break;
    }
    if (const auto run = log.find(id)) {
      runs.push_back(to_json(*run));
      values += run->command.size() + kValuesPerDenial * run->denials.size();
    }
  }
  return http::json_response(
      Json::Object{{"runs", std::move(runs)}, {"next", found.next ? Json(*found.next) : Json()}});
}

store::RunRecord run_in(const Call& call, store::RunLog& log) {
  const auto id = parse_integer(call.request.path.at(2));
  const auto run = id ? log.find(*id) : std::nullopt;
  if (!run) throw http::Refusal(404, "the log holds no such run");
  return *run;
}

http::Response allow_denial(const Call& call, store::RunLog& log, const Allow& allow) {
  const store::RunRecord run = run_in(call, log);
  const std::int64_t number = parse_integer(call.request.path.at(4)).value_or(0);
  // Once the log has dropped a run's first denials, a number would name another one.
  const bool is_whole =
      std::ssize(run.denials) >= std::min(run.denial_count, store::RunLog::kMaxDenialsPerRun);
  if (number < 1 || number > std::ssize(run.denials) || !is_whole)
    throw http::Refusal(404, "the log holds no such denial");
  const store::LoggedDenial& denial = run.denials[number - 1];
  try {
    allow(run.workspace, denial);
  } catch (const Error& error) {
    throw http::Refusal(409, error.what());
  }
  return http::json_response(Json::Object{
      {"project", run.workspace}, {"key", denial.allow_key}, {"value", denial.allow_value}});
}

http::Response show_activity(const Call& call, store::RunLog& log) {
  constexpr std::int64_t kSlot = store::kActivitySlotMs;
  const std::int64_t step = number_parameter(call, "step", kHourMs, kSlot, kLatestTime);
  const std::int64_t to = number_parameter(call, "to", unix_time_ms() + 1, 1, kLatestTime);
  const std::int64_t day_before = std::max<std::int64_t>(to - 24 * kHourMs, 0);
  const std::int64_t from = number_parameter(call, "from", day_before, 0, to - 1) / kSlot * kSlot;
  const std::int64_t count = (to - from + step - 1) / step;
  if (step % kSlot != 0) throw http::Refusal(400, "step must be a multiple of 900000: 15 minutes");
  if (count > kMostBuckets)
    throw http::Refusal(400, "that makes more than 2000 buckets. Take a longer step.");
  Json::Array buckets;
  for (const store::ActivityBucket& it : store::activity(log.database(), from, step, count))
    buckets.emplace_back(Json::Object{{"at", it.at}, {"runs", it.runs}, {"denials", it.denials}});
  return http::json_response(Json::Object{{"buckets", std::move(buckets)}});
}

}  // namespace

Routes run_routes(store::RunLog& log, const Allow& allow) {
  return {
      {"GET", "/api/runs", [&log](const Call& call) { return list_runs(call, log); }},
      {"GET", "/api/runs/*",
       [&log](const Call& call) { return http::json_response(to_json(run_in(call, log))); }},
      {"POST", "/api/runs/*/denials/*/allow",
       [&log, allow](const Call& call) { return allow_denial(call, log, allow); }},
      {"GET", "/api/activity", [&log](const Call& call) { return show_activity(call, log); }},
  };
}

}  // namespace odh::api

#include "store/run_record.h"

namespace odh::store {
namespace {

Json number_or_null(std::optional<std::int64_t> number) {
  return number ? Json(*number) : Json();
}

template <class T>
Json array_of(const std::vector<T>& items) {
  Json::Array array;
  array.reserve(items.size());
  for (const T& item : items) array.push_back(to_json(item));
  return array;
}

}  // namespace

Json to_json(const LoggedDenial& denial) {
  Json fields = odh::to_json(static_cast<const Denial&>(denial));
  Json allow;
  if (!denial.allow_key.empty())
    allow = Json::Object{{"key", denial.allow_key}, {"value", denial.allow_value}};
  fields.as_object().emplace_back("allow", allow);
  return fields;
}

Json to_json(const RunRecord& run) {
  return Json::Object{{"id", run.id},
                      {"started_at", run.started_at},
                      {"command", run.command},
                      {"command_truncated", run.command_truncated},
                      {"workspace", run.workspace},
                      {"backend", run.backend},
                      {"scope", run.scope},
                      {"outcome", run.outcome},
                      {"status", number_or_null(run.status)},
                      {"duration_ms", number_or_null(run.duration_ms)},
                      {"detail", run.detail},
                      {"denial_count", run.denial_count},
                      {"denials", array_of(run.denials)}};
}

Json to_json(const std::vector<RunRecord>& runs) {
  return array_of(runs);
}

}  // namespace odh::store

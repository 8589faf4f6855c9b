#include "cli/findings.h"

#include <algorithm>

#include "cli/report.h"

namespace odh::cli {

bool none_failed(const Findings& findings) {
  return std::ranges::count(findings, Finding::Status::failed, &Finding::status) == 0;
}

bool print_findings(const Findings& findings, bool json) {
  constexpr const char* kStatus[] = {"ok", "warning", "failed"};
  Json::Array checks;
  std::vector<Strings> rows;
  for (const Finding& it : findings) {
    const char* status = kStatus[static_cast<int>(it.status)];
    checks.emplace_back(Json::Object{
        {"name", it.name}, {"status", status}, {"detail", it.detail}, {"fix", it.fix}});
    rows.push_back({status, it.name, it.detail});
    if (!it.fix.empty()) rows.push_back({"", "", "fix: " + it.fix});
  }
  const bool ok = none_failed(findings);
  if (json) {
    print_json(Json::Object{{"ok", ok}, {"checks", checks}});
  } else {
    print_rows(rows);
  }
  return ok;
}

}  // namespace odh::cli

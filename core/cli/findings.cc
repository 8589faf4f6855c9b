#include "cli/findings.h"

#include <algorithm>

#include "cli/report.h"

namespace odh::cli {
namespace {

const char* status_of(const Finding& finding) {
  constexpr const char* kStatus[] = {"ok", "warning", "failed"};
  return kStatus[static_cast<int>(finding.status)];
}

}  // namespace

bool none_failed(const Findings& findings) {
  return std::ranges::count(findings, Finding::Status::failed, &Finding::status) == 0;
}

Json to_json(const Findings& findings) {
  Json::Array checks;
  for (const Finding& it : findings) {
    checks.emplace_back(Json::Object{
        {"name", it.name}, {"status", status_of(it)}, {"detail", it.detail}, {"fix", it.fix}});
  }
  return Json::Object{{"ok", none_failed(findings)}, {"checks", checks}};
}

bool print_findings(const Findings& findings, bool json) {
  std::vector<Strings> rows;
  for (const Finding& it : findings) {
    rows.push_back({status_of(it), it.name, it.detail});
    if (!it.fix.empty()) rows.push_back({"", "", "fix: " + it.fix});
  }
  if (json) {
    print_json(to_json(findings));
  } else {
    print_rows(rows);
  }
  return none_failed(findings);
}

}  // namespace odh::cli

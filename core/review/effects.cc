#include "review/effects.h"

#include <algorithm>
#include <set>

#include "review/parts.h"

namespace odh::review {

void lay_over(Mounts& mounts, const Mounts& added) {
  for (const runtimes::Mount& mount : added) {
    std::erase_if(mounts, [&](const auto& other) { return other.target == mount.target; });
    mounts.push_back(mount);
  }
}

Examination examine(const plans::Plan& plan, const config::Config& config) {
  Findings findings(plan);
  examine_layers(findings);
  if (plan.compose) {
    examine_services(findings);
  } else {
    examine_build(findings);
  }
  examine_containers(findings);
  examine_host_files(findings);
  examine_paths(findings, config);
  return findings.result();
}

bool is_covered(const approvals::Changes& effects, const approvals::Changes& approved) {
  const std::set wanted(effects.begin(), effects.end());
  std::set given(approved.begin(), approved.end());
  std::erase_if(given, [&](const approvals::Change& change) {
    return change.key == "feature" && !wanted.contains(change);
  });
  return wanted.empty() || wanted == given;
}

}  // namespace odh::review

#include "runs/project_settings.h"

#include <algorithm>

#include "approvals/allowances.h"
#include "base/files.h"
#include "base/path.h"
#include "policy/pattern.h"
#include "resolve/workspace.h"

namespace odh::runs {
namespace {

/// Makes the settings of the project at `outer` mean the same in `workspace`. What the user wrote
/// applies at both.
void move_inwards(config::Sandbox& settings, const std::string& outer,
                  const std::string& workspace) {
  const auto is_projects = [&](const config::Entry& entry) {
    return entry.origin.starts_with(outer + "/.odh.json");
  };
  for (config::Entries* entries : {&settings.deny_read, &settings.deny_write}) {
    config::Entries moved;
    for (const config::Entry& entry : *entries) {
      const std::string sign = entry.value.starts_with('!') ? "!" : "";
      const std::string path = absolute_path(entry.value.substr(sign.size()), outer);
      if (!is_projects(entry)) moved.push_back(entry);
      if (is_projects(entry) || (sign + path != entry.value && is_within(path, workspace))) {
        moved.push_back({sign + path, entry.origin});
      }
    }
    *entries = std::move(moved);
  }
  config::Entries patterns;
  const std::vector<std::string_view> way = split(relative_to(workspace, outer), '/');
  for (const config::Entry& entry : settings.deny_workspace_patterns) {
    if (!is_projects(entry)) patterns.push_back(entry);
    for (std::string& text : policy::patterns_below(entry.value, way)) {
      if (is_projects(entry) || text != entry.value)
        patterns.push_back({std::move(text), entry.origin});
    }
  }
  settings.deny_workspace_patterns = std::move(patterns);
}

}  // namespace

approvals::ConfigPtr inherited_config(approvals::ConfigPtr config, const Environment& env,
                                      const std::string& workspace) {
  for (const std::string& outer : resolve::enclosing_projects(workspace, env)) {
    auto inherited = std::make_shared<config::Config>(*config);
    inherited->sandbox = approvals::tightened(*config, env, outer);
    move_inwards(inherited->sandbox, outer, workspace);
    config = std::move(inherited);
  }
  return config;
}

approvals::ProjectSandbox project_settings(approvals::Service& approvals,
                                           approvals::ConfigPtr config, const Environment& env,
                                           const std::string& workspace) {
  config = inherited_config(std::move(config), env, workspace);
  approvals::ProjectSandbox sandbox = approvals.project_sandbox(config, env, workspace);
  apply_allowances(approvals, *config, env, workspace, sandbox);
  return sandbox;
}

}  // namespace odh::runs

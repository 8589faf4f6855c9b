#include "runs/allowing.h"

#include <algorithm>

#include "approvals/allowances.h"
#include "base/files.h"
#include "base/path.h"
#include "base/spawn.h"
#include "egress/target.h"
#include "resolve/defaults.h"
#include "runs/project_settings.h"
#include "runs/why.h"

namespace odh::runs {
namespace {

using approvals::Change;

Change for_host(const Denial& denial) {
  const auto target = egress::Target::parse(denial.target, 0);
  if (!target || target->port == 0) return {};
  if (denial.rule.starts_with("sandbox.domains has no entry for it") && !target->is_loopback())
    return {"sandbox.domains", target->text()};
  const bool is_closed = denial.rule.starts_with("the host's loopback ports are closed") ||
                         denial.rule.find("only an entry of its own opens") != std::string::npos;
  if (is_closed && target->is_loopback())
    return {"sandbox.host_ports", std::to_string(target->port)};
  return {};
}

/// What no offer may touch: personal data, and for writing also what the host runs.
Strings guarded_places(bool writes, const Environment& env) {
  const resolve::Defaults& lists = resolve::defaults();
  Strings places = lists.home_private;
  if (!writes) return resolve::also_moved(places, env);
  for (const Strings* list : {&lists.home_start_up, &lists.toolchains, &lists.agent_config})
    places.insert(places.end(), list->begin(), list->end());
  for (const Strings* names : {&lists.root_names, &lists.agent_names}) {
    for (const std::string& name : *names) places.push_back("~/" + name);
  }
  // A grant that holds a toolchain lifts its protection.
  for (const std::string& name : lists.toolchain_variables) places.push_back(env.path(name));
  for (const std::string& folder : path_list(env.get("PATH"))) places.push_back(folder);
  return resolve::also_moved(places, env);
}

/// Start-up files are often links into a folder of dotfiles, and a denial names the real path.
bool is_guarded(const std::string& path, bool writes, const Environment& env) {
  return std::ranges::any_of(guarded_places(writes, env), [&](std::string place) {
    if (place.starts_with("~/")) place.replace(0, 1, env.home());
    if (!is_absolute(place)) return false;
    const ResolvedPath found = resolve_path(place);
    return is_within(path, found.real) || found.passes_through(path);
  });
}

Change for_file(const Denial& denial, const Environment& env) {
  const bool lacks_grant = denial.rule.starts_with("the home folder is hidden") ||
                           denial.rule.starts_with("outside the readable folders") ||
                           denial.rule.starts_with("outside the writable folders");
  if (!lacks_grant || !is_absolute(denial.target)) return {};
  const bool writes = denial.kind == "write";
  std::string path = denial.target;
  // To create a name is to write its folder.
  if (writes && file_type(path) == FileType::missing) path = std::string(parent_of(path));
  const FileType type = file_type(path);
  if ((type != FileType::file && type != FileType::folder) || is_root(parent_of(path)) ||
      is_within(resolve_path(env.home()).real, path) || is_guarded(path, writes, env)) {
    return {};
  }
  return {writes ? "sandbox.allow_write" : "sandbox.allow_read", path};
}

void require_real(const std::string& path) {
  const ResolvedPath now = resolve_path(path);
  if (now.real == path && now.type != FileType::missing) return;
  throw Error("nothing was allowed: " + printable(path) +
              " is gone, or now leads elsewhere. Run the command again.");
}

}  // namespace

store::LoggedDenial with_allowance(const Denial& denial, const Environment& env) {
  Change offer;
  if (denial.kind == "host") offer = for_host(denial);
  if (denial.kind == "read" || denial.kind == "write") offer = for_file(denial, env);
  // What the user is shown must be what is granted.
  if (printable(offer.value) != offer.value || denial.target.size() > store::RunLog::kMaxTextBytes)
    offer = {};
  return {denial, offer.key, offer.value};
}

void allow(const Shared& shared, const approvals::ConfigPtr& config, const Environment& env,
           const std::string& workspace, const store::LoggedDenial& denial) {
  if (denial.allow_key.empty()) {
    throw Error("this cannot be allowed from here. " + printable(denial.remedy));
  }
  if (workspace.size() >= store::RunLog::kMaxTextBytes)
    throw Error("the log has cut the workspace's path short. " + printable(denial.remedy));
  const Change allowance{denial.allow_key, denial.allow_value};
  require_real(workspace);
  if (denial.kind != "host") require_real(allowance.value);

  config::Sandbox trial = *project_settings(shared.approvals, config, env, workspace).settings;
  approvals::add_allowance(trial, allowance);
  const Answer then = why(shared.approvals, {*config, trial, env, shared.locations, workspace},
                          denial.kind, denial.target, workspace);
  if (!then.allowed) {
    throw Error("nothing was allowed, because another rule would still deny it: " +
                printable(then.reason.rule) + ". " + printable(then.reason.remedy));
  }
  approvals::grant_allowance(shared.approvals, *config, env, workspace, allowance);
}

}  // namespace odh::runs

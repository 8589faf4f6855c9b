// What each container has mounted, whichever setting says so.
#include <algorithm>

#include "base/path.h"
#include "devcontainer/values.h"
#include "plans/layers.h"
#include "review/parts.h"
#include "review/visible.h"

namespace odh::review {
namespace {

using devcontainer::items_at;
using devcontainer::text_at;
using devcontainer::value_at;

/// Compose binds the file of a secret or a config.
Mounts bound_files(const Json& model, const Json& service) {
  Mounts mounts;
  for (const auto& [kind, folder] : {std::pair{"secrets", "/run/secrets"}, {"configs", "/"}}) {
    for (const Json& use : items_at(service, kind)) {
      const std::string name = text_at(use, "source"), target = text_at(use, "target");
      const std::string file = text_at(value_at(value_at(model, kind), name), "file");
      if (file.empty()) continue;
      mounts.push_back(
          {"bind", file, absolute_path(target.empty() ? name : target, folder), {"readonly"}});
    }
  }
  return mounts;
}

MountsByService mounts_of(const runtimes::Services& services) {
  MountsByService mounts;
  const Json model = compose::plain(services.model);
  auto binds = compose::binds_of(services.model);
  for (const auto& [name, service] : devcontainer::members_at(model, "services")) {
    Mounts& own = mounts[name == services.main ? "" : name] = bound_files(model, service);
    for (const Json& volume : items_at(service, "volumes")) {
      lay_over(own, {{"volume", "", text_at(volume, "target")}});
    }
    lay_over(own, binds[name]);
  }
  return mounts;
}

std::size_t count_mounts(const Findings& findings) {
  std::size_t count = findings.written_mounts.size() + findings.plan.mounts.size();
  if (!findings.plan.compose) return count;
  for (const auto& [name, service] :
       devcontainer::members_at(findings.plan.compose->services.model, "services")) {
    for (const char* kind : {"volumes", "secrets", "configs"})
      count += items_at(service, kind).size();
  }
  return count;
}

/// The plan's binds and Compose's reach the engine as real paths. Any other may have a link in it,
/// which cannot be made a mount point.
void require_no_link(const Findings& findings, const HostPath& path) {
  const std::string target = absolute_path(path.target, "/");
  const auto is_planned = [&](const runtimes::Mount& mount) {
    return mount.type == "bind" && mount.target == target;
  };
  const auto is_editable = [&](const std::string& link) { return findings.is_editable(link); };
  const bool is_real =
      path.setting.starts_with("services.") || path.setting.ends_with(".driver_opts") ||
      (path.setting != "runArgs" && std::ranges::any_of(findings.plan.mounts, is_planned));
  if (is_real || std::ranges::none_of(path.resolved.links, is_editable)) return;
  throw UsageError(visible(path.setting + ": " + path.shown) +
                   " leads through a link that a container could replace before the engine follows "
                   "it again. Name the path itself.");
}

}  // namespace

void examine_containers(Findings& findings) {
  const plans::Plan& plan = findings.plan;
  std::vector<const HostPath*> sources;
  std::set<std::string> distinct;
  for (const HostPath& path : findings.paths) {
    if (path.use != HostPath::Use::mount || path.setting == "build.options") continue;
    sources.push_back(&path);
    distinct.insert(path.resolved.real + ":" + path.target);
  }
  plans::require_few_mounts(std::max(count_mounts(findings), distinct.size()));
  if (plan.compose) findings.mounts = mounts_of(plan.compose->services);
  lay_over(findings.mounts[""], plan.mounts);
  lay_over(findings.mounts[""], findings.written_mounts);

  // A lone container that only odh starts cannot be running while its sources are followed.
  if (!plan.compose && !findings.restarts) return findings.followed.clear();
  std::set followed(findings.followed.begin(), findings.followed.end());
  for (const HostPath* path : sources) {
    require_no_link(findings, *path);
    // A device or an overlay's layer.
    if (path->target.empty() && path->resolved.type != FileType::missing)
      followed.insert(path->resolved.real);
  }
  for (const auto& [service, mounts] : findings.mounts) {
    for (const runtimes::Mount& mount : mounts) {
      if (mount.type == "bind") followed.insert(mount.source);
    }
  }
  findings.followed.assign(followed.begin(), followed.end());
}

}  // namespace odh::review

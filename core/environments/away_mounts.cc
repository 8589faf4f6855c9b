#include "environments/away_mounts.h"

#include <algorithm>
#include <set>

#include "base/path.h"
#include "compose/documents.h"
#include "devcontainer/mounts.h"
#include "environments/helper_mounts.h"
#include "inside/away.h"
#include "inside/keep_messages.h"
#include "inside/messages.h"

namespace odh::environments {
namespace {

using compose::HostPath;
using runtimes::Mount;

constexpr const char* kWorkspaceKey = "odh-workspace";

bool is_bind(const Json& volume) {
  return compose::text_at(volume, "type") == "bind";
}

/// Whether `drop_binds` takes it. Others are in a flag, a volume's driver or a secret.
bool is_plain_bind(const plans::Plan& plan, const std::string& service, const Mount& bind) {
  const auto planned = std::ranges::find(plan.mounts, bind.target, &Mount::target);
  if (service.empty() && planned != plan.mounts.end()) return planned->type == "bind";
  if (!plan.compose) return false;
  const runtimes::Services& all = plan.compose->services;
  const Json own =
      compose::plain(all.model.at("services").at(service.empty() ? all.main : service));
  return std::ranges::any_of(compose::items_at(own, "volumes"), [&](const Json& it) {
    return is_bind(it) && compose::text_at(it, "target") == bind.target;
  });
}

/// Where a bind shows the checkout's root, if that is all it is for; else "". The usual Compose
/// files bind the folder above.
std::string place_of_root(const Mount& bind, const std::string& root) {
  if (bind.source == root) return bind.target;
  return bind.source == parent_of(root) ? join_path(bind.target, name_of(root)) : "";
}

std::string named(const HostPath& path) {
  return path.setting + ": " + path.shown;
}

}  // namespace

Mounts own_mounts(const Context& context) {
  return {copy_mount(context, "odh-inside", inside::kHelperFolder),
          {"own", kWorkspaceKey, inside::kWorkspace},
          {"own", "odh-agent", inside::kAgentFolder}};
}

MountsByService workspace_mounts(const Site& site, const plans::Plan& plan,
                                 const review::Examination& found) {
  MountsByService added;
  std::set<std::string> refused;
  for (const auto& [service, mounts] : found.mounts) {
    for (const Mount& mount : mounts) {
      if (mount.type != "bind") continue;
      const std::string target = place_of_root(mount, site.checkout.root);
      if (!target.empty() && is_plain_bind(plan, service, mount)) {
        added[service].push_back(
            {"own", kWorkspaceKey, target,
             checkouts::is_read_only(mount) ? Strings{"readonly"} : Strings{}});
        continue;
      }
      const auto path = std::ranges::find_if(
          found.mounted, [&](const HostPath& it) { return it.resolved.real == mount.source; });
      refused.insert(path == found.mounted.end() ? "the mount at " + mount.target : named(*path));
    }
  }
  for (const HostPath& path : found.mounted) {
    const bool is_device = path.target.empty() && is_within(path.resolved.real, "/dev");
    if (!is_device && (path.target.empty() || path.setting == "runArgs"))
      refused.insert(named(path));
  }
  if (refused.empty() &&
      std::ranges::count(found.changes, "engineSocket", &approvals::Change::key) != 0) {
    refused.insert("the engine's socket");
  }
  if (refused.empty()) return added;
  const bool is_node = !site.record.node.empty();
  throw UsageError(
      printable("nothing was started, because the " + std::string(is_node ? "node " : "cluster ") +
                site.record.whereabouts() +
                " does not have this machine's files, and these settings mount some: " +
                join(Strings(refused.begin(), refused.end()), "; ")) +
      ". Use a volume, copy them into the image, or read them from the workspace. Or run it here, "
      "with " +
      (is_node ? "`odh up --node local`." : "another plugins.runtime."));
}

void drop_binds(runtimes::Workload& workload) {
  std::erase_if(workload.mounts, [](const Mount& mount) { return mount.type == "bind"; });
  if (!workload.services) return;
  for (Json* service : compose::children(compose::member(workload.services->model, "services"))) {
    if (Json* volumes = compose::member(*service, "volumes"))
      std::erase_if(volumes->as_array(), is_bind);
  }
}

Strings skip_binds(Strings& personal) {
  Strings notices;
  std::erase_if(personal, [&](const std::string& written) {
    const devcontainer::Mount mount = devcontainer::parse_mount(written);
    if (mount.type != "bind") return false;
    notices.push_back("Your mount at " + mount.target +
                      " is left out, since a node does not have this machine's files.");
    return true;
  });
  return notices;
}

}  // namespace odh::environments

#include "runs/launch.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/clock.h"
#include "base/memory_file.h"
#include "base/path.h"
#include "resolve/digest.h"
#include "resolve/host_rules.h"
#include "runs/command_environment.h"
#include "runs/linux/workspace_lock.h"

namespace odh::runs {
namespace {

using plugin_host::PathRule;

constexpr const char* kFolder = "/dev";  ///< Where the sandbox shows the settings for git.

/// The name follows the content, so that a guessed launcher cannot mount an old list.
std::string store_for_git(const std::string& project, const std::string& lines) {
  const std::string prefix = "git-";
  std::string file = project + "/" + prefix + to_hex(resolve::sha1(lines));
  // Marking it as used keeps it from the sweep below.
  if (::utimensat(AT_FDCWD, file.c_str(), nullptr, 0) == 0) return file;
  constexpr std::int64_t kKeptMs = 60'000;
  for (const FolderEntry& entry : list_folder(project)) {
    const std::string old = join_path(project, entry.name);
    if (entry.name.starts_with(prefix) &&
        stamp_of(old).changed_ns / 1'000'000 < unix_time_ms() - kKeptMs) {
      ::unlink(old.c_str());
    }
  }
  replace_file(file, lines);
  return file;
}

std::vector<PathRule> tree_for(const resolve::FilePolicy& files, const std::string& project) {
  std::vector<PathRule> paths = files.layout.paths;
  resolve::make_private_folders(paths, files.private_folders);
  paths.push_back({protocol::kGuardFolder, PathRule::Access::hidden});
  const auto show = [&](const std::string& path, const std::string& lines) {
    paths.push_back({path, PathRule::Access::read, PathRule::Kind::file,
                     resolve_path(store_for_git(project, lines)).real});
  };
  for (const auto& [path, lines] : git_overlay_files(files, kFolder)) show(path, lines);
  std::ranges::sort(paths, {}, &PathRule::path);
  return paths;
}

}  // namespace

void Launch::plan_guard(const protocol::Request& request, const Terms& terms,
                        const Scopes::Member* member, bool enters_network) {
  ledger = member != nullptr ? Fd::copy_of(member->socket_ledger()) : memory_file("");
  lock = open_workspace_lock(terms.locations, terms.workspace);

  protocol::GuardSpec spec{.argv = request.argv, .cwd = request.cwd};
  if (!files.judge.judge(request.cwd, true).read.allowed) spec.cwd = terms.workspace;
  spec.proxy_port = member != nullptr ? member->proxy_port() : kProxyPort;
  spec.env = command_environment(terms.inputs(), files, {spec.proxy_port, kFolder});
  spec.files = files.judge.rules();
  spec.covers = files.layout.covers;
  spec.unix_sockets = files.unix_sockets;
  spec.ssh_lacks = ssh_lacks(terms.inputs(), files);
  spec.host_ports = host_ports;
  spec.exposes_ports = !terms.settings->expose_ports.empty();
  spec.scoped = member != nullptr;
  spec.limits = terms.limits;
  const std::string without = terms.env.get("ODH_WITHOUT");
  for (const std::string_view feature : split(without, ',')) spec.without.emplace_back(feature);
  plan.guard_spec = wire::encode(spec);

  plugin_host::LaunchPlan launch =
      backend->plan({tree_for(files, resolve::project_folder(terms.locations, terms.workspace)),
                     {Install::current().libexec_dir() + "/odh-guard"},
                     request.terminal,
                     ::geteuid(),
                     ::getegid(),
                     enters_network});
  plan.launcher = {std::move(launch.argv), std::move(launch.env), std::move(launch.files)};
}

}  // namespace odh::runs

// Where the plan's paths really lead.
#include <algorithm>

#include "base/path.h"
#include "devcontainer/values.h"
#include "review/parts.h"
#include "review/places.h"
#include "review/visible.h"

namespace odh::review {
namespace {

using Use = HostPath::Use;

[[noreturn]] void refuse(const HostPath& path, const std::string& why) {
  throw UsageError(visible(path.setting + ": " + path.shown) + " " + why);
}

void refuse_own(const HostPath& path, const OwnPlace& place) {
  const std::string& real = path.resolved.real;
  const auto is_exposed = [&](const std::string& own) { return is_within(own, real); };
  const bool overlaps = is_exposed(place.path.real) || is_within(real, place.path.real);
  if ((overlaps && (place.is_secret || path.writable)) ||
      (path.writable && std::ranges::any_of(place.path.links, is_exposed))) {
    refuse(path, "would expose " + place.what +
                     ", with which an agent could approve for itself. No approval allows that. "
                     "Name a narrower path, or move " +
                     place.what + " out of it.");
  }
}

/// /proc/1/root is the whole host, and /proc/self is another process for the engine than for odh.
bool passes_a_process(const ResolvedPath& path) {
  const auto is_process = [](const std::string& name) {
    return name.starts_with("/proc/") && (std::isdigit(name[6] & 0xff) || name.ends_with("self"));
  };
  return is_process(path.real) || std::ranges::any_of(path.links, is_process);
}

bool exposes_engine(const std::string& real, const Strings& sockets) {
  return contains({"docker.sock", "podman.sock", "containerd.sock"}, name_of(real)) ||
         std::ranges::any_of(sockets, [&](auto& socket) { return is_within(socket, real); });
}

/// The plan looked at the disk before this examination did. A bind that the two do not agree on
/// is shown as the plan has it.
void add_planned_binds(Findings& findings) {
  const checkouts::Checkout& checkout = findings.plan.checkout;
  std::set<std::pair<std::string, std::string>> seen;
  for (const HostPath& path : findings.paths) {
    if (path.use == Use::mount) seen.emplace(path.resolved.real, absolute_path(path.target, "/"));
  }
  for (const runtimes::Mount& mount : findings.plan.mounts) {
    if (mount.type != "bind" ||
        !seen.emplace(mount.source, absolute_path(mount.target, "/")).second)
      continue;
    std::string written;
    for (const HostPath& path : findings.paths) written += path.shown;
    const std::string shown = findings.shown(mount.source, written);
    const bool is_workspace = mount.source == checkout.root || mount.source == checkout.folder;
    if (!is_workspace) findings.add("link", "a mount -> " + shown);
    findings.paths.push_back({Use::mount,
                              shown,
                              {mount.source, FileType::folder},
                              is_workspace ? "the workspace" : "mounts",
                              mount.target,
                              true});
  }
}

/// The config can change this setting without asking, and through it what uses it.
void add_workspace_folder(Findings& findings) {
  const std::string folder =
      devcontainer::text_at(findings.plan.layers.back().written, "workspaceFolder");
  const auto uses_it = [](const approvals::Change& change) {
    return !is_file_key(change.key) &&
           change.value.find("${containerWorkspaceFolder") != std::string::npos;
  };
  if (!folder.empty() && std::ranges::any_of(findings.result().changes, uses_it)) {
    findings.add("workspaceFolder", folder);
  }
}

}  // namespace

void examine_paths(Findings& findings, const config::Config& config) {
  add_planned_binds(findings);
  const Environment& env = findings.plan.variables.host;
  const std::vector<OwnPlace> places = own_places(env, config);
  const Strings sockets = engine_sockets(env);
  for (std::size_t at = 0; at < findings.paths.size(); ++at) {
    const HostPath& path = findings.paths[at];
    const std::string& real = path.resolved.real;
    if (passes_a_process(path.resolved)) {
      refuse(path, "leads through a process's folder in /proc. Name the path itself.");
    }
    for (const OwnPlace& place : places) refuse_own(path, place);
    const bool is_personal = findings.personal_paths.contains(at);
    const auto is_editable = [&](const std::string& link) {
      const auto holds = [&](const std::string& checkout) { return is_within(link, checkout); };
      return findings.is_editable(link) ||
             (is_personal && std::ranges::any_of(findings.plan.additions.checkouts, holds));
    };
    const bool has_editable_link = std::ranges::any_of(path.resolved.links, is_editable);
    if (is_personal && !has_editable_link) continue;
    if ((path.use == Use::mount || path.use == Use::file) && exposes_engine(real, sockets)) {
      findings.add("engineSocket", "true");
    }
    if (has_editable_link && !(path.is_copied() && findings.is_in_checkout(real))) {
      findings.add("link", path.shown + " -> " + findings.shown(real, path.shown));
    }
  }
  add_workspace_folder(findings);
}

}  // namespace odh::review

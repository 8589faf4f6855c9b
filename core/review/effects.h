#pragma once

#include <map>
#include <optional>
#include <string>

#include "approvals/request.h"
#include "checkouts/covers.h"
#include "config/config.h"
#include "plans/plan.h"

// docs/container-approvals.md lists the changes.
namespace odh::review {

/// For people: the feature or image that a change comes from. It is no part of what is approved.
using Origins = std::map<approvals::Change, std::string>;

using checkouts::Mounts;
/// By Compose service. The main container's are under "".
using MountsByService = std::map<std::string, Mounts>;
/// Each replaces any that has its target.
void lay_over(Mounts& mounts, const Mounts& added);

/// A file that the engine's client reads when it makes a container.
struct Input {
  std::string shown;
  ResolvedPath path;
  bool is_editable = false;
  std::optional<std::string> content;  ///< As it was reviewed, if it is editable and exists.
};
/// By "env-file", "label-file" or "seccomp", and the path as the client would be given it.
using Inputs = std::map<std::pair<std::string, std::string>, Input>;

struct Examination {
  /// What a plan does to the host; empty if nothing. Sorted, the same in every checkout of a
  /// project that has the same files, and free of host variables' values.
  approvals::Changes changes;
  Origins origins;
  /// Every host path that starting the plan resolves by name: bind sources, contexts, the files of
  /// approved flags and the scripts of host commands. They are real.
  Strings paths;
  /// However they are written. Whatever shows a path of the host is a bind of its real path.
  MountsByService mounts;
  /// The paths that the engine or Compose may follow while a container of the plan runs.
  Strings followed;
  Strings provider_files;  ///< Those among them that are run on the host.
  Inputs inputs;           ///< They may hold secrets.
  /// Each path of the host that a container is given, devices too, with the setting that names it.
  std::vector<compose::HostPath> mounted;
};

/// Reads links and scripts, and runs nothing. Throws UsageError for what is never allowed.
Examination examine(const plans::Plan& plan, const config::Config& config);

/// Whether an approved set covers these effects: they are the same, or there are none. A part of a
/// set is not covered, since leaving out --read-only, or a mount on top of another, loosens. But a
/// feature that was approved unseen drops out once its settings are known.
bool is_covered(const approvals::Changes& effects, const approvals::Changes& approved);

}  // namespace odh::review

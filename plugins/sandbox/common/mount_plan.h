#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <odh/sandbox.hpp>

#include "common/mount_op.h"

namespace odh::sandbox {

/// One step in building a sandbox's file tree.
struct MountStep {
  MountOp op = MountOp::folder;
  std::string path;    ///< Inside the sandbox.
  unsigned value = 0;  ///< For a bind, its kBind flags. For anything that the step makes, its mode.
  /// For a bind, the host path. For a link, its target.
  std::string source;
  /// Where the step makes its folder, file or link if all that odh makes shares one tmpfs:
  /// a path relative to that tmpfs, with no link or mount on the way.
  std::string store;
  /// If the step mounts over something of the host's in a writable bind: its host path.
  std::string over_writable;
  bool standard_device = false;  ///< Part of the /dev that every sandbox gets.

  bool operator==(const MountStep&) const = default;
};

/// The steps that realise `rules`, in order. The first one mounts "/". Whatever is not a writable
/// bind or scratch space is read-only once they are done. Throws on rules that break the contract.
std::vector<MountStep> plan_mounts(const std::vector<sdk::PathRule>& rules,
                                   std::string_view terminal);

}  // namespace odh::sandbox

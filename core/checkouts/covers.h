#pragma once

#include <string>
#include <vector>

#include "runtimes/runtime.h"

// Which mounts keep a container away from paths of the host. Nothing here touches the disk.
namespace odh::checkouts {

using Mounts = std::vector<runtimes::Mount>;

/// In any spelling that an engine takes. The last option counts.
bool is_read_only(const runtimes::Mount& mount);

struct Cover {
  std::string path;    ///< What no container may see.
  std::string source;  ///< What it gets instead; `path` itself shows it again within another cover.
  bool read_only = false;
};

struct View {
  std::string target;
  const runtimes::Mount* bind;
  bool read_only;
};

/// Where `binds` show `path`, the writable places first.
std::vector<View> views_of(const std::string& path, const Mounts& binds);

/// The mounts that put `covers` wherever `binds` show their paths. Each folder on the way to one is
/// mounted on itself, or the container could rename it and make another in its place.
Mounts mounts_for(std::vector<Cover> covers, const Mounts& binds);

}  // namespace odh::checkouts

#pragma once

#include <memory>

#include "index/index_pool.h"
#include "policy/file_judge.h"
#include "resolve/git_overlays.h"
#include "resolve/inputs.h"
#include "resolve/layout.h"
#include "resolve/tracking.h"

namespace odh::resolve {

/// The policy for files, settled against what is on the disk now.
struct FilePolicy {
  policy::FileJudge judge;
  Layout layout;
  std::map<std::string, std::string> private_folders;  ///< The host's folder, by where it appears.
  Strings unix_sockets;
  std::vector<GitOverlay> git_overlays;
  Strings notices;
  std::shared_ptr<index::TreeIndex> index;
  index::Snapshot indexed;  ///< What `index` held for this policy.
};

/// Thread-safe. It keeps indexes between calls, and changes nothing on the disk.
class Resolver {
 public:
  /// Throws Error for a workspace that cannot be confined.
  FilePolicy resolve(const Inputs& inputs);

 private:
  index::IndexPool indexes_;
  Tracking tracking_;
};

}  // namespace odh::resolve

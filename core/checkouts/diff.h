#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checkouts/checkout.h"

namespace odh::checkouts {

/// Its texts are hostile, and valid UTF-8.
struct FileDiff {
  std::string path, old_path;  ///< `old_path` is "" unless it was renamed.
  std::string status;          ///< "added", "modified", "deleted" or "renamed".
  std::int64_t additions = 0, deletions = 0;
  bool binary = false;
  std::string patch;       ///< The hunks, from the first "@@".
  bool truncated = false;  ///< `patch` lacks some lines, or all.
};

struct Diff {
  std::vector<FileDiff> files;
  bool truncated = false;  ///< There are more files.
};

/// Between two commits, given as ids, of the repository of `checkout`. At most 1,000 files, with
/// 256 KiB of patch each and 4 MiB in all. `store` is a folder that no container sees. Throws
/// Error.
Diff diff(const Checkout& checkout, const std::string& store, const Environment& env,
          const std::string& base, const std::string& commit);

}  // namespace odh::checkouts

#pragma once

#include <optional>
#include <string>

#include "plans/plan.h"

// The files that a checkout names. Each function throws UsageError that starts with `shown`.
namespace odh::plans {

struct File {
  std::string real, text;
};

/// A regular file of at most 1 MiB that really lies within `root`. Nothing if there is none.
std::optional<File> read_within(const std::string& path, const std::string& root,
                                const std::string& shown);

/// Free of links, though its end may not exist yet.
std::string real_path(const std::string& path, const std::string& shown);

/// Makes the missing folders of a real path, through no link. It leaves alone a path that is not
/// within `root`, or is git's.
void make_folder_within(const std::string& path, const std::string& root, const std::string& shown);

Lockfile read_lockfile(const std::string& config_file, const std::string& root);

}  // namespace odh::plans

#include "checkouts/staging.h"

#include "resolve/git_index.h"

namespace odh::checkouts {

Staging staging_of(const Folder& git_dir, std::size_t id_size) {
  constexpr std::size_t kLargestIndex = 512 << 20;
  constexpr std::uint32_t kSubmodule = 0160000;
  const std::hash<std::string_view> hash;
  Staging staging;
  std::size_t sum = 0;
  for (const FolderEntry& file : git_dir.list("")) {
    if (file.name != "index" && !file.name.starts_with("sharedindex.")) continue;
    resolve::read_git_index(git_dir.read(file.name, kLargestIndex), id_size,
                            [&](const resolve::IndexEntry& entry) {
                              sum += (hash(entry.path) | 1) * (hash(entry.object_id) + entry.mode);
                              if (entry.mode == kSubmodule)
                                staging.submodules.emplace_back(entry.path);
                            });
  }
  staging.digest = std::to_string(sum);
  return staging;
}

}  // namespace odh::checkouts

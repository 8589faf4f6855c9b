#include "index/scan.h"

#include <cerrno>
#include <map>

#include "base/path.h"

namespace odh::index {
namespace {

/// Windows allows trees deep enough to exhaust the stack.
constexpr std::size_t kDeepest = 256;

/// After a failure to look at `path`. A Windows name that is not Unicode is listed with U+FFFD, and
/// only seems to be gone.
bool is_gone(const std::string& path) {
  return (errno == ENOENT || errno == ENOTDIR) && path.find("\uFFFD") == std::string::npos;
}

struct Scan {
  const Filter& filter;
  std::vector<std::string_view> names;
  std::map<std::string, Found> found;

  /// False if the folder could hold anything.
  bool search(const std::string& folder) {
    if (names.size() >= kDeepest) return false;
    if (!can_list(folder)) return is_gone(folder);
    for (const FolderEntry& entry : list_folder(folder)) {
      if (entry.type == FileType::missing) continue;
      names.push_back(entry.name);
      const bool seen = consider(join_path(folder, entry.name), entry.type);
      names.pop_back();
      if (!seen) return false;
    }
    return true;
  }

  /// False if the entry needs a rule and is beyond the reach of one, so its folder must have it.
  bool consider(const std::string& path, FileType type) {
    const Choice choice = filter.choose(names, type);
    const bool unlistable = type == FileType::folder && choice.descend && !search(path);
    if (!choice.keep && !unlistable) return true;
    if (file_type(path) == FileType::missing) return is_gone(path);
    found[path] = {path, type, unlistable};
    return true;
  }
};

}  // namespace

std::vector<Found> scan_tree(const std::string& root, const Filter& filter) {
  Scan scan{filter};
  if (!scan.search(root)) scan.found[root] = {root, FileType::folder, true};
  std::vector<Found> all;
  all.reserve(scan.found.size());
  for (auto& entry : scan.found) all.push_back(std::move(entry.second));
  return all;
}

}  // namespace odh::index

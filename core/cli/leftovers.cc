#include "cli/leftovers.h"

#include <filesystem>
#include <limits>

#include "base/files.h"
#include "base/path.h"
#include "base/write_error.h"
#include "protocol/rendezvous.h"
#include "protocol/run_folders.h"
#include "store/writers.h"

namespace odh::cli {
namespace {

Strings folders_in(const std::string& parent) {
  Strings found;
  for (const FolderEntry& entry : list_folder(parent)) {
    if (entry.type == FileType::folder) found.push_back(join_path(parent, entry.name));
  }
  return found;
}

bool is_temporary(const FolderEntry& entry) {
  const std::string& name = entry.name;
  if (entry.type == FileType::other) return name.ends_with(".sock") || name.starts_with("link-");
  if (entry.type == FileType::folder) return name.starts_with("work-");
  return name.find(kPartMark) != std::string::npos || name.ends_with(".new");
}

/// It looks into no folder that a container or a command can write.
Strings leftovers_in(const Locations& locations) {
  const auto add = [](Strings& all, const Strings& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  const std::string& state = locations.state_dir;
  Strings folders = {state, protocol::scopes_folder(locations)};
  Strings found = folders_in(state + "/compose");
  for (const std::string& store : folders_in(state + "/environments")) {
    folders.push_back(store);
    // A loan's folder is named by its id. The others here are mounted, and hold users' files.
    for (const std::string& folder : folders_in(store + "/git")) {
      if (name_of(folder).find_first_not_of("0123456789abcdef") == std::string::npos)
        folders.push_back(folder);
    }
    add(found, folders_in(store + "/inputs"));
  }
  for (const std::string& folder : folders) {
    for (const FolderEntry& entry : list_folder(folder)) {
      if (is_temporary(entry)) found.push_back(join_path(folder, entry.name));
    }
  }
  for (const std::string& folder : folders_in(state + "/runs")) {
    if (!protocol::RunFolder(folder).is_held()) found.push_back(folder);
  }
  return found;
}

}  // namespace

void clear_leftovers(const Locations& locations) {
  // Listed first, so that whoever made one is either present below, or dead.
  const Strings found = leftovers_in(locations);
  const auto writers = LockFile::watch(store::writers_file(locations.database_file()));
  if (writers && writers->find_locked(0, std::numeric_limits<std::int64_t>::max())) return;
  std::error_code ignored;
  for (const std::string& path : found) std::filesystem::remove_all(path, ignored);
}

}  // namespace odh::cli

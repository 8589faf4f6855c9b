#include "plugin_host/catalog.h"

#include <algorithm>
#include <mutex>
#include <thread>

#include "base/path.h"
#include "plugin_host/library.h"
#include "plugin_host/problem.h"

namespace odh::plugin_host {
namespace {

void add_folder(const std::string& folder, const char* source, PluginFiles& files) {
  std::vector<FolderEntry> entries = list_folder(folder);
  std::ranges::sort(entries, {}, &FolderEntry::name);
  for (const FolderEntry& entry : entries) {
    if (!entry.name.ends_with(kPluginSuffix) || entry.name.starts_with('.')) continue;
    std::string path = join_path(folder, entry.name);
    const FileStamp stamp = stamp_of(path);
    // One file reached by two paths is one plugin.
    if (stamp != FileStamp() && std::ranges::count(files, stamp, &PluginFile::stamp) > 0) continue;
    files.push_back({std::move(path), source, stamp});
  }
}

Inspection inspect(const PluginFile& file, const Install& install, Memory& memory) {
  if (auto known = memory.inspection(file.path, file.stamp)) return std::move(*known);
  // Threads that meet a new file together would each start a process for it.
  static std::mutex inspecting;
  const std::lock_guard lock(inspecting);
  if (auto known = memory.inspection(file.path, file.stamp)) return std::move(*known);
  // Once the stamp has settled, any edit after the bytes are read changes it.
  for (int waits = 0; waits < 5 && !file.stamp.settled(); ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(7));
  }
  try {
    Inspection found = inspect_in_child(read_plugin(file.path, file.stamp, install), install);
    // One of odh's own fails only on a stalled machine, and `auto` would go on passing it over.
    if (found.problem.empty() || file.source != "built-in")
      memory.remember(file.path, file.stamp, found);
    return found;
  } catch (const Problem& problem) {
    // Not remembered: fixing a folder's mode leaves the file's stamp as it was.
    return {.problem = problem.reason, .fix = problem.fix};
  } catch (const SystemError& error) {
    return {.problem = error.what(), .fix = "Try again, and reinstall odh if this lasts."};
  }
}

}  // namespace

PluginFiles scan(const config::Config& config, const Locations& locations, const Install& install,
                 Memory& memory) {
  PluginFiles files;
  add_folder(install.plugin_dir(), "built-in", files);
  add_folder(locations.drop_in_dir(), "drop-in", files);
  for (const std::string& folder : config.plugins.dirs) add_folder(folder, "plugins.dirs", files);
  for (PluginFile& file : files) file.about = inspect(file, install, memory);
  judge(files);
  return files;
}

}  // namespace odh::plugin_host

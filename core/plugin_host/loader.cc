#include "plugin_host/loader.h"

#include "plugin_host/errand.h"
#include "plugin_host/library.h"
#include "plugin_host/problem.h"

namespace odh::plugin_host {
namespace {

constexpr std::size_t kMostInstances = 64;

/// Each version of a file is loaded once in a process, as it is never unloaded.
const odh_plugin& loaded(const PluginFile& file, const Install& install) {
  static std::mutex mutex;
  static std::vector<std::pair<FileStamp, const odh_plugin*>> libraries;
  const std::lock_guard lock(mutex);
  for (const auto& [stamp, plugin] : libraries) {
    if (stamp == file.stamp) return *plugin;
  }
  const odh_plugin* plugin = load_library(read_plugin(file.path, file.stamp, install));
  if (plugin == nullptr) throw Problem(ODH_PLUGIN_ENTRY_NAME " returned null", "Reinstall it.");
  libraries.emplace_back(file.stamp, plugin);
  return *plugin;
}

void destroy(const Instance* instance) try {
  call_in_time(std::string(instance->name()), "destroy", [instance] { delete instance; });
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): nobody needs it any more.
}

std::shared_ptr<const Instance> create(const Recipe& recipe, const Install& install) {
  return result_in_time(recipe.file.about.name, "create",
                        [plugin = &loaded(recipe.file, install), settings = recipe.settings,
                         install, search = recipe.search] {
                          return std::shared_ptr<const Instance>(
                              new Instance(*plugin, settings, install, search), destroy);
                        });
}

}  // namespace

std::string Recipe::key() const {
  return join({file.path, std::to_string(file.stamp.inode), std::to_string(file.stamp.changed_ns),
               settings, search.path, search.own_path, search.exposed_in},
              "\n");
}

std::shared_ptr<const Instance> Loader::shared(const Recipe& recipe) {
  {
    const std::lock_guard lock(mutex_);
    const auto found = instances_.find(recipe.key());
    if (found != instances_.end()) return found->second;
  }
  return fresh(recipe);
}

std::shared_ptr<const Instance> Loader::fresh(const Recipe& recipe) {
  auto instance = create(recipe, install_);
  // Declared before the lock, so that plugins' destroy functions run after it is released.
  decltype(instances_) evicted;
  std::shared_ptr<const Instance> replaced;
  const std::lock_guard lock(mutex_);
  if (instances_.size() >= kMostInstances) evicted.swap(instances_);
  replaced = std::exchange(instances_[recipe.key()], instance);
  return instance;
}

}  // namespace odh::plugin_host

#include "plugin_tool/installation.h"

#include <filesystem>

#include "base/path.h"
#include "plugin_host/catalog.h"
#include "plugin_host/library.h"
#include "plugin_host/trust.h"
#include "plugin_tool/check.h"

namespace odh::plugin_tool {

std::string install_plugin(const Candidate& plugin, const config::Config& config,
                           const Locations& locations) {
  const Install& install = Install::current();
  const std::string& name = plugin.about.name;
  const std::string path = join_path(locations.drop_in_dir(), name + plugin_host::kPluginSuffix);
  plugin_host::Memory memory(locations.state_dir + "/plugins.json", install);
  memory.refresh();
  for (const auto& file : plugin_host::scan(config, locations, install, memory)) {
    expect(file.path == path || file.about.name != name,
           "the name \"" + name + "\" is taken by " + file.path +
               ". Rename your plugin, or remove that file.");
  }
  make_folders(locations.drop_in_dir());
  const bool is_new = file_type(path) == FileType::missing;
  replace_file(path, plugin.bytes, 0644);
  try {
    plugin_host::open_trusted(path, install);
  } catch (const Error& error) {
    if (is_new) std::filesystem::remove(path);
    throw Error("odh would not load " + path + ": " + error.what());
  }
  return path;
}

}  // namespace odh::plugin_tool

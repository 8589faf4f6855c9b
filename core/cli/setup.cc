#include "cli/setup.h"

#include <filesystem>

#include "base/files.h"
#include "base/path.h"
#include "config/load.h"
#include "plugin_host/host.h"
#include "resolve/workspace.h"
#include "runs/project_settings.h"

namespace odh::cli {

std::string current_folder() {
  return with_slashes(std::filesystem::current_path().string());
}

std::string folder_given(const Invocation& invocation, const std::string& name) {
  return anchored(invocation.value(name, "."), current_folder());
}

config::Config load_config(const Invocation& invocation) {
  return config::load(invocation.env, invocation.config_flag, current_folder());
}

std::shared_ptr<const config::Config> load_config_for(const Invocation& invocation,
                                                      const std::string& workspace) {
  return runs::inherited_config(std::make_shared<const config::Config>(load_config(invocation)),
                                invocation.env, workspace);
}

std::string current_workspace() {
  return resolve::find_workspace("", current_folder(), Environment::current());
}

Environment safe_env(const Invocation& invocation) {
  const std::string here = current_workspace();
  const bool holds_home = is_within(resolve_path(invocation.locations.home).real, here);
  return plugin_host::without_path_entries_in(invocation.env,
                                              holds_home ? invocation.locations.state_dir : here);
}

}  // namespace odh::cli

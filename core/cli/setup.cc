#include "cli/setup.h"

#include <filesystem>

#include "config/load.h"
#include "resolve/workspace.h"
#include "runs/project_settings.h"

namespace odh::cli {

config::Config load_config(const Invocation& invocation) {
  return config::load(invocation.env, invocation.config_flag, std::filesystem::current_path());
}

std::shared_ptr<const config::Config> load_config_for(const Invocation& invocation,
                                                      const std::string& workspace) {
  return runs::inherited_config(std::make_shared<const config::Config>(load_config(invocation)),
                                invocation.env, workspace);
}

std::string current_workspace() {
  return resolve::find_workspace("", std::filesystem::current_path(), Environment::current());
}

}  // namespace odh::cli

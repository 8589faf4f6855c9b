#include "cli/setup.h"

#include <filesystem>

#include "config/load.h"
#include "resolve/workspace.h"

namespace odh::cli {

config::Config load_config(const Invocation& invocation) {
  return config::load(invocation.env, invocation.config_flag, std::filesystem::current_path());
}

std::string current_workspace() {
  return resolve::find_workspace("", std::filesystem::current_path(), Environment::current());
}

}  // namespace odh::cli

#include "cli/setup.h"

#include <filesystem>

#include "base/files.h"
#include "base/path.h"
#include "config/load.h"

namespace odh::cli {

config::Config load_config(const Invocation& invocation) {
  return config::load(invocation.env, invocation.config_flag, std::filesystem::current_path());
}

std::string current_workspace() {
  std::string current = std::filesystem::current_path();
  for (std::string folder = current; folder != "/"; folder = parent_of(folder)) {
    if (file_type(folder + "/.git") != FileType::missing) return folder;
  }
  return current;
}

}  // namespace odh::cli

#include "base/files.h"
#include "config/example.h"
#include "setup/changes.h"
#include "setup/setup.h"

namespace odh::setup {

void add_own_config(const Context& context, Outcome& outcome) {
  const std::string usual = context.locations.config_dir + "/odh";
  if (file_type(usual + ".json") != FileType::missing ||
      file_type(usual + ".ini") != FileType::missing) {
    return;
  }
  write_settings(usual + ".json", config::commented_example(false));
  outcome.changed.push_back(usual + ".json");
}

void remove_own_config(const Context& context, Outcome& outcome) {
  const std::string file = context.locations.config_dir + "/odh.json";
  if (list_folder(context.journals()).empty() && file_type(file) == FileType::file &&
      read_settings(file) == config::commented_example(false) &&
      write_settings(file, std::nullopt)) {
    outcome.changed.push_back(file);
  }
}

}  // namespace odh::setup

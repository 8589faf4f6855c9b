#include <algorithm>

#include "base/files.h"
#include "config/config.h"
#include "setup/changes.h"
#include "setup/setup.h"

namespace odh::setup {

std::string commented_config() {
  std::string text =
      "// odh's settings. The comments show the defaults: take out the // of a section and of the\n"
      "// keys to change. Without a \"sandbox\" section, ~/.srt-settings.json applies if it "
      "exists.\n"
      "// Edits apply to the next command; `odh config check` finds mistakes.\n";
  std::string_view rest = config::kExampleJson;
  rest.remove_prefix(rest.find("\n{") + 1);
  while (!rest.empty()) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    const std::size_t margin = line.find_first_not_of(' ');
    const bool is_setting = margin > 0 && !line.substr(margin).starts_with("//");
    text.append(line.substr(0, margin)).append(is_setting ? "// " : "").append(line.substr(margin));
  }
  return text;
}

void add_own_config(const Context& context, Outcome& outcome) {
  const std::string usual = context.locations.config_dir + "/odh";
  if (file_type(usual + ".json") != FileType::missing ||
      file_type(usual + ".ini") != FileType::missing) {
    return;
  }
  write_settings(usual + ".json", commented_config());
  outcome.changed.push_back(usual + ".json");
}

void remove_own_config(const Context& context, Outcome& outcome) {
  const std::string file = context.locations.config_dir + "/odh.json";
  if (list_folder(context.journals()).empty() && file_type(file) == FileType::file &&
      read_settings(file) == commented_config() && write_settings(file, std::nullopt)) {
    outcome.changed.push_back(file);
  }
}

}  // namespace odh::setup

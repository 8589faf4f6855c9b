#include "config/example.h"

#include <algorithm>

#include "config/config.h"

namespace odh::config {

std::string commented_example(bool ini) {
  const std::string mark = ini ? ";" : "//";
  std::string text = mark + " odh's settings. The comments show the defaults: take out the " +
                     mark + " of a section and of the\n" + mark +
                     " keys to change. Without a \"sandbox\" section, ~/.srt-settings.json applies "
                     "if it exists.\n" +
                     mark +
                     " Edits apply to the next command; `odh config check` finds mistakes.\n";
  std::string_view rest = ini ? kExampleIni : kExampleJson;
  rest.remove_prefix(rest.find(ini ? "\n; A list" : "\n{") + 1);
  while (!rest.empty()) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    const std::size_t margin = line.find_first_not_of(' ');
    const bool is_setting = (ini ? line != "\n" : margin > 0) && !trim(line).starts_with(mark);
    text.append(line.substr(0, margin));
    text.append(is_setting ? mark + " " : "").append(line.substr(margin));
  }
  return text;
}

}  // namespace odh::config

#include "agents/search_output.h"

#include "base/path.h"
#include "base/text.h"

namespace odh::agents {

std::string filter_grep_output(std::string_view output, const IsShown& is_shown) {
  std::string kept;
  std::size_t matches = 0;
  bool showing = false, changed = false;
  for (const std::string_view line : split(output, '\n')) {
    if (line.starts_with("  Line ")) {
      changed |= !showing;
      if (showing) kept.append(line).push_back('\n');
      matches += showing ? 1 : 0;
      continue;
    }
    const bool is_heading = line.ends_with(':') && is_absolute(line);
    showing = is_heading && is_shown(std::string(line.substr(0, line.size() - 1)));
    if (showing || line.starts_with("(Results ")) kept.append("\n").append(line).push_back('\n');
  }
  if (!changed) return std::string(output);
  return matches == 0 ? "No matches found" : "Found " + std::to_string(matches) + " matches" + kept;
}

std::string filter_glob_output(std::string_view output, const IsShown& is_shown) {
  Strings kept;
  const std::vector<std::string_view> lines = split(output, '\n');
  for (const std::string_view line : lines) {
    if (!is_absolute(line) || is_shown(std::string(line))) kept.emplace_back(line);
  }
  if (kept.size() == lines.size()) return std::string(output);
  return kept.empty() ? "No files found" : join(kept, "\n");
}

}  // namespace odh::agents

#include "review/line_diff.h"

#include <algorithm>
#include <dtl/dtl.hpp>

#include "review/visible.h"

namespace odh::review {
namespace {

constexpr std::size_t kContext = 3;
/// Past this, looking for the shortest diff could take minutes.
constexpr std::size_t kMostCompared = 10'000;

/// Each with its newline, so that a missing last one is a difference.
Strings lines_of(std::string_view text) {
  Strings lines;
  while (!text.empty()) {
    lines.emplace_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

Strings marked_lines(const Strings& before, const Strings& after) {
  Strings lines;
  const auto add = [&](char mark, std::string_view line) {
    lines.push_back(mark + visible(line.substr(0, line.size() - line.ends_with('\n')), true));
  };
  if (before.size() + after.size() > kMostCompared) {
    for (const std::string& line : before) add('-', line);
    for (const std::string& line : after) add('+', line);
    return lines;
  }
  dtl::Diff<std::string> diff(before, after, true);
  diff.compose();
  for (const auto& [line, edit] : diff.getSes().getSequence()) {
    add(edit.type == dtl::SES_ADD ? '+' : edit.type == dtl::SES_DELETE ? '-' : ' ', line);
  }
  return lines;
}

}  // namespace

Strings line_diff(std::string_view before, std::string_view after) {
  const Strings lines = marked_lines(lines_of(before), lines_of(after));
  Strings kept;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const auto first = lines.begin() + (at - std::min(at, kContext));
    const auto last = lines.begin() + std::min(at + kContext + 1, lines.size());
    if (std::any_of(first, last, [](const std::string& line) { return line[0] != ' '; })) {
      kept.push_back(lines[at]);
    } else if (kept.empty() || kept.back() != "...") {
      kept.emplace_back("...");
    }
  }
  return kept;
}

}  // namespace odh::review

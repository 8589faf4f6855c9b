#include "review/line_diff.h"

#include <algorithm>
#include <cstdint>
#include <span>

#include "review/visible.h"

namespace odh::review {
namespace {

constexpr std::size_t kContext = 3;
/// Pairs of lines. Past this, what differs is shown as removed and added whole.
constexpr std::size_t kMostCompared = 16'000'000;

/// Each with its newline, so that a missing last one is a difference.
Strings lines_of(std::string_view text) {
  Strings lines;
  while (!text.empty()) {
    lines.emplace_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

using Lines = std::span<const std::string>;

void add(Strings& marked, char mark, Lines lines) {
  for (const std::string_view line : lines) {
    marked.push_back(mark + visible(line.substr(0, line.size() - line.ends_with('\n')), true));
  }
}

/// Keeps the longest common subsequence.
void add_differing(Strings& marked, Lines before, Lines after) {
  std::size_t i = 0, j = 0;
  if (before.size() * after.size() <= kMostCompared) {
    const std::size_t width = after.size() + 1;
    std::vector<std::uint16_t> lengths((before.size() + 1) * width);
    const auto common = [&](std::size_t a, std::size_t b) -> auto& {
      return lengths[a * width + b];
    };
    for (std::size_t a = before.size(); a-- > 0;) {
      for (std::size_t b = after.size(); b-- > 0;) {
        common(a, b) = before[a] == after[b] ? common(a + 1, b + 1) + 1
                                             : std::max(common(a + 1, b), common(a, b + 1));
      }
    }
    while (i < before.size() && j < after.size()) {
      const char mark = before[i] == after[j]                  ? ' '
                        : common(i + 1, j) >= common(i, j + 1) ? '-'
                                                               : '+';
      add(marked, mark, mark == '+' ? after.subspan(j, 1) : before.subspan(i, 1));
      i += mark != '+';
      j += mark != '-';
    }
  }
  add(marked, '-', before.subspan(i));
  add(marked, '+', after.subspan(j));
}

Strings marked_lines(Lines before, Lines after) {
  const std::size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  const std::size_t tail =
      std::mismatch(before.rbegin(), before.rend() - head, after.rbegin(), after.rend() - head)
          .first -
      before.rbegin();
  Strings marked;
  add(marked, ' ', before.first(head));
  add_differing(marked, before.subspan(head, before.size() - head - tail),
                after.subspan(head, after.size() - head - tail));
  add(marked, ' ', before.last(tail));
  return marked;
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

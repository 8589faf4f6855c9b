#include "cli/report.h"

#include <algorithm>
#include <cstdio>

namespace odh::cli {

void print_lines(const std::string& text) {
  for (const std::string_view line : split(text, '\n')) std::puts(printable(line).c_str());
}

void print_json(const Json& value) {
  std::fputs(value.pretty().c_str(), stdout);
}

void print_rows(const std::vector<Strings>& rows) {
  constexpr std::size_t kWidest = 44;
  std::vector<std::size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t at = 0; at + 1 < row.size(); ++at) {
      widths[at] = std::max(widths[at], std::min(row[at].size(), kWidest));
    }
  }
  for (const Strings& row : rows) {
    std::string line;
    std::size_t column = 0;
    for (std::size_t at = 0; at < row.size(); ++at) {
      if (at > 0 && !row[at].empty()) line.resize(std::max(column, line.size() + 2), ' ');
      column += widths[at] + 2;
      for (const std::string_view part : split(row[at], '\n')) {
        if (part.data() > row[at].data()) line += "\n" + std::string(column - widths[at] - 2, ' ');
        line += printable(part);
      }
    }
    std::puts(line.c_str());
  }
}

}  // namespace odh::cli

// The known key that is nearest to one that is not.
#include <algorithm>
#include <numeric>

#include "config/keys.h"
#include "config/personal_keys.h"

namespace odh::config {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replace = diagonal + (c == to[at - 1] ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replace, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

std::string_view last_part(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

std::string unknown(std::string_view name, std::string_view nearest) {
  return "unknown key " + quote(name) + ". The nearest known key is " + quote(nearest) + ".";
}

}  // namespace

std::string unknown_key(std::string_view name) {
  const std::string typed = to_lower(name.substr(0, 100));
  std::string_view nearest;
  std::size_t best = -1;
  const auto consider = [&](std::string_view known) {
    // A key in the wrong section is nearly as common as a misspelt one.
    const std::size_t distance = std::min(
        2 * edit_distance(typed, known), 2 * edit_distance(last_part(typed), last_part(known)) + 1);
    if (distance < best) std::tie(best, nearest) = std::pair(distance, known);
  };
  for (const Key& key : all_keys()) {
    consider(key.name);
    consider(key.name.substr(0, key.name.rfind('.')));
  }
  consider("plugin");
  consider("mcp");
  consider("project");
  return unknown(name, nearest);
}

std::string unknown_project_key(const std::string& section, std::string_view part) {
  const std::string typed = to_lower(part.substr(0, 100));
  std::string_view nearest = "path";
  for (const Key& key : personal_keys()) {
    const std::string_view known = last_part(key.name);
    if (edit_distance(typed, known) < edit_distance(typed, nearest)) nearest = known;
  }
  return unknown(section + "." + std::string(part), section + "." + std::string(nearest));
}

}  // namespace odh::config

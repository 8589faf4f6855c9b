#include "review/comparison.h"

#include <algorithm>
#include <optional>
#include <set>

#include "devcontainer/mounts.h"
#include "devcontainer/values.h"
#include "review/findings.h"
#include "review/line_diff.h"
#include "review/permits.h"
#include "review/visible.h"

namespace odh::review {
namespace {

using approvals::Change;
using approvals::Changes;

/// An item before and after. At least one is there.
struct Pair {
  std::optional<Change> before, after;

  const Change& latest() const { return after ? *after : *before; }
};

std::string up_to(const std::string& text, std::string_view mark) {
  return text.substr(0, text.find(mark));
}

std::string target_of(const std::string& mount) {
  try {
    return devcontainer::parse_mount(mount).target;
  } catch (const UsageError&) {
    return mount;
  }
}

/// What two values of a key have in common if one is a change of the other.
std::string subject_of(const Change& change) {
  const auto& [key, value] = change;
  if (contains({"capAdd", "hostVariable", "hostNamespace", "runServices", "compose.setting",
                "appPort", "build.cacheFrom", "feature"},
               key)) {
    return value;
  }
  if (key == "mounts") return target_of(value);
  if (key == "link") return up_to(value, " -> ");
  if (key == "compose.file" || key == "hostFile") return up_to(up_to(value, "\n"), kDigestMark);
  if (contains({"runArgs", "build.options", "securityOpt", "dockerfile"}, key)) {
    return value.substr(0, value.find_first_of("= "));
  }
  const bool has_label =
      key.starts_with("compose.") || key == "unknownSetting" || key == "hostRequirements";
  return has_label ? up_to(value, ": ") : "";
}

std::vector<Pair> pairs_of(const Changes& effects, const Changes& approved) {
  const std::set now(effects.begin(), effects.end()), before(approved.begin(), approved.end());
  std::multimap<std::pair<std::string, std::string>, Change> gone;
  for (const Change& change : before) {
    if (!now.contains(change)) gone.emplace(std::pair(change.key, subject_of(change)), change);
  }
  std::vector<Pair> pairs;
  for (const Change& change : now) {
    Pair& pair = pairs.emplace_back(Pair{std::nullopt, change});
    if (before.contains(change)) {
      pair.before = change;
    } else if (const auto old = gone.find({change.key, subject_of(change)}); old != gone.end()) {
      pair.before = gone.extract(old).mapped();
    }
  }
  for (const auto& [subject, change] : gone) pairs.push_back({change, std::nullopt});
  std::ranges::stable_sort(pairs, {}, [](const Pair& pair) { return pair.latest().key; });
  return pairs;
}

/// A file's text; "" for anything else.
std::string_view content_of(const std::optional<Change>& change) {
  const std::size_t end = change && is_file_key(change->key) ? change->value.find('\n') : -1;
  return end == std::string::npos ? "" : std::string_view(change->value).substr(end + 1);
}

Json value_of(const std::optional<Change>& change) {
  if (!change) return {};
  return visible(is_file_key(change->key) ? up_to(change->value, "\n") : change->value);
}

/// How many items differ, and then how many lines of files.
std::pair<std::size_t, std::size_t> distance_of(const std::vector<Pair>& pairs) {
  std::size_t items = 0, lines = 0;
  for (const Pair& pair : pairs) {
    if (pair.before == pair.after) continue;
    ++items;
    const auto old = split(content_of(pair.before), '\n');
    const std::set known(old.begin(), old.end());
    lines += std::ranges::count_if(split(content_of(pair.after), '\n'),
                                   [&](auto line) { return !known.contains(line); });
  }
  return {items, lines};
}

Json item_of(const Pair& pair, const Origins& origins) {
  const char* const change = !pair.before                ? "added"
                             : !pair.after               ? "removed"
                             : pair.before == pair.after ? "same"
                                                         : "changed";
  Json::Object item{{"key", visible(pair.latest().key)},
                    {"change", change},
                    {"value", value_of(pair.latest())},
                    {"before", value_of(pair.before)},
                    {"permits", permits(pair.latest())}};
  if (const auto origin = origins.find(pair.latest()); origin != origins.end()) {
    item.emplace_back("from", visible(origin->second));
  }
  const std::string_view before = content_of(pair.before), after = content_of(pair.after);
  if (before != after) item.emplace_back("diff", line_diff(before, after));
  return item;
}

}  // namespace

Json::Array compare(const Changes& effects, const std::vector<Changes>& approved,
                    const Origins& origins) {
  std::vector<std::vector<Pair>> candidates;
  for (const Changes& set : approved.empty() ? std::vector<Changes>(1) : approved) {
    candidates.push_back(pairs_of(effects, set));
  }
  Json::Array items;
  for (const Pair& pair : *std::ranges::min_element(candidates, {}, distance_of)) {
    items.push_back(item_of(pair, origins));
  }
  return items;
}

std::string describe(const Json::Array& comparison) {
  const std::string indent(11, ' ');
  std::string text;
  for (const Json& item : comparison) {
    const auto field = [&](const char* key) { return devcontainer::text_at(item, key); };
    const std::string change = field("change");
    text += ("  " + change + indent).substr(0, indent.size()) + field("key") + "=" + field("value");
    text += field("from").empty() ? "\n" : "  (from " + field("from") + ")\n";
    if (change == "changed" && field("before") != field("value")) {
      text += indent + "was: " + field("before") + "\n";
    }
    if (change == "added" || change == "changed") text += indent + field("permits") + "\n";
    for (const Json& line : devcontainer::items_at(item, "diff")) {
      text += indent + "| " + line.as_string() + "\n";
    }
  }
  return text;
}

}  // namespace odh::review

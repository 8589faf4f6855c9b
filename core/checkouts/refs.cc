#include "checkouts/refs.h"

#include <algorithm>

#include "base/text.h"

namespace odh::checkouts {
namespace {

bool is_hex(std::string_view text) {
  // Without branches, which would go the wrong way for every other digit.
  unsigned others = 0;
  for (const unsigned char c : text) others |= unsigned{c - 48U > 9U} & unsigned{c - 97U > 5U};
  return others == 0;
}

bool has_below(const Refs& refs, const std::string& folder) {
  const auto next = refs.lower_bound(folder);
  return next != refs.end() && next->first.starts_with(folder);
}

}  // namespace

std::string value_of(const Refs& refs, std::string_view name) {
  const auto found = refs.find(name);
  return found == refs.end() ? "" : found->second;
}

void assign(Refs& refs, const std::string& name, const std::string& value) {
  if (value.empty()) {
    refs.erase(name);
  } else {
    refs[name] = value;
  }
}

bool is_object_id(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) && is_hex(text);
}

bool is_ref_name(std::string_view name) {
  constexpr std::size_t kLongest = 1024;
  char last = '/';
  for (const char c : name) {
    const bool special = static_cast<unsigned char>(c) <= ' ' || c == '\x7f' || c == '~' ||
                         c == '^' || c == ':' || c == '?' || c == '*' || c == '[' || c == '\\';
    if (special || (last == '/' && (c == '/' || c == '.')) || (last == '.' && c == '.') ||
        (last == '@' && c == '{')) {
      return false;
    }
    last = c;
  }
  return name.starts_with("refs/") && name.size() <= kLongest && last != '/' && last != '.' &&
         !name.ends_with(".lock") && name.find(".lock/") == std::string_view::npos;
}

bool is_lent(std::string_view name) {
  return name.starts_with(kBranches) || name.starts_with(kTags) || name.starts_with(kRemotes);
}

std::string short_name(std::string_view name) {
  for (const std::string_view folder : {kBranches, kTags, kRemotes, std::string_view("refs/")}) {
    if (name.starts_with(folder)) return std::string(name.substr(folder.size()));
  }
  return std::string(name);
}

bool collides(std::string_view name, const Refs& refs) {
  for (auto at = name.find('/'); at != std::string_view::npos; at = name.find('/', at + 1)) {
    if (refs.contains(name.substr(0, at))) return true;
  }
  return has_below(refs, std::string(name) + "/");
}

bool is_misleading(std::string_view name, const Refs& refs) {
  const std::string word = short_name(name), first = word.substr(0, word.find('/'));
  if (word.starts_with('-') || word == "@" || word == "HEAD" || word.ends_with("_HEAD") ||
      is_object_id(word) || contains({"refs", "heads", "tags", "remotes"}, first) ||
      has_below(refs, std::string(kRemotes) + first + "/")) {
    return true;
  }
  return refs.contains(std::string(name.starts_with(kTags) ? kBranches : kTags) + word);
}

Refs parse_refs(std::string_view text) {
  Refs refs;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::size_t space = line.find(' ');
    if (space == std::string_view::npos) continue;
    const std::string_view id = line.substr(0, space), name = line.substr(space + 1);
    if (is_object_id(id) && is_ref_name(name)) refs.emplace_hint(refs.end(), name, id);
  }
  return refs;
}

std::string format_refs(const Refs& refs) {
  std::string text = "# pack-refs with: sorted \n";
  for (const auto& [name, id] : refs) text.append(id).append(1, ' ').append(name).append(1, '\n');
  return text;
}

}  // namespace odh::checkouts

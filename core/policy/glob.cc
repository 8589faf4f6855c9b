#include "policy/glob.h"

#include <optional>
#include <utility>

namespace odh::policy {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool in_class(std::string_view name, unsigned char c) {
  // Each class as pairs of a first and a last character.
  constexpr std::pair<std::string_view, std::string_view> kClasses[] = {
      {"alnum", "09AZaz"},   {"alpha", "AZaz"},
      {"blank", "  \t\t"},   {"cntrl", "\x01\x1f\x7f\x7f"},
      {"digit", "09"},       {"graph", "!~"},
      {"lower", "az"},       {"print", " ~"},
      {"punct", "!/:@[`{~"}, {"space", "\t\r  "},
      {"upper", "AZ"},       {"xdigit", "09AFaf"}};
  for (const auto& [known, ranges] : kClasses) {
    for (std::size_t at = 0; known == name && at < ranges.size(); at += 2) {
      if (c >= ranges[at] && c <= ranges[at + 1]) return true;
    }
  }
  return false;
}

/// Takes one character, which may be escaped, off a pattern that is not empty.
unsigned char take(std::string_view& pattern) {
  if (pattern.size() > 1 && pattern.front() == '\\') pattern.remove_prefix(1);
  const unsigned char c = pattern.front();
  pattern.remove_prefix(1);
  return c;
}

/// Takes a set off the pattern, and says whether `c` is in it. Nothing if it is not closed.
std::optional<bool> take_set(std::string_view& pattern, unsigned char c) {
  std::string_view rest = pattern.substr(1);
  const bool negated = rest.starts_with('!') || rest.starts_with('^');
  if (negated) rest.remove_prefix(1);
  bool found = false;
  for (bool first = true; !rest.empty(); first = false) {
    if (rest.front() == ']' && !first) {
      pattern = rest.substr(1);
      return found != negated;
    }
    const std::size_t end =
        rest.starts_with("[:") ? rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 2) : kNowhere;
    if (end != kNowhere && rest.substr(end).starts_with(":]")) {
      found = found || in_class(rest.substr(2, end - 2), c);
      rest.remove_prefix(end + 2);
      continue;
    }
    const unsigned char low = take(rest);
    const bool is_range = rest.size() > 1 && rest[0] == '-' && rest[1] != ']';
    if (is_range) rest.remove_prefix(1);
    const unsigned char high = is_range ? take(rest) : low;
    found = found || (c >= low && c <= high);
  }
  return std::nullopt;
}

/// Takes what stands for one character off the pattern, and says whether `c` is such a one.
bool take_one(std::string_view& pattern, unsigned char c) {
  if (pattern.starts_with('[')) {
    if (const auto found = take_set(pattern, c)) return *found;
  }
  const bool any = pattern.starts_with('?');
  return take(pattern) == c || any;
}

}  // namespace

bool glob_matches(std::string_view pattern, std::string_view name) {
  // Only the latest star is ever retried.
  std::string_view after_star;
  std::size_t at = 0, retry = kNowhere;
  while (at < name.size()) {
    if (pattern.starts_with('*')) {
      after_star = pattern = pattern.substr(1);
      retry = at;
    } else if (!pattern.empty() && take_one(pattern, name[at])) {
      ++at;
    } else if (retry != kNowhere) {
      pattern = after_star;
      at = ++retry;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == kNowhere;
}

}  // namespace odh::policy

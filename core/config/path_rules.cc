// The rules for paths, patterns and programs.
#include <algorithm>
#include <filesystem>
#include <optional>

#include "base/path.h"
#include "base/spelling.h"
#include "config/rules.h"

namespace odh::config::rules {
namespace {

constexpr std::size_t kNowhere = std::string::npos;

bool has_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != kNowhere;
}

/// The positions of the braces of the first innermost "{a,b}".
std::optional<std::pair<std::size_t, std::size_t>> find_alternatives(std::string_view text) {
  std::size_t open = kNowhere;
  bool comma = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '{') {
      open = at;
      comma = false;
    } else if (text[at] == ',') {
      comma = true;
    } else if (text[at] == '}') {
      if (open != kNowhere && comma) return std::pair(open, at);
      open = kNowhere;
    }
  }
  return std::nullopt;
}

Strings expand_alternatives(const std::string& pattern) {
  constexpr std::size_t kMost = 64;
  Strings patterns = {pattern};
  for (std::size_t at = 0; at < patterns.size();) {
    const std::string text = patterns[at];
    const auto braces = find_alternatives(text);
    if (!braces) {
      ++at;
      continue;
    }
    const auto [open, close] = *braces;
    auto place = patterns.erase(patterns.begin() + at);
    for (std::size_t start = open + 1; start <= close;) {
      const std::size_t end = std::min(text.find(',', start), close);
      const std::string choice = text.substr(start, end - start);
      place = patterns.insert(place, text.substr(0, open) + choice + text.substr(close + 1)) + 1;
      start = end + 1;
      if (patterns.size() > kMost) throw Error("it has more than 64 alternatives. Split it up.");
    }
  }
  return patterns;
}

/// Absolute, or relative to a folder that the caller knows.
std::string plain_path(std::string_view written, const Source& source) {
  const System system = source.system;
  const std::string text = with_slashes(written, system);
  if (text.empty()) throw Error("it names no path. Remove it.");
  for (const char* joint : {" ~/", ",~/", " /", ",/"}) {
    if (text.find(joint) != kNowhere) throw Error("it looks like two paths. Make each an item.");
  }
  if (text.starts_with('$') || text.find("${") != kNowhere ||
      (system == System::windows && text.starts_with('%'))) {
    throw Error("variables are not expanded. Write ~ for the home folder, or the whole path.");
  }
  if (is_ambiguous(text, system)) {
    throw Error(
        "it is unclear which file that is. Write its ordinary path, in which no name ends in a dot "
        "or a space.");
  }
  if (system == System::windows && text.find(':', 2) != kNowhere) {
    throw Error("a colon can only follow the drive. Name one whole file or folder in each item.");
  }
  if (text == "~" || text.starts_with("~/")) {
    return absolute_path("." + text.substr(1), source.home, system);
  }
  if (text.starts_with('~')) throw Error("only ~/ is expanded. Write the whole path.");
  if (!root_of(text, system).empty()) return absolute_path(text, source.home, system);
  std::string path = std::filesystem::path(text).lexically_normal().generic_string();
  if (path.ends_with('/')) path.pop_back();
  return path.starts_with('!') ? "./" + path : path;
}

bool is_glob(std::string_view written, const Source& source) {
  const std::string text =
      with_slashes(written.substr(written.starts_with('!') ? 1 : 0), source.system);
  return has_any(text, "*?") || find_alternatives(text);
}

void check_pattern(std::string_view pattern, System system) {
  const auto names = split(pattern, '/');
  if (names.empty()) throw Error("it matches nothing. Remove it.");
  if (pattern.starts_with("~/") || (system == System::windows && is_absolute(pattern, system)) ||
      std::ranges::count(names, "..") > 0) {
    throw Error("patterns match inside the workspace. For a path outside, use sandbox.deny_read.");
  }
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '\\') {
      if (++at < pattern.size()) {
        if (system != System::windows || has_any(pattern.substr(at, 1), "[]{}!#, ")) continue;
        throw Error("a backslash in a pattern is an escape, as in git. Separate folders with /.");
      }
      throw Error("it ends in a backslash. Remove that, and separate folders with /.");
    }
    if (pattern.substr(at, 2) == " *" || pattern.substr(at, 2) == ",*") {
      throw Error(
          "it looks like two patterns. Make each an item, or write \\ before the separator.");
    }
    if (pattern[at] == '[') at = pattern.find(']', at + 2);
    if (at == kNowhere) {
      throw Error("a [ is not closed. Close it, or write \\[ for the character itself.");
    }
  }
}

}  // namespace

Strings sandbox_path(const std::string& text, const Source& source) {
  if (is_glob(text, source)) {
    throw Error(
        "this list takes plain paths, and a folder covers all that is in it. For a glob, use "
        "sandbox.deny_workspace_patterns.");
  }
  if (text.starts_with('!')) return {"!" + plain_path(text.substr(1), source)};
  return {plain_path(text, source)};
}

Strings host_path(const std::string& text, const Source& source) {
  if (is_glob(text, source)) throw Error("globs are not expanded. Name each folder.");
  return {absolute_path(plain_path(text, source), parent_of(source.file, source.system),
                        source.system)};
}

Strings workspace_pattern(const std::string& text, const Source& source) {
  Strings patterns = expand_alternatives(text);
  for (std::string& pattern : patterns) {
    const std::size_t start = pattern.starts_with('!') ? 1 : 0;
    if (pattern.compare(start, 2, "./") == 0) pattern.erase(start, 1);
    check_pattern(std::string_view(pattern).substr(start), source.system);
  }
  return patterns;
}

Strings binary(const std::string& text, const Source& source) {
  if (is_glob(text, source) || text.starts_with('!')) {
    throw Error("patterns do not work here. Name each program.");
  }
  const std::string path = with_slashes(text, source.system);
  if (!root_of(path, source.system).empty() || path.starts_with("~/"))
    return {plain_path(text, source)};
  if (has_any(path, "/ ,$~") || text == "." || text == "..") {
    throw Error("write one program per entry, with no arguments: its name or its absolute path.");
  }
  return {text};
}

}  // namespace odh::config::rules

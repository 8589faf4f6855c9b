// An ignore pattern on the first line, and a path on the second.
#include "base/path.h"
#include "base/spelling.h"
#include "policy/glob.h"
#include "policy/pattern.h"
#include "target.h"

namespace odh::fuzz {
namespace {

using policy::Pattern;

void check_spelling(const std::string& text, System system) {
  const std::string key = folded(text, system);
  expect(folded(key, system) == key || valid_utf8(text) != text, "folding twice changes nothing");
  program_key(text, system);
  const std::string base = system == System::windows ? "C:/w" : "/w";
  const std::string path = absolute_path(text, base, system);
  expect(is_absolute(path, system), "an absolute path is absolute");
  const bool is_refused = is_ambiguous(text, system) || is_ambiguous(path, system);
  expect(is_refused || absolute_path(path, base, system) == path,
         "normalising twice changes nothing");
  plain_spelling(path, system);
}

void check_pattern(std::string_view input) {
  const std::string text = take_line(input), path = take_line(input);
  const auto names = split(path, '/');
  const bool matches = Pattern(text, System::gnu_linux).matches(names, true);
  expect(matches || !Pattern(text, System::gnu_linux).matches(names, false),
         "what hides a file hides a folder of that name");
  for (const System system : {System::gnu_linux, System::macos, System::windows}) {
    expect(!matches || Pattern(text, system).matches(names, true), "folding only adds matches");
    check_spelling(path, system);
  }

  std::string escaped;
  for (const char letter : path) escaped += {'\\', letter};
  expect(policy::glob_matches(escaped, path), "an escaped name matches itself");

  if (names.size() < 2) return;
  const policy::Names all(names);
  bool below = false;
  for (const std::string& moved : policy::patterns_below(text, all.first(1))) {
    below |= Pattern(moved, System::gnu_linux).matches(all.subspan(1), true);
  }
  expect(below == matches, "a pattern means the same from a folder below");
}

const Format kFormats[] = {
    {"git", 'p', check_pattern},
};

}  // namespace
}  // namespace odh::fuzz

#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/error.h"
#include "base/text.h"

namespace odh::fuzz {

/// Any exception that leaves it is a finding.
using Check = void (*)(std::string_view input);

/// By the target's name, and then by an input's first byte.
inline std::map<std::string, std::map<char, Check>> targets;

/// Gives a check the inputs of a target that start with `letter`, less that letter.
struct Format {
  Format(const char* target, char letter, Check check) { targets[target][letter] = check; }
};

/// False if the target has no format for the input.
inline bool run(const std::string& target, std::string_view input) {
  const auto& formats = targets.at(target);
  if (input.empty() || !formats.contains(input[0])) return false;
  formats.at(input[0])(input.substr(1));
  return true;
}

/// What it throws is no Error, so `unless` lets it through.
inline void expect(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("it is not true that ") + promise);
}

/// The result, or nothing if the input is refused in the declared way.
template <class Refusal = Error, class Parse>
auto unless(Parse parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

/// Takes the first line off an input that has several parts.
inline std::string take_line(std::string_view& input) {
  const std::string line(input.substr(0, input.find('\n')));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

inline Strings lines_of(std::string_view input) {
  const auto lines = split(input, '\n');
  return {lines.begin(), lines.end()};
}

}  // namespace odh::fuzz

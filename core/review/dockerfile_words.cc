#include "review/dockerfile_words.h"

#include "compose/scope.h"

namespace odh::review {

std::string directive(std::string_view line, std::string_view name) {
  line = trim(line);
  if (!line.starts_with('#') && !line.starts_with("//")) return "";
  line.remove_prefix(line.starts_with('#') ? 1 : 2);
  const std::size_t equals = line.find('=');
  if (equals == line.npos || to_lower(trim(line.substr(0, equals))) != name) return "";
  return std::string(trim(line.substr(equals + 1)));
}

Strings instructions_in(const std::string& text, char escape) {
  Strings instructions(1);
  for (std::string_view line : split(text, '\n')) {
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    const bool goes_on = line.ends_with(escape);
    instructions.back() += line.substr(0, line.size() - goes_on);
    // Builders disagree on whether a doubled one continues the line.
    if (goes_on && line.ends_with(std::string(2, escape))) instructions.back() += '\n';
    if (!goes_on) instructions.emplace_back();
  }
  Strings readings;
  for (const std::string& instruction : instructions) {
    readings.push_back(compose::replace_all(instruction, "\n", ""));
    if (readings.back() == instruction) continue;
    for (const std::string_view part : split(instruction, '\n')) readings.emplace_back(part);
  }
  return readings;
}

Strings words_of(const std::string& instruction) {
  std::string plain;
  bool is_list = false;
  for (const char c : instruction) {
    is_list = is_list || (c == '[' && plain.ends_with(' '));
    const bool separates =
        c <= ' ' || (c & 0x80) || (is_list && (c == '[' || c == ']' || c == ','));
    if (c != '"' && c != '\'') plain += separates ? ' ' : c;
  }
  const auto words = split(plain, ' ');
  return {words.begin(), words.end()};
}

bool is_last(std::string_view word, std::string_view instruction) {
  const std::string_view text = trim(instruction);
  const std::size_t at = text.rfind(word);
  return at != text.npos && contains({"", "\"", "\"]", "\" ]"}, text.substr(at + word.size()));
}

}  // namespace odh::review

#include "compose/dotenv.h"

#include <algorithm>

#include "base/error.h"

namespace odh::compose {
namespace {

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(line.size());
  return line;
}

void skip(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

/// What a backslash and `next` stand for between double quotes, before variables are replaced.
std::string escape_of(char next) {
  constexpr std::string_view kLetters = "abfnrtv\\", kMeanings = "\a\b\f\n\r\t\v\\";
  if (const std::size_t at = kLetters.find(next); at != kLetters.npos) return {kMeanings[at]};
  return next == '$' ? "$$" : std::string{'\\', next};
}

Text take_value(std::string_view& text, const Scope& scope) {
  skip(text, " \t");
  if (!text.starts_with('"') && !text.starts_with('\'')) {
    const std::string_view line = take_line(text);
    return scope.expand(trim(line.substr(0, line.find(" #"))));
  }
  const char quote = text[0];
  std::string value;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == quote) {
      text.remove_prefix(at + 1);
      return quote == '"' ? scope.expand(value) : Text::plain(value);
    }
    if (text[at] != '\\' || at + 1 == text.size()) {
      value += text[at];
    } else if (text[++at] == quote) {
      value += quote;
    } else {
      value += quote == '"' ? escape_of(text[at]) : std::string{'\\', text[at]};
    }
  }
  throw UsageError("a quote is not closed. Close it.");
}

std::string take_name(std::string_view& text, bool raw) {
  if (!raw && (text.starts_with("export ") || text.starts_with("export\t"))) text.remove_prefix(7);
  const std::string_view written = text.substr(0, text.find_first_of(raw ? "=\n" : "=:\n"));
  text.remove_prefix(written.size());
  const std::string name(trim(written));
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) || c > 0x7f || std::string_view("_.-[]").find(c) != std::string::npos;
  };
  if (name.empty() || !std::ranges::all_of(name, is_allowed)) {
    throw UsageError("this is not a variable. Write NAME=VALUE, or start a comment with #.");
  }
  return name;
}

}  // namespace

std::map<std::string, std::string> read_dotenv(std::string_view text, bool raw, Scope& scope) {
  std::map<std::string, std::string> variables;
  for (std::string_view rest = text; skip(rest, " \t\r\n"), !rest.empty();) {
    const std::string_view done = text.substr(0, text.size() - rest.size());
    if (rest.starts_with('#')) {
      take_line(rest);
      continue;
    }
    try {
      const std::string name = take_name(rest, raw);
      std::optional<Text> value;
      if (rest.empty() || rest.starts_with('\n')) {
        value = scope.find(Text::plain(name));
      } else {
        rest.remove_prefix(1);
        value = raw ? Text::plain(std::string(take_line(rest))) : take_value(rest, scope);
      }
      if (!value) continue;
      variables[name] = value->real;
      scope.define(name, *value);
    } catch (const UsageError& error) {
      const auto line = std::ranges::count(done, '\n') + 1;
      throw UsageError("line " + std::to_string(line) + ": " + error.what());
    }
  }
  return variables;
}

std::string to_dotenv(const std::map<std::string, std::string>& variables) {
  std::string text;
  for (const auto& [name, value] : variables) {
    const std::string inner = replace_all(replace_all(escaped(value), "\\", "\\\\"), "\"", "\\\"");
    text += name + "=\"" + replace_all(replace_all(inner, "\n", "\\n"), "\r", "\\r") + "\"\n";
  }
  return text;
}

}  // namespace odh::compose

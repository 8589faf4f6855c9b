#include "devcontainer/dockerfile_text.h"

#include <algorithm>

#include "devcontainer/names.h"

namespace odh::devcontainer {
namespace {

/// No image's name is near this long. It bounds recursion, and values that double on each line.
constexpr std::size_t kLongestWord = 2048;

Strings words_of(std::string_view text) {
  Strings words(1);
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (!quote && (next == ' ' || next == '\t')) {
      if (!words.back().empty()) words.emplace_back();
      continue;
    }
    words.back() += next;
    if (next == '\\' && quote != '\'' && at + 1 < text.size()) {
      words.back() += text[++at];
    } else if (next == quote || (!quote && (next == '"' || next == '\''))) {
      quote = quote ? 0 : next;
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}
  bool ended() const { return rest_.empty(); }
  int number() const { return number_; }

  std::string_view next() {
    std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    ++number_;
    return line.substr(0, line.find_last_not_of(" \t\r") + 1);
  }

 private:
  std::string_view rest_;
  int number_ = 0;
};

char escape_character(Lines lines) {
  while (!lines.ended()) {
    std::string directive = to_lower(lines.next());
    std::erase_if(directive, [](char next) { return next == ' ' || next == '\t'; });
    if (directive == "#escape=`") return '`';
    if (!directive.starts_with('#') || directive.find('=') == std::string::npos) break;
  }
  return '\\';
}

void skip_here_documents(const Instruction& instruction, Lines& lines) {
  if (!contains({"run", "copy", "add", "onbuild"}, instruction.name)) return;
  for (std::string_view word : instruction.words) {
    word.remove_prefix(std::min(word.find_first_not_of("0123456789"), word.size()));
    if (!word.starts_with("<<") || word.find('<', 2) != word.npos) continue;
    const bool indented = word.starts_with("<<-");
    std::string last(word.substr(indented ? 3 : 2));
    std::erase_if(last, [](char next) { return next == '"' || next == '\'' || next == '\\'; });
    while (!last.empty() && !lines.ended()) {
      const std::string_view line = lines.next();
      if ((indented ? trim(line) : line) == last) break;
    }
  }
}

class Expansion {
 public:
  Expansion(std::string_view word, const std::map<std::string, std::string>& variables)
      : rest_(word.substr(0, kLongestWord)), variables_(variables) {}

  std::string until(char end) {
    std::string result;
    while (!rest_.empty()) {
      const char next = take(1)[0];
      if (next == end) break;
      if (end != '\'' && next == '$') {
        result += variable();
      } else if (end != '\'' && next == '\\') {
        result += take(1);
      } else if (end != '\'' && end != '"' && (next == '"' || next == '\'')) {
        result += until(next);
      } else {
        result += next;
      }
    }
    return result.substr(0, kLongestWord);
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  bool skip(char next) { return rest_.starts_with(next) && !take(1).empty(); }

  std::string variable() {
    const bool braced = skip('{');
    std::string name;
    while (is_made_of(rest_.substr(0, 1), "_")) name += take(1);
    const auto found = variables_.find(name);
    std::string value = found == variables_.end() ? "" : found->second;
    if (!braced || skip('}')) return value;
    const bool is_set = skip(':') ? !value.empty() : found != variables_.end();
    const std::string_view form = take(1);
    std::string other = until('}');
    if (form == "-") return is_set ? value : other;
    if (form == "+") return is_set ? other : "";
    if (form == "?") return value;
    return "${" + name + "}";
  }

  std::string_view rest_;
  const std::map<std::string, std::string>& variables_;
};

}  // namespace

std::vector<Instruction> instructions_of(std::string_view dockerfile) {
  if (dockerfile.starts_with("\xEF\xBB\xBF")) dockerfile.remove_prefix(3);
  Lines lines(dockerfile);
  const char escape = escape_character(lines);
  std::vector<Instruction> instructions;
  while (!lines.ended()) {
    std::string text;
    int first = 0;
    for (bool continues = true; continues && !lines.ended();) {
      const std::string_view line = lines.next();
      if (line.empty() || trim(line).starts_with('#')) continue;
      if (first == 0) first = lines.number();
      continues = line.ends_with(escape);
      text += line.substr(0, line.size() - continues);
    }
    const Strings words = words_of(text);
    if (words.empty()) continue;
    instructions.push_back({to_lower(words[0]), {words.begin() + 1, words.end()}, first});
    skip_here_documents(instructions.back(), lines);
  }
  return instructions;
}

std::string expanded(std::string_view word, const std::map<std::string, std::string>& variables) {
  return Expansion(word, variables).until('\0');
}

}  // namespace odh::devcontainer

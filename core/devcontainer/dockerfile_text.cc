#include "devcontainer/dockerfile_text.h"

#include <algorithm>
#include <set>

namespace odh::devcontainer {
namespace {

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

std::string_view without_end(std::string_view text, std::string_view characters) {
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  }
  bool ended() const { return rest_.empty(); }
  int number() const { return number_; }

  std::string_view next() {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    ++number_;
    return without_end(line, "\r");
  }

 private:
  std::string_view rest_;
  int number_ = 0;
};

void skip_here_document(const Marker& marker, Lines& lines) {
  while (!lines.ended()) {
    std::string_view line = lines.next();
    while (marker.indented && line.starts_with('\t')) line.remove_prefix(1);
    if (line == marker.text) return;
  }
}

}  // namespace

std::string directive(std::string_view line, std::string_view name) {
  line = trim(line);
  if (!line.starts_with('#') && !line.starts_with("//")) return "";
  line.remove_prefix(line.starts_with('#') ? 1 : 2);
  const std::size_t equals = line.find('=');
  if (equals == line.npos || to_lower(trim(line.substr(0, equals))) != name) return "";
  return std::string(trim(line.substr(equals + 1)));
}

Dialect usual_dialect(std::string_view dockerfile) {
  for (Lines lines(dockerfile); !lines.ended();) {
    const std::string_view line = trim(lines.next());
    if (!line.starts_with('#') || line.find('=') == line.npos) break;
    if (directive(line, "escape") == "`") return {.escape = '`'};
  }
  return {};
}

std::vector<Dialect> possible_dialects(std::string_view dockerfile) {
  std::string escapes = "\\";
  for (Lines lines(dockerfile); !lines.ended();) {
    if (directive(lines.next(), "escape") == "`") escapes = "\\`";
  }
  std::vector<Dialect> dialects;
  for (const char escape : escapes) {
    for (const bool documents : {true, false}) {
      for (const bool doubled : {true, false}) dialects.push_back({escape, documents, doubled});
    }
  }
  return dialects;
}

std::vector<Marker> markers_of(const Instruction& instruction) {
  std::vector<Marker> markers;
  if (!contains({"run", "copy", "add", "onbuild"}, instruction.name)) return markers;
  const Strings& words = instruction.words;
  for (std::size_t at = 0; at < words.size(); ++at) {
    std::string_view word = words[at];
    word.remove_prefix(std::min(word.find_first_not_of("0123456789"), word.size()));
    if (!word.starts_with("<<") || word.find('<', 2) != word.npos) continue;
    const bool indented = word.starts_with("<<-");
    std::string text(word.substr(indented ? 3 : 2));
    if (text.empty() && at + 1 < words.size()) text = words[at + 1];
    if (text.empty()) continue;
    if (text.starts_with('\\')) text.erase(0, 1);
    std::erase_if(text, [](char next) { return next == '"' || next == '\''; });
    markers.push_back({text, indented});
  }
  return markers;
}

std::vector<Instruction> instructions_of(std::string_view dockerfile, const Dialect& dialect) {
  const std::string doubled(2, dialect.escape);
  std::set<std::string_view> all_lines;
  for (Lines lines(dockerfile); !lines.ended();) all_lines.insert(trim(lines.next()));
  std::vector<Instruction> instructions;
  for (Lines lines(dockerfile); !lines.ended();) {
    std::string text;
    int first = 0;
    for (bool continues = true; continues && !lines.ended();) {
      const std::string_view line = without_end(lines.next(), " \t");
      if (line.empty() || trim(line).starts_with('#')) continue;
      if (first == 0) first = lines.number();
      continues = line.ends_with(dialect.escape) &&
                  (dialect.doubled_escape_continues || !line.ends_with(doubled));
      text += line.substr(0, line.size() - continues);
    }
    const Strings words = words_of(text);
    if (words.empty()) continue;
    instructions.push_back({to_lower(words[0]), {words.begin() + 1, words.end()}, first});
    if (!dialect.has_here_documents) continue;
    for (const Marker& marker : markers_of(instructions.back())) {
      // Without such a line it is something else, as in $((1 << 3)).
      if (all_lines.contains(marker.text)) skip_here_document(marker, lines);
    }
  }
  return instructions;
}

}  // namespace odh::devcontainer

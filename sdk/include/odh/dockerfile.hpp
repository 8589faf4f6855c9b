// The syntax of a Dockerfile. odh reviews one with this reader, so a runtime that changes one with
// it sees the instructions that were approved.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace odh::sdk::dockerfile {

/// The points on which builders disagree.
struct Dialect {
  char escape = '\\';
  bool has_here_documents = true;
  bool doubled_escape_continues = true;
};

struct Instruction {
  std::string name;                ///< In lower case.
  std::vector<std::string> words;  ///< With their quotes and variables.
  int line = 0;
};

struct Marker {
  std::string text;       ///< Without its quotes.
  bool indented = false;  ///< Tabs may come before it.
};

namespace detail {

inline std::string_view without_end(std::string_view text, std::string_view characters) {
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

inline std::string_view without_start(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

inline std::string_view trim(std::string_view text) {
  return without_start(without_end(text, " \t\r\n"), " \t\r\n");
}

inline std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c;
  return lower;
}

inline std::vector<std::string> words_of(std::string_view text, char escape) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (!quote && (next == ' ' || next == '\t')) {
      if (!words.back().empty()) words.emplace_back();
      continue;
    }
    words.back() += next;
    if (next == escape && quote != '\'' && at + 1 < text.size()) {
      words.back() += text[++at];
    } else if (next == quote || (!quote && (next == '"' || next == '\''))) {
      quote = quote ? 0 : next;
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

}  // namespace detail

/// Gives each line without its end, and the first without a byte order mark.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  }
  bool ended() const { return rest_.empty(); }
  /// How many have been read.
  int number() const { return number_; }

  std::string_view next() { return detail::without_end(next_as_written(), "\r"); }
  /// It keeps a carriage return.
  std::string_view next_as_written() {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    ++number_;
    return line;
  }

 private:
  std::string_view rest_;
  int number_ = 0;
};

/// The value of a line such as "# syntax=VALUE"; "" if it is not that directive.
inline std::string directive(std::string_view line, std::string_view name) {
  line = detail::trim(line);
  if (!line.starts_with('#') && !line.starts_with("//")) return "";
  line.remove_prefix(line.starts_with('#') ? 1 : 2);
  const std::size_t equals = line.find('=');
  if (equals == line.npos || detail::to_lower(detail::trim(line.substr(0, equals))) != name)
    return "";
  return std::string(detail::trim(line.substr(equals + 1)));
}

/// The parser directives, which hold only as long as nothing comes before them.
struct Head {
  int lines = 0;
  Dialect dialect;
};

inline Head head_of(std::string_view dockerfile) {
  Head head;
  for (Lines lines(dockerfile); !lines.ended(); ++head.lines) {
    const std::string_view line = detail::trim(lines.next());
    const auto is = [&](std::string_view name) { return !directive(line, name).empty(); };
    if (!line.starts_with('#') || !(is("syntax") || is("escape") || is("check"))) break;
    if (directive(line, "escape") == "`") head.dialect.escape = '`';
  }
  return head;
}

/// The lines that end an instruction's here-documents.
inline std::vector<Marker> markers_of(const Instruction& instruction) {
  std::vector<Marker> markers;
  const auto& [name, words, line] = instruction;
  if (name != "run" && name != "copy" && name != "add" && name != "onbuild") return markers;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = detail::without_start(words[at], "0123456789");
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

/// Gives each instruction with its continued lines joined, and without comments and the bodies of
/// here-documents. It borrows the text.
class Reader {
 public:
  Reader(std::string_view dockerfile, Dialect dialect) : dialect_(dialect), lines_(dockerfile) {
    for (Lines lines(dockerfile); !lines.ended();) all_lines_.insert(detail::trim(lines.next()));
  }
  /// The last line of the instruction that was read last.
  int line() const { return lines_.number(); }

  std::optional<Instruction> next() {
    while (!lines_.ended()) {
      int first = 0;
      const std::string text = join_lines(first);
      std::vector<std::string> words = detail::words_of(text, '\\');
      if (words.empty()) continue;
      const std::string name = detail::to_lower(words[0]);
      // What a shell reads has its backslashes whatever the dialect.
      if (name == "arg") words = detail::words_of(text, dialect_.escape);
      Instruction instruction{name, {words.begin() + 1, words.end()}, first};
      if (!dialect_.has_here_documents) return instruction;
      for (const Marker& marker : markers_of(instruction)) skip_here_document(marker);
      return instruction;
    }
    return std::nullopt;
  }

 private:
  std::string join_lines(int& first) {
    const std::string doubled(2, dialect_.escape);
    std::string text;
    for (bool continues = true; continues && !lines_.ended();) {
      const std::string_view line = detail::without_end(lines_.next(), " \t");
      if (line.empty() || detail::trim(line).starts_with('#')) continue;
      if (first == 0) first = lines_.number();
      continues = line.ends_with(dialect_.escape) &&
                  (dialect_.doubled_escape_continues || !line.ends_with(doubled));
      text += line.substr(0, line.size() - continues);
    }
    return text;
  }

  void skip_here_document(const Marker& marker) {
    // Without such a line it is something else, as in $((1 << 3)).
    if (!all_lines_.contains(marker.text)) return;
    while (!lines_.ended()) {
      if (detail::without_start(lines_.next(), marker.indented ? "\t" : "") == marker.text) return;
    }
  }

  Dialect dialect_;
  Lines lines_;
  std::set<std::string_view> all_lines_;
};

}  // namespace odh::sdk::dockerfile

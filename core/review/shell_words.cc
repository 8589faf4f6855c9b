#include "review/shell_words.h"

#include <algorithm>
#include <utility>

namespace odh::review {
namespace {

constexpr std::size_t kLongestSubstitution = 1024;
constexpr std::string_view kNameLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

void add_word(SimpleCommand& command, const std::string& word, char redirection) {
  const std::size_t name_end = word.find_first_not_of(kNameLetters);
  const bool is_assignment = name_end != word.npos && name_end > 0 && word[name_end] == '=';
  if (redirection == '>') {
    command.outputs.push_back(word);
  } else if (redirection == '<') {
    command.inputs.push_back(word);
  } else if (command.words.empty() && is_assignment) {
    command.assignments.push_back(word);
  } else if (!command.words.empty() ||
             !contains({"if", "then", "else", "elif", "do", "while", "until", "!", "{", "time",
                        "exec", "command", "nohup", "local", "readonly"},
                       word)) {
    command.words.push_back(word);
  }
}

/// The length of the $NAME, ${...} or $(...) that `text` starts with.
std::size_t variable_length(std::string_view text) {
  if (!text.starts_with("${") && !text.starts_with("$(")) {
    return std::min(text.find_first_not_of(kNameLetters, 1), text.size());
  }
  int open = 0;
  for (std::size_t at = 1; at < text.size(); ++at) {
    open += (text[at] == '(' || text[at] == '{') - (text[at] == ')' || text[at] == '}');
    if (open == 0) return at + 1;
  }
  return text.size();
}

/// The length of the $(...) that `text` starts with, if that is short and on one line; else 0.
std::size_t substitution_length(std::string_view text) {
  if (!text.starts_with("$(")) return 0;
  text = text.substr(0, kLongestSubstitution);
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::string_view found = line.substr(0, variable_length(line));
  return std::ranges::count(found, '(') == std::ranges::count(found, ')') ? found.size() : 0;
}

}  // namespace

std::vector<SimpleCommand> commands_in(std::string_view script) {
  std::vector<SimpleCommand> commands(1);
  std::string word;
  char quote = 0, redirection = 0;
  const auto end_word = [&] {
    if (!word.empty()) add_word(commands.back(), word, std::exchange(redirection, 0));
    word.clear();
  };
  for (std::size_t at = 0; at < script.size(); ++at) {
    const char next = script[at];
    if (next == '\\' && quote != '\'' && at + 1 < script.size()) {
      if (script[++at] != '\n') word += script[at];
    } else if (const std::size_t length =
                   quote == '\'' ? 0 : substitution_length(script.substr(at))) {
      word += script.substr(at, length);
      at += length - 1;
    } else if (next == '\n' || (!quote && std::string_view(";&|()`").find(next) != script.npos)) {
      // A quote ends with its line, so that a stray one in a here-document hides nothing after it.
      end_word();
      if (commands.back() != SimpleCommand{}) commands.emplace_back();
      quote = redirection = 0;
    } else if (quote ? next == quote : next == '"' || next == '\'') {
      quote = quote ? '\0' : next;
    } else if (!quote && next == '#' && word.empty()) {
      at = std::min(script.find('\n', at), script.size()) - 1;
    } else if (!quote && (next == '<' || next == '>')) {
      if (word.size() == 1 && std::isdigit(word[0] & 0xff)) word.clear();
      end_word();
      redirection = next;
    } else if (!quote && (next == ' ' || next == '\t' || next == '\r')) {
      end_word();
    } else {
      word += next;
    }
  }
  end_word();
  return commands;
}

Strings substitutions_in(std::string_view word) {
  Strings scripts;
  for (std::size_t at; (at = word.find_first_of("$`")) != word.npos;) {
    word.remove_prefix(at);
    const bool is_quoted = word.starts_with('`');
    if (!is_quoted && !word.starts_with("$(")) {
      word.remove_prefix(1);
      continue;
    }
    const std::size_t end =
        is_quoted ? std::min(word.find('`', 1), word.size() - 1) + 1 : variable_length(word);
    scripts.emplace_back(word.substr(0, end).substr(1));
    word.remove_prefix(end);
  }
  return scripts;
}

std::string with_variable(std::string_view word, const std::string& name,
                          const std::string& value) {
  const std::string braced = "${" + name + "}";
  std::string filled;
  for (std::size_t at; (at = word.find('$')) != word.npos;) {
    filled += word.substr(0, at);
    word.remove_prefix(at);
    const std::size_t length = word.starts_with(braced) ? braced.size()
                               : word.substr(1, word.find_first_not_of(kNameLetters, 1) - 1) == name
                                   ? name.size() + 1
                                   : 0;
    filled += length > 0 ? value : "$";
    word.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return filled += word;
}

Strings patterns_for(const std::string& word) {
  Strings forms{word};
  if (const std::size_t at = word.find('='); at != word.npos) forms.push_back(word.substr(at + 1));
  if (word.starts_with('@')) forms.push_back(word.substr(1));  // As in a Makefile.
  if (const std::size_t at = word.find(":-"); at != word.npos) {
    forms.push_back(word.substr(at + 2, word.find('}', at) - at - 2));
  }
  Strings patterns;
  for (std::string_view rest : forms) {
    std::string form;
    for (std::size_t at; (at = rest.find('$')) != rest.npos;) {
      form += rest.substr(0, at);
      rest.remove_prefix(at + variable_length(rest.substr(at)));
      form += form.empty() && rest.starts_with('/') ? '.' : '*';
    }
    form += rest;
    if (std::ranges::none_of(form, [](unsigned char c) { return std::isalnum(c) || c > 0x7f; })) {
      continue;
    }
    patterns.push_back(form);
    // What is left of $(dirname $0)/file.
    if (form.starts_with('/')) patterns.push_back("." + form);
  }
  return patterns;
}

}  // namespace odh::review

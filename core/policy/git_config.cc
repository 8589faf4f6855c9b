#include "policy/git_config.h"

#include <cctype>

#include "base/text.h"

namespace odh::policy {
namespace {

bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r';
}
bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) || c == '-';
}

class Parser {
 public:
  Parser(std::string_view text, bool is_users) : rest_(text), is_users_(is_users) {}

  std::optional<GitSettings> parse() {
    while (!rest_.empty()) {
      const char c = rest_.front();
      if (c == '\n' || is_blank(c)) {
        next();
      } else if (c == '#' || c == ';') {
        skip_line();
      } else if (!(c == '[' ? header() : setting())) {
        return std::nullopt;
      }
    }
    return std::move(settings_);
  }

 private:
  /// The next character; CRLF and the end of the text both read as a newline.
  char next() {
    if (rest_.starts_with("\r\n")) rest_.remove_prefix(1);
    if (rest_.empty()) return '\n';
    const char c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }

  void skip_line() {
    while (next() != '\n') {
    }
  }

  bool header() {
    next();
    current_ = {};
    char c = next();
    for (; is_name_character(c) || c == '.'; c = next()) current_.section += c;
    current_.section = to_lower(current_.section);
    const std::size_t dot = current_.section.find('.');
    const bool is_dotted = dot != std::string::npos;
    if (is_dotted) {
      current_.subsection = current_.section.substr(dot + 1);
      current_.section.resize(dot);
    }
    if (!is_blank(c)) return c == ']' && (!is_dotted || has_subsection());
    if (is_dotted) current_.subsection += '.';
    while (is_blank(c)) c = next();
    if (c != '"') return false;
    while ((c = next()) != '"') {
      if (c == '\\') c = next();
      if (c == '\n') return false;
      current_.subsection += c;
    }
    return next() == ']' && has_subsection();
  }

  /// To git an empty one differs from none, so a command could hide a change behind it.
  bool has_subsection() const { return is_users_ || !current_.subsection.empty(); }

  bool setting() {
    GitSetting found = current_;
    char c = next();
    if (found.section.empty() || !std::isalpha(static_cast<unsigned char>(c))) return false;
    for (; is_name_character(c); c = next()) found.name += c;
    found.name = to_lower(found.name);
    while (c == ' ' || c == '\t') c = next();
    if (c == '\n') {
      found.value = "true";
    } else if (c != '=' || !value(found.value)) {
      return false;
    }
    settings_.push_back(std::move(found));
    return true;
  }

  bool value(std::string& out) {
    bool quoted = false;
    std::string blanks;
    for (char c = next(); c != '\n'; c = next()) {
      if (!quoted && (c == '#' || c == ';')) {
        skip_line();
        break;
      }
      if (!quoted && is_blank(c)) {
        if (!out.empty()) blanks += c;
        continue;
      }
      out += blanks;
      blanks.clear();
      if (c == '"') {
        quoted = !quoted;
      } else if (c != '\\') {
        out += c;
      } else if (c = next(); c != '\n') {
        const std::size_t escape = std::string_view("ntb\\\"").find(c);
        if (escape == std::string_view::npos) return false;
        out += "\n\t\b\\\""[escape];
      }
    }
    return !quoted;
  }

  std::string_view rest_;
  bool is_users_;
  GitSetting current_;
  GitSettings settings_;
};

}  // namespace

std::string GitSetting::key() const {
  return section + "." + (subsection.empty() ? "" : subsection + ".") + name;
}

std::optional<GitSettings> parse_git_config(std::string_view text, bool is_users) {
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return Parser(text, is_users).parse();
}

}  // namespace odh::policy

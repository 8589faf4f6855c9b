#include "config/rules.h"

#include <algorithm>
#include <cctype>

#include "config/host_pattern.h"

namespace odh::config::rules {
namespace {

bool is_word(std::string_view text, std::string_view also) {
  return std::ranges::all_of(
      text, [&](char c) { return std::isalnum(c & 0xff) != 0 || also.find(c) != also.npos; });
}

}  // namespace

Strings variable(const std::string& text, const Source&) {
  const std::string_view stem(text.data(), text.size() - (text.ends_with('*') ? 1 : 0));
  if (!is_word(stem, "_.-()")) {
    throw Error("write one variable's name, with no $ or value. A final * matches any ending.");
  }
  return {text};
}

Strings host(const std::string& text, const Source&) {
  return {parse_host_pattern(text).text()};
}

Strings name(const std::string& text, const Source&) {
  if (!is_word(text, "_-.")) throw Error("write one name: letters, digits, _, - and dots.");
  return {to_lower(text)};
}

Strings name_or_all(const std::string& text, const Source& source) {
  return text == "*" ? Strings{text} : name(text, source);
}

Strings proxy(const std::string& text, const Source&) {
  if (text.empty()) return {text};
  const Error malformed("write it as http://host:port or http://user:password@host:port.");
  constexpr std::string_view kScheme = "http://";
  if (!to_lower(text).starts_with(kScheme)) throw Error(malformed);
  std::string_view rest = std::string_view(text).substr(kScheme.size());
  if (rest.ends_with('/')) rest.remove_suffix(1);
  const std::string_view login = rest.substr(0, rest.rfind('@') + 1);
  const HostPattern server = parse_host_pattern(rest.substr(login.size()));
  if (server.port == 0 || server.text().starts_with('*')) throw Error(malformed);
  return {std::string(kScheme) + std::string(login) + server.text()};
}

Strings proxy_bypass(const std::string& text, const Source&) {
  if (!is_word(text, "_-.*:/[]") || text.find("://") != text.npos) {
    throw Error("write one host, domain or address range per entry, as in NO_PROXY.");
  }
  return {to_lower(text)};
}

}  // namespace odh::config::rules

#include "config/masking.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"

namespace odh::config {
namespace {

std::string mask_query(const std::string& text) {
  const std::size_t query = text.find('?', text.find("://"));
  return query == std::string::npos ? text : text.substr(0, query) + "?***";
}

bool names_a_secret(std::string_view key) {
  const std::string name = to_lower(key);
  const Strings words = {"secret", "token", "passw", "key", "auth", "credential"};
  return std::ranges::any_of(words, [&](auto& it) { return name.find(it) != std::string::npos; });
}

/// Where the word at `from` ends. A separator between quotes is part of it.
std::size_t end_of_word(const std::string& text, std::size_t from, char separator) {
  for (char quote = 0; from < text.size() && (quote != 0 || text[from] != separator); ++from) {
    if (text[from] == '"' || text[from] == '\'') {
      quote = quote == 0 ? text[from] : quote == text[from] ? '\0' : quote;
    }
  }
  return from;
}

std::string masked_word(const std::string& word) {
  constexpr std::size_t kNowhere = std::string::npos;
  for (std::size_t from = 0, at = 0; (at = word.find('=', from)) != kNowhere; from = at + 1) {
    if (word.find("://", from) < at) break;
    if (names_a_secret(word.substr(from, at - from))) return word.substr(0, at) + "=***";
  }
  return word.find("://") == kNowhere ? word : mask_query(mask_login(word));
}

}  // namespace

std::string mask_login(std::string_view text) {
  constexpr std::size_t kNowhere = std::string_view::npos;
  const std::size_t scheme = text.find("://");
  const std::size_t start = scheme == kNowhere ? 0 : scheme + 3;
  const std::size_t at = text.rfind('@');
  if (at == kNowhere || at < start || text.starts_with('/') || is_absolute(text))
    return std::string(text);
  const std::size_t colon = text.substr(0, at).find(':', start);
  if (colon == kNowhere && scheme == kNowhere) return std::string(text);
  const std::string_view kept = text.substr(0, colon == kNowhere ? start : colon + 1);
  return std::string(kept) + "***" + std::string(text.substr(at));
}

std::string mask_words(const std::string& text, char separator) {
  Strings words;
  for (std::size_t from = 0; from <= text.size(); from = end_of_word(text, from, separator) + 1)
    words.push_back(masked_word(text.substr(from, end_of_word(text, from, separator) - from)));
  return join(words, std::string(1, separator));
}

Json masked(std::string_view key, const Json& value) {
  if (names_a_secret(key)) return "***";
  Json out = value.is_string() ? mask_query(mask_login(value.as_string())) : value;
  if (out.is_array()) {
    for (Json& item : out.as_array()) item = masked("", item);
  } else if (out.is_object()) {
    for (auto& [member, item] : out.as_object()) item = masked(member, item);
  }
  return out;
}

}  // namespace odh::config

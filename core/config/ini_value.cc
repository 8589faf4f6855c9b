#include "config/ini_value.h"

#include "base/error.h"

namespace odh::config {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// A comment starts with ; or # after a blank, so that a#b and http://a/?b;c need no quotes.
bool comment_at(std::string_view text, std::size_t at) {
  return at > 0 && (text[at] == ';' || text[at] == '#') && trim(text.substr(at - 1, 1)).empty();
}

struct Item {
  std::string_view text;
  bool quoted = false;
};

/// Reads the item at `at`, and moves `at` past the comma after it, or to the end.
Item next_item(std::string_view value, std::size_t& at, bool in_list) {
  const std::size_t start = std::min(value.find_first_not_of(" \t", at), value.size());
  const bool quoted = start < value.size() && (value[start] == '"' || value[start] == '\'');
  const std::size_t close = quoted ? value.find(value[start], start + 1) : start;
  if (close == kNowhere) throw Error("a quote is not closed. Close it on the same line.");

  std::size_t end = quoted ? close + 1 : start;
  int braces = 0;
  for (; end < value.size() && !comment_at(value, end); ++end) {
    if (value[end] == '{') ++braces;
    if (value[end] == '}' && braces > 0) --braces;
    if (in_list && value[end] == ',' && braces == 0) break;
  }
  if (in_list && braces > 0) throw Error("a { is not closed. Close it, or quote the item.");
  at = end < value.size() && value[end] == ',' ? end + 1 : value.size();
  if (!quoted) return {trim(value.substr(start, end - start))};
  if (!trim(value.substr(close + 1, end - close - 1)).empty()) {
    throw Error("text follows a closing quote. Quote whole items, with commas between them.");
  }
  return {value.substr(start + 1, close - start - 1), true};
}

/// Whether an item opens a list as JSON or TOML would, unlike "[::1]:80" and "[Bb]in".
bool opens_bracketed_list(std::string_view item) {
  if (!item.starts_with('[')) return false;
  const std::size_t close = item.find(']');
  if (close == kNowhere) return true;
  const bool address = item.find_first_not_of("[]0123456789abcdefABCDEF:.") == kNowhere &&
                       item.find(':') != kNowhere;
  return close + 1 == item.size() && !address;
}

}  // namespace

std::string ini_text(std::string_view value) {
  std::size_t at = 0;
  return std::string(next_item(value, at, false).text);
}

Strings ini_list(std::string_view value) {
  Strings items;
  for (std::size_t at = 0; at < value.size();) {
    const Item item = next_item(value, at, true);
    if (!item.quoted && opens_bracketed_list(item.text)) {
      throw Error("an INI list has no brackets. Write a, b; quote an item that needs them.");
    }
    if (!item.quoted && item.text.find(';') != kNowhere) {
      throw Error("items are separated by commas. Quote an item that holds a semicolon.");
    }
    if (item.quoted || !item.text.empty()) items.emplace_back(item.text);
  }
  return items;
}

}  // namespace odh::config

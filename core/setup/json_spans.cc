#include "setup/json_spans.h"

#include <algorithm>

#include "base/json.h"

namespace odh::setup {
namespace {

std::size_t end_of_scalar(std::string_view text, std::size_t at) {
  if (text[at] != '"') return std::min(text.find_first_of(",]}/ \t\r\n", at), text.size());
  for (++at; text[at] != '"'; ++at) {
    if (text[at] == '\\') ++at;
  }
  return at + 1;
}

Span scan(std::string_view text, std::size_t at, bool has_key) {
  Span span{.start = at};
  if (has_key) {
    const std::size_t end = end_of_scalar(text, at);
    span.key = parse_json(text.substr(at, end - at)).as_string();
    at = skip_filler(text, skip_filler(text, end) + 1);
  }
  span.value = at;
  const bool is_object = text[at] == '{';
  if (!is_object && text[at] != '[') {
    span.end = end_of_scalar(text, at);
    return span;
  }
  for (at = skip_filler(text, at + 1); text[at] != '}' && text[at] != ']';) {
    Span& child = span.children.emplace_back(scan(text, at, is_object));
    at = skip_filler(text, child.end);
    if (text[at] != ',') continue;
    child.comma = at;
    at = skip_filler(text, at + 1);
  }
  span.end = at + 1;
  return span;
}

}  // namespace

Span scan_json(std::string_view text) {
  return scan(text, skip_filler(text, 0), false);
}

std::size_t skip_filler(std::string_view text, std::size_t at) {
  if (at == 0 && text.starts_with("\xEF\xBB\xBF")) at = 3;
  for (;;) {
    at = std::min(text.find_first_not_of(" \t\r\n", at), text.size());
    const std::string_view opening = text.substr(at, 2);
    if (opening != "//" && opening != "/*") return at;
    const bool is_line = opening == "//";
    const std::size_t end = is_line ? text.find_first_of("\r\n", at) : text.find("*/", at + 2);
    if (end == std::string_view::npos) return is_line ? text.size() : at;
    at = is_line ? end : end + 2;
  }
}

}  // namespace odh::setup

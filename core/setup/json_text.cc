#include "setup/json_text.h"

#include "base/text.h"

namespace odh::setup {
namespace {

constexpr std::size_t kNowhere = std::string::npos;
constexpr const char* kBlanks = " \t\r\n";
constexpr const char* kLineEnds = "\r\n";

std::string line_end(const std::string& text) {
  return text.find("\r\n") == kNowhere ? "\n" : "\r\n";
}

std::string indentation_at(const std::string& text, std::size_t at) {
  const std::size_t start = text.rfind('\n', at) + 1;
  return text.substr(start, text.find_first_not_of(" \t", start) - start);
}

std::string indentation_step(const std::string& text) {
  const Span root = scan_json(text);
  std::string step = root.children.empty() ? "" : indentation_at(text, root.children[0].start);
  return step.empty() ? "  " : step;
}

/// On one line if `margin`, a line end with its indentation, is empty or the value is short.
std::string lay_out(const Json& value, const std::string& margin, const std::string& step) {
  constexpr std::size_t kLongestLine = 80;
  if (!value.is_array() && !value.is_object()) return value.dump();
  const bool flat = margin.empty() || value.dump().size() <= kLongestLine;
  const std::string inner = flat ? "" : margin + step;
  Strings parts;
  if (value.is_array()) {
    for (const Json& item : value.as_array()) parts.push_back(lay_out(item, inner, step));
  } else {
    for (const auto& [key, item] : value.as_object()) {
      parts.push_back(Json(key).dump() + ": " + lay_out(item, inner, step));
    }
  }
  return (value.is_array() ? "[" : "{") + inner + join(parts, flat ? ", " : "," + inner) +
         (flat ? "" : margin) + (value.is_array() ? "]" : "}");
}

std::size_t blanks_before(const std::string& text, std::size_t at) {
  return text.find_last_not_of(kBlanks, at - 1) + 1;
}

}  // namespace

std::string render(const std::string& text, std::size_t at, const Json& value) {
  return lay_out(value, line_end(text) + indentation_at(text, at), indentation_step(text));
}

std::size_t insert_child(std::string& text, const Span& parent, std::size_t index,
                         const std::string& key) {
  const std::string label = text[parent.value] == '{' ? Json(key).dump() + ": " : "";
  if (index < parent.children.size()) {
    const std::size_t at = parent.children[index].start, gap = blanks_before(text, at);
    text.insert(at, label + "null," + text.substr(gap, at - gap));
    return at + label.size();
  }
  const std::size_t close = parent.end - 1, at = blanks_before(text, close);
  const bool on_lines = text.find_first_of(kLineEnds, at) < close;
  const std::string outer = line_end(text) + indentation_at(text, parent.value);
  if (parent.children.empty()) {
    if (!on_lines && at != parent.value + 1) {
      text.insert(at, " " + label + "null");
      return at + 1 + label.size();
    }
    const std::string lead = outer + indentation_step(text) + label;
    text.replace(at, on_lines ? 0 : close - at, lead + "null" + (on_lines ? "" : outer));
    return at + lead.size();
  }
  const Span& last = parent.children.back();
  const std::string lead =
      (on_lines ? line_end(text) + indentation_at(text, last.start) : " ") + label;
  const bool ends_in_comma = last.comma != kNowhere;
  text.insert(at, lead + (ends_in_comma ? "null," : "null"));
  if (ends_in_comma) return at + lead.size();
  text.insert(last.end, ",");
  return at + 1 + lead.size();
}

void erase_child(std::string& text, const Span& parent, std::size_t index) {
  const Span& child = parent.children[index];
  const std::size_t size_before = text.size();
  if (child.comma != kNowhere) text.erase(child.comma, 1);
  const std::size_t gap = blanks_before(text, child.start);
  const std::size_t next = text.find_first_not_of(kBlanks, child.end);
  // The line end before it may be closing a comment.
  const bool needs_line_end = text.find_first_of(kLineEnds, gap) < child.start &&
                              text.find_first_of(kLineEnds, child.end) > next;
  if (needs_line_end || (index == 0 && gap == child.start && parent.children.size() > 1)) {
    text.erase(child.start, next - child.start);
  } else {
    text.erase(gap, child.end - gap);
  }
  if (child.comma == kNowhere && index > 0) text.erase(parent.children[index - 1].comma, 1);
  const std::size_t length = parent.end - parent.value - (size_before - text.size());
  if (is_hollow(std::string_view(text).substr(parent.value, length))) {
    text.erase(parent.value + 1, length - 2);
  }
}

bool is_hollow(std::string_view value) {
  return (value.starts_with('{') || value.starts_with('[')) &&
         value.find_first_not_of(kBlanks, 1) == value.size() - 1;
}

}  // namespace odh::setup

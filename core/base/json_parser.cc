#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>
#include <set>

#include "base/json.h"
#include "base/text.h"

namespace odh {
namespace {

using boost::json::string_view;
using boost::system::error_code;

/// Builds a Json from the parser's events. The text is fed a line at a time, so `line` is current.
struct Builder {
  static constexpr std::size_t max_object_size = -1, max_array_size = -1;
  static constexpr std::size_t max_key_size = -1, max_string_size = -1;

  struct Open {
    Json value;
    std::set<std::string> keys;
    std::string key;
    int key_line = 0;
  };
  std::vector<Open> open;
  std::string text;
  Json result;
  int line = 1;

  bool add(Json value) {
    if (value.line() == 0) value.set_line(line);
    if (open.empty()) {
      result = std::move(value);
    } else if (Open& parent = open.back(); parent.value.is_array()) {
      parent.value.as_array().push_back(std::move(value));
    } else {
      value.set_line(parent.key_line);
      parent.value.as_object().emplace_back(std::move(parent.key), std::move(value));
    }
    return true;
  }
  bool begin(Json container) {
    container.set_line(line);
    open.push_back({std::move(container)});
    return true;
  }
  bool end() {
    Json done = std::move(open.back().value);
    open.pop_back();
    return add(std::move(done));
  }
  bool append(string_view part) {
    text.append(part.data(), part.size());
    return true;
  }

  bool on_key(string_view last, std::size_t, error_code&) {
    append(last);
    Open& parent = open.back();
    parent.key = std::exchange(text, {});
    parent.key_line = line;
    if (parent.keys.insert(parent.key).second) return true;
    throw JsonSyntaxError("the key \"" + printable(parent.key) + "\" appears twice", line);
  }
  bool on_string(string_view last, std::size_t, error_code&) {
    return append(last) && add(std::exchange(text, {}));
  }
  bool on_key_part(string_view part, std::size_t, error_code&) { return append(part); }
  bool on_string_part(string_view part, std::size_t, error_code&) { return append(part); }
  bool on_object_begin(error_code&) { return begin(Json::Object{}); }
  bool on_object_end(std::size_t, error_code&) { return end(); }
  bool on_array_begin(error_code&) { return begin(Json::Array{}); }
  bool on_array_end(std::size_t, error_code&) { return end(); }
  bool on_int64(std::int64_t value, string_view, error_code&) { return add(value); }
  bool on_uint64(std::uint64_t value, string_view, error_code&) {
    return add(static_cast<double>(value));
  }
  bool on_double(double value, string_view, error_code&) { return add(value); }
  bool on_bool(bool value, error_code&) { return add(value); }
  bool on_null(error_code&) { return add({}); }
  bool on_document_begin(error_code&) { return true; }
  bool on_document_end(error_code&) { return true; }
  bool on_number_part(string_view, error_code&) { return true; }
  bool on_comment_part(string_view, error_code&) { return true; }
  bool on_comment(string_view, error_code&) { return true; }
};

/// With the same lines. The parser's own comments go on past "**/" and past a lone CR, and so would
/// swallow settings that an editor shows. One that is not closed stays, for the parser to refuse.
std::string without_comments(std::string_view text) {
  std::string plain(text);
  std::size_t comment_end = 0;
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (is_quoted) {
      at += next == '\\' ? 1 : 0;
      is_quoted = next != '"';
    } else if (next == '\r' || next == '\n') {
      if (text.substr(at, 2) != "\r\n") plain[at] = '\n';
    } else if (at < comment_end) {
      plain[at] = ' ';
    } else if (next == '/' && text.substr(at, 2) == "//") {
      comment_end = text.find_first_of("\r\n", at);
      plain[at] = ' ';
    } else if (next == '/' && text.substr(at, 2) == "/*") {
      const std::size_t closing = text.find("*/", at + 2);
      if (closing == text.npos) break;
      comment_end = closing + 2;
      plain[at] = ' ';
    } else {
      is_quoted = next == '"';
    }
  }
  return plain;
}

}  // namespace

Json parse_json(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::string plain = without_comments(text);
  text = plain;
  // The parser ends a document at the first chunk that completes it, so a wrapping list keeps it
  // reading through whatever follows the value.
  boost::json::parse_options options;
  options.max_depth = 32 + 1;
  options.allow_comments = true;
  options.allow_trailing_commas = true;
  boost::json::basic_parser<Builder> parser(options);
  Builder& builder = parser.handler();
  const auto feed = [&](std::string_view chunk, bool more, const char* problem) {
    error_code error;
    const std::size_t used = parser.write_some(more, chunk.data(), chunk.size(), error);
    if (error || used < chunk.size() || parser.done() == more) {
      if (valid_utf8(chunk) != chunk) problem = "not UTF-8 text: save it as UTF-8";
      throw JsonSyntaxError(error == boost::json::error::too_deep
                                ? "more than 32 levels of nesting: use fewer"
                                : problem,
                            builder.line);
    }
  };
  constexpr const char* kInvalid = "not valid JSON: check the commas, quotes and brackets";
  feed("[", true, kInvalid);
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    feed(text.substr(0, length), true, kInvalid);
    text.remove_prefix(length);
    if (!text.empty()) ++builder.line;
  }
  feed("\n]", false, "the JSON ends early: a bracket, quote or comment is not closed");
  Json::Array& values = builder.result.as_array();
  if (values.empty()) throw JsonSyntaxError("there is no JSON value", builder.line);
  if (values.size() > 1) throw JsonSyntaxError("text follows the JSON value", values[1].line());
  return std::move(values.front());
}

}  // namespace odh

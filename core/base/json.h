#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/error.h"

namespace odh {

/// A JSON value. Objects keep their order, and parsed values know their line.
/// The as_ functions never convert: they throw Error for any other type.
class Json {
 public:
  using Array = std::vector<Json>;
  using Object = std::vector<std::pair<std::string, Json>>;

  Json() = default;
  Json(bool value) : value_(value) {}
  template <std::integral T>
  Json(T value) : value_(static_cast<std::int64_t>(value)) {}
  Json(double value) : value_(value) {}
  Json(const char* value) : value_(std::string(value)) {}
  Json(std::string value) : value_(std::move(value)) {}
  Json(Array value) : value_(std::move(value)) {}
  Json(Object value) : value_(std::move(value)) {}
  Json(const std::vector<std::string>& values) : value_(Array(values.begin(), values.end())) {}
  Json(const Json&);
  Json(Json&&) noexcept;
  Json& operator=(const Json&);
  Json& operator=(Json&&) noexcept;
  ~Json();

  bool is_null() const { return value_.index() == 0; }
  bool is_bool() const { return std::holds_alternative<bool>(value_); }
  bool is_int() const { return std::holds_alternative<std::int64_t>(value_); }
  bool is_number() const { return is_int() || std::holds_alternative<double>(value_); }
  bool is_string() const { return std::holds_alternative<std::string>(value_); }
  bool is_array() const { return std::holds_alternative<Array>(value_); }
  bool is_object() const { return std::holds_alternative<Object>(value_); }

  bool as_bool() const;
  std::int64_t as_int() const;
  double as_number() const;
  const std::string& as_string() const;
  const Array& as_array() const;
  Array& as_array();
  const Object& as_object() const;
  Object& as_object();
  std::vector<std::string> as_strings() const;

  /// An object's member, or null if there is none or this is not an object.
  const Json* find(std::string_view key) const;
  /// An object's member; throws if there is none.
  const Json& at(std::string_view key) const;

  /// The line where the value starts, or its key if it has one; 0 if it was not parsed.
  int line() const { return line_; }
  void set_line(int line) { line_ = line; }

  /// On one line. Bytes that are not UTF-8 become U+FFFD.
  std::string dump() const;
  /// Indented, for people, with a final newline.
  std::string pretty() const;

 private:
  std::variant<std::monostate, bool, std::int64_t, double, std::string, Array, Object> value_;
  int line_ = 0;
};

/// Null for "".
inline Json or_null(std::string text) {
  return text.empty() ? Json() : Json(std::move(text));
}

/// "" unless that member is there, and is text.
std::string text_in(const Json& object, std::string_view key);

/// An array's items, or else the value alone.
Json::Array one_or_many(const Json& value);

class JsonSyntaxError : public Error {
 public:
  JsonSyntaxError(const std::string& reason, int line) : Error(reason), line_(line) {}
  int line() const { return line_; }

 private:
  int line_;
};

/// Parses JSON as people type it: with comments, trailing commas and a UTF-8 byte order mark.
/// Throws JsonSyntaxError, also for a repeated key and for more than 32 levels of nesting.
Json parse_json(std::string_view text);

}  // namespace odh

#include "base/json.h"

#include <charconv>
#include <cmath>

#include "base/text.h"

namespace odh {
namespace {

template <class T, class Variant>
auto& expect(Variant& value, const char* name) {
  auto* found = std::get_if<T>(&value);
  if (found == nullptr) throw Error(std::string("expected ") + name);
  return *found;
}

void write_string(std::string& out, std::string_view text) {
  out += '"';
  for (const char c : valid_utf8(text)) {
    if (c == '"' || c == '\\') {
      out += {'\\', c};
    } else if (c == '\n') {
      out += "\\n";
    } else if (static_cast<unsigned char>(c) < 0x20) {
      out += "\\u00" + to_hex({&c, 1});
    } else {
      out += c;
    }
  }
  out += '"';
}

/// `depth` is the indentation level, or negative for one line.
void write(std::string& out, const Json& value, int depth) {
  const int inner = depth < 0 ? depth : depth + 1;
  const auto write_items = [&](char open, char close, const auto& items, auto write_item) {
    out += open;
    for (const auto& item : items) {
      if (&item != items.data()) out += ',';
      if (depth >= 0) out.append("\n").append(2 * inner, ' ');
      write_item(item);
    }
    if (depth >= 0 && !items.empty()) out.append("\n").append(2 * depth, ' ');
    out += close;
  };
  if (value.is_array()) {
    write_items('[', ']', value.as_array(), [&](const Json& item) { write(out, item, inner); });
  } else if (value.is_object()) {
    write_items('{', '}', value.as_object(), [&](const auto& member) {
      write_string(out, member.first);
      out += depth < 0 ? ":" : ": ";
      write(out, member.second, inner);
    });
  } else if (value.is_string()) {
    write_string(out, value.as_string());
  } else if (value.is_bool()) {
    out += value.as_bool() ? "true" : "false";
  } else if (value.is_int()) {
    out += std::to_string(value.as_int());
  } else if (value.is_number() && std::isfinite(value.as_number())) {
    char digits[32];
    out.append(digits, std::to_chars(digits, std::end(digits), value.as_number()).ptr);
  } else {
    out += "null";
  }
}

}  // namespace

Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json& Json::operator=(const Json&) = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;

bool Json::as_bool() const {
  return expect<bool>(value_, "true or false");
}
std::int64_t Json::as_int() const {
  return expect<std::int64_t>(value_, "a whole number");
}
double Json::as_number() const {
  return is_int() ? static_cast<double>(as_int()) : expect<double>(value_, "a number");
}
const std::string& Json::as_string() const {
  return expect<std::string>(value_, "a string");
}
const Json::Array& Json::as_array() const {
  return expect<Array>(value_, "a list");
}
Json::Array& Json::as_array() {
  return expect<Array>(value_, "a list");
}
const Json::Object& Json::as_object() const {
  return expect<Object>(value_, "an object");
}
Json::Object& Json::as_object() {
  return expect<Object>(value_, "an object");
}

std::vector<std::string> Json::as_strings() const {
  std::vector<std::string> strings;
  strings.reserve(as_array().size());
  for (const Json& item : as_array()) strings.push_back(item.as_string());
  return strings;
}

const Json* Json::find(std::string_view key) const {
  if (!is_object()) return nullptr;
  for (const auto& [name, value] : as_object()) {
    if (name == key) return &value;
  }
  return nullptr;
}

const Json& Json::at(std::string_view key) const {
  const Json* value = find(key);
  if (value == nullptr) throw Error("expected the key \"" + std::string(key) + "\"");
  return *value;
}

std::string Json::dump() const {
  std::string out;
  write(out, *this, -1);
  return out;
}

std::string Json::pretty() const {
  std::string out;
  write(out, *this, 0);
  return out + "\n";
}

std::string text_in(const Json& object, std::string_view key) {
  const Json* value = object.find(key);
  return value != nullptr && value->is_string() ? value->as_string() : "";
}

Json::Array one_or_many(const Json& value) {
  return value.is_array() ? value.as_array() : Json::Array(1, value);
}

}  // namespace odh

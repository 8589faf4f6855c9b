#include "config/ini.h"

#include <algorithm>
#include <charconv>

#include "config/ini_value.h"
#include "config/keys.h"

namespace odh::config {
namespace {

constexpr std::size_t kDeepest = 16, kLongestKey = 1024;
constexpr std::size_t kMostKeysInSection = 1000;

template <class Number>
bool parse_number(const std::string& text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

Json typed(const std::string& text, Key::Type type) {
  if (type == Key::Type::boolean) {
    const std::string word = to_lower(text);
    if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
    if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  } else if (type != Key::Type::text) {
    if (std::int64_t whole = 0; parse_number(text, whole)) return whole;
    if (double number = 0; parse_number(text, number)) return number;
  }
  return text;
}

std::string as_utf8(std::string text) {
  if (valid_utf8(text) != text) throw Error("this is not UTF-8. Save the file as UTF-8.");
  return text;
}

/// Keys may be in any case. What is nested in a plugin's key, such as a header, stays as written.
Strings key_parts(std::string_view name) {
  if (name.size() > kLongestKey) throw Error("a key is longer than 1024 bytes. Shorten it.");
  Strings parts;
  for (const std::string_view part : split(name, '.')) {
    const bool own = parts.size() < 3 || parts.front() != "plugin";
    parts.push_back(as_utf8(own ? to_lower(trim(part)) : std::string(trim(part))));
  }
  if (parts.size() > kDeepest) throw Error("a key has more than 16 parts. Shorten it.");
  return parts;
}

const Key* key_at(const Strings& parts) {
  if (parts.size() == 3 && parts.front() == "project") return find_project_key(parts.back());
  // A server's section in `mcp` has the keys of `sandbox`.
  const bool of_server = parts.size() > 2 && parts.front() == "mcp";
  return find_key(of_server ? "sandbox." + join({parts.begin() + 2, parts.end()}, ".")
                            : join(parts, "."));
}

Strings items_in(std::string_view value, const Key& key) {
  if (key.is_one_item == nullptr || !key.is_one_item(trim(value))) return ini_list(value);
  const std::string item = ini_text(value);
  return item.empty() ? Strings{} : Strings{item};
}

class Reader {
 public:
  void read_line(std::string_view text, int line) {
    line_ = line;
    if (text.empty() || text.starts_with(';') || text.starts_with('#')) return;
    if (text.starts_with('[')) return open_section(ini_text(text));
    const std::size_t equals = text.find('=');
    const std::string_view name = trim(text.substr(0, equals));
    if (equals == std::string_view::npos || key_parts(name).empty()) {
      throw Error(
          "expected key = value, a [section], or a comment that starts with ; or #. To continue a "
          "list on a new line, repeat its key.");
    }
    assign(key_parts(section_ + "." + std::string(name)), text.substr(equals + 1));
  }

  Json document = Json::Object{};

 private:
  void open_section(const std::string& header) {
    if (header.ends_with(']')) section_ = header.substr(1, header.size() - 2);
    if (!header.ends_with(']') || key_parts(trim(section_)).empty()) {
      throw Error("expected a section's name in brackets, alone on its line, as in [sandbox].");
    }
    as_section(place(key_parts(section_)));
  }

  void assign(const Strings& parts, std::string_view value) {
    const std::string name = join(parts, ".");
    const Key* key = key_at(parts);
    Json& target = place(parts);
    if (target.is_object()) throw Error(quote(name) + " is a section. Set the keys inside it.");
    if (key != nullptr && key->shape != Key::Shape::one) {
      if (target.is_null()) target = here(Json::Array{});
      for (const std::string& item : items_in(value, *key)) {
        target.as_array().push_back(here(typed(item, key->type)));
      }
    } else if (target.is_null()) {
      target = here(typed(as_utf8(ini_text(value)), key != nullptr ? key->type : Key::Type::text));
    } else if (key != nullptr) {
      throw Error(quote(name) + " is already set on line " + std::to_string(target.line()) +
                  ". Remove one of the two.");
    } else {
      if (!target.is_array()) {
        const int first = target.line();
        target = Json::Array(1, target);
        target.set_line(first);
      }
      target.as_array().push_back(here(as_utf8(ini_text(value))));
    }
  }

  /// The value at a key; null if it is new.
  Json& place(const Strings& parts) {
    Json* at = &document;
    for (const std::string& part : parts) {
      Json::Object& members = as_section(*at);
      const auto found = std::ranges::find(members, part, &Json::Object::value_type::first);
      at = found != members.end() ? &found->second : &members.emplace_back(part, Json()).second;
      if (members.size() > kMostKeysInSection)
        throw Error("a section has more than 1000 keys. Remove some.");
    }
    return *at;
  }

  Json::Object& as_section(Json& value) const {
    if (value.is_null()) value = here(Json::Object{});
    if (!value.is_object()) {
      throw Error("line " + std::to_string(value.line()) +
                  " gives this name a value, so it cannot hold keys. Remove one of the two.");
    }
    return value.as_object();
  }

  Json here(Json value) const {
    value.set_line(line_);
    return value;
  }

  std::string section_;
  int line_ = 0;
};

}  // namespace

Json parse_ini(std::string_view text, const Source& source) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  Reader reader;
  for (int line = 1; !text.empty(); ++line) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    try {
      reader.read_line(trim(text.substr(0, end)), line);
    } catch (const Error& error) {
      source.fail(line, error.what());
    }
    text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
  }
  return std::move(reader.document);
}

}  // namespace odh::config

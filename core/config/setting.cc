#include "config/setting.h"

#include <algorithm>
#include <cmath>

#include "config/masking.h"

namespace odh::config {
namespace {

constexpr std::size_t kLongestText = 4096;

std::string expectation(const Key& key) {
  const std::string range =
      " from " + std::to_string(key.least) + " to " + std::to_string(key.most);
  if (key.type == Key::Type::boolean) return "true or false";
  if (key.type == Key::Type::integer) return "a whole number" + range;
  if (key.type == Key::Type::number) return "a number" + range;
  return key.choices.empty() ? "a string" : '"' + join(key.choices, "\" or \"") + '"';
}

std::string describe(const Json& value) {
  if (value.is_array()) return "a list";
  if (value.is_object()) return "a section";
  if (value.is_string()) return "the text " + quote(mask_login(value.as_string()));
  return value.dump();
}

bool fits(const Key& key, const Json& value) {
  if (key.type == Key::Type::boolean) return value.is_bool();
  if (key.type == Key::Type::text) {
    return value.is_string() && (key.choices.empty() ||
                                 std::ranges::count(key.choices, to_lower(value.as_string())) > 0);
  }
  if (!value.is_number()) return false;
  const double number = value.as_number();
  return number >= key.least && number <= key.most &&
         (key.type == Key::Type::number || number == std::floor(number));
}

Strings normal_texts(const Key& key, const std::string& text, const Source& source) {
  if (!key.choices.empty()) return {to_lower(text)};
  if (text.size() > kLongestText) throw Error("it is longer than 4096 bytes. Shorten it.");
  if (valid_utf8(text) != text) throw Error("it is not UTF-8. Save the file as UTF-8.");
  if (text.starts_with("\u201C") || text.starts_with("\u2018")) {
    throw Error("it starts with a typographic quote. Use a straight one.");
  }
  if (printable(text) != text || text.starts_with("\u00A0") || text.ends_with("\u00A0")) {
    throw Error("it holds an invisible character. Retype it; in JSON, double a backslash.");
  }
  if (trim(text) != text) throw Error("it starts or ends with a space. Remove that.");
  const bool may_be_empty = key.shape == Key::Shape::one && key.fallback.as_string().empty();
  if (text.empty() && !may_be_empty) throw Error("it is empty. Fill it in or remove it.");
  return key.rule(text, source);
}

/// The values that a value, or one item of a list, stands for.
Json::Array normal_values(const Key& key, const Json& value, const Source& source) {
  const std::string name(key.name);
  if (!fits(key, value)) {
    source.fail(value.line(), (key.shape == Key::Shape::one ? name : "each item of " + name) +
                                  " must be " + expectation(key) + ", not " + describe(value) +
                                  ".");
  }
  if (key.type == Key::Type::integer) return {static_cast<std::int64_t>(value.as_number())};
  if (key.type != Key::Type::text) return {value};
  try {
    return Json(normal_texts(key, value.as_string(), source)).as_array();
  } catch (const Error& error) {
    source.fail(value.line(), name + " cannot take " + quote(mask_login(value.as_string())) + ": " +
                                  error.what());
  }
}

void append(Setting& setting, const Json::Array& items, const std::string& origin) {
  Json::Array& list = setting.value.as_array();
  list.insert(list.end(), items.begin(), items.end());
  setting.item_origins.resize(list.size(), origin);
}

const Json& built_in(const Key& key) {
  if (!key.fallback.is_null()) return key.fallback;
  return default_policy().at(key.name.substr(key.name.rfind('.') + 1));
}

/// Other programs read the proxy variables too, so their looser forms are no error here.
Json from_variable(const Key& key, std::string text) {
  if (key.shape != Key::Shape::one) {
    std::ranges::replace(text, ' ', ',');
    Json::Array items;
    for (const std::string_view item : split(text, ',')) items.emplace_back(to_lower(item));
    return items;
  }
  if (text.ends_with('/')) text.pop_back();
  return text.find("://") == std::string::npos ? "http://" + text : text;
}

}  // namespace

void require_few_items(std::size_t count, const std::string& name, const Source& source, int line) {
  constexpr std::size_t kMostItems = 5000;
  if (count > kMostItems) source.fail(line, name + " has more than 5000 items. Shorten it.");
}

Setting written_setting(const Key& key, const Json& written, const Source& source) {
  const std::string name(key.name);
  Setting setting{name, Json::Array{}, source.origin(written.line())};
  const Json value = key.as_list ? key.as_list(written) : written;
  if (key.shape == Key::Shape::one) {
    setting.value = normal_values(key, value, source).front();
    return setting;
  }
  if (key.shape == Key::Shape::list && !value.is_array()) {
    source.fail(value.line(), name + " must be a list in [ ], not " + describe(value) + ".");
  }
  for (const Json& item : one_or_many(value)) {
    if (key.defaults != Key::Defaults::refused && item.is_string() &&
        item.as_string() == "@defaults") {
      append(setting, built_in(key).as_array(), "default");
    } else {
      append(setting, normal_values(key, item, source), source.origin(item.line()));
    }
    require_few_items(setting.item_origins.size(), name, source, item.line());
  }
  if (key.name == "plugins.sandbox") {
    const Strings names = setting.value.as_strings();
    if (names.empty() || (names.size() > 1 && std::ranges::count(names, "auto") > 0)) {
      source.fail(value.line(), name + " must be \"auto\" alone, or one or more plugins' names.");
    }
  }
  return setting;
}

std::vector<std::uint16_t> ports_in(const Setting& setting) {
  std::vector<std::uint16_t> ports;
  for (const Json& item : setting.value.as_array()) {
    if (std::ranges::count(ports, item.as_int()) == 0) ports.push_back(item.as_int());
  }
  return ports;
}

Setting shown(const Key& key, Setting setting) {
  if (setting.value.is_string()) {
    const std::string& text = setting.value.as_string();
    setting.value = key.mask ? key.mask(text) : mask_login(text);
  } else if (key.mask) {
    for (Json& item : setting.value.as_array()) item = key.mask(item.as_string());
  }
  return setting;
}

Setting default_setting(const Key& key, const Environment& env) {
  Setting setting{std::string(key.name), built_in(key), "default"};
  for (const std::string& variable : key.variables) {
    const std::string text(trim(env.get(variable)));
    if (text.empty()) continue;
    setting.value = from_variable(key, text);
    setting.origin = "environment (" + variable + ")";
    break;
  }
  if (setting.value.is_array()) {
    setting.item_origins.assign(setting.value.as_array().size(), setting.origin);
  }
  return setting;
}

}  // namespace odh::config

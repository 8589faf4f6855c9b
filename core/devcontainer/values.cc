#include "devcontainer/values.h"

#include <algorithm>

namespace odh::devcontainer {

const Json& value_at(const Json& object, std::string_view key) {
  static const Json none;
  const Json* const value = object.find(key);
  return value ? *value : none;
}

const Json::Array& items_at(const Json& object, std::string_view key) {
  static const Json::Array none;
  const Json& value = value_at(object, key);
  return value.is_array() ? value.as_array() : none;
}

const Json::Object& members_at(const Json& object, std::string_view key) {
  static const Json::Object none;
  const Json& value = value_at(object, key);
  return value.is_object() ? value.as_object() : none;
}

bool flag_at(const Json& object, std::string_view key, bool otherwise) {
  const Json& value = value_at(object, key);
  return value.is_bool() ? value.as_bool() : otherwise;
}

std::string text_of(const Json& value) {
  if (value.is_string()) return value.as_string();
  return value.is_null() ? "" : value.dump();
}

std::string text_at(const Json& object, std::string_view key) {
  return text_of(value_at(object, key));
}

Strings texts_at(const Json& object, std::string_view key) {
  const Json& value = value_at(object, key);
  if (!value.is_null() && !value.is_array()) return {text_of(value)};
  Strings texts;
  for (const Json& item : items_at(object, key)) texts.push_back(text_of(item));
  return texts;
}

std::map<std::string, std::string> variables_at(const Json& object, std::string_view key) {
  std::map<std::string, std::string> variables;
  for (const auto& [name, value] : members_at(object, key)) variables[name] = text_of(value);
  return variables;
}

void put(Json& object, const std::string& key, Json value) {
  if (object.is_null()) object = Json::Object{};
  Json::Object& members = object.as_object();
  const auto place = std::ranges::find(members, key, &Json::Object::value_type::first);
  if (place == members.end()) {
    if (!value.is_null()) members.emplace_back(key, std::move(value));
  } else if (value.is_null()) {
    members.erase(place);
  } else {
    place->second = std::move(value);
  }
}

Json picked(const Json& object, const Strings& keys) {
  Json::Object members;
  for (const auto& member : object.as_object()) {
    if (contains(keys, member.first)) members.push_back(member);
  }
  return members;
}

}  // namespace odh::devcontainer

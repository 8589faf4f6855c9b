#include "common/members.h"

#include "common/words.h"

namespace odh::runtime {

void require_only(const json::value& object, const Strings& known) {
  for (const auto& it : object.as_object()) {
    require(is_among(it.key(), known), "this runtime cannot honour " + in_quotes(it.key()) +
                                           ". Upgrade it, or do without that setting.");
  }
}

json::value read_request(std::string_view text, const Strings& known) {
  json::value request = json::parse(text);
  require_only(request, known);
  return request;
}

const json::value& member(const json::value& object, std::string_view key) {
  static const json::value kNull;
  const json::value* found = members_of(object).if_contains(key);
  return found != nullptr ? *found : kNull;
}

const json::array& items_of(const json::value& array) {
  static const json::array kEmpty;
  return array.is_null() ? kEmpty : array.as_array();
}

const json::object& members_of(const json::value& object) {
  static const json::object kEmpty;
  return object.is_null() ? kEmpty : object.as_object();
}

std::string text_of(const json::value& object, std::string_view key) {
  const json::value& found = member(object, key);
  return found.is_null() ? "" : std::string(found.as_string());
}

bool is_set(const json::value& object, std::string_view key) {
  const json::value& found = member(object, key);
  return !found.is_null() && found.as_bool();
}

Strings strings_of(const json::value& object, std::string_view key) {
  Strings strings;
  for (const json::value& it : items_of(member(object, key))) strings.emplace_back(it.as_string());
  return strings;
}

Variables variables_of(const json::value& object, std::string_view key) {
  Variables variables;
  for (const auto& it : members_of(member(object, key))) {
    variables[it.key()] = std::string(it.value().as_string());
  }
  return variables;
}

json::array to_json(const Strings& strings) {
  return json::array(strings.begin(), strings.end());
}

json::object to_json(const Variables& variables) {
  json::object object;
  for (const auto& [name, value] : variables) object[name] = value;
  return object;
}

}  // namespace odh::runtime

#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/text.h"

// Reading settings whose types are checked. One that is absent gives an empty result.
namespace odh::devcontainer {

/// Null if there is none.
const Json& value_at(const Json& object, std::string_view key);
const Json::Array& items_at(const Json& object, std::string_view key);
const Json::Object& members_at(const Json& object, std::string_view key);
bool flag_at(const Json& object, std::string_view key, bool otherwise = false);

/// Text as it is; a number or a boolean as it is written.
std::string text_of(const Json& value);
std::string text_at(const Json& object, std::string_view key);
/// Of a list, or of a single value.
Strings texts_at(const Json& object, std::string_view key);
std::map<std::string, std::string> variables_at(const Json& object, std::string_view key);

/// A member that is there keeps its place. Null removes it.
void put(Json& object, const std::string& key, Json value);
Json picked(const Json& object, const Strings& keys);

}  // namespace odh::devcontainer

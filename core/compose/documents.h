#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "devcontainer/values.h"

// YAML documents as JSON. Aliases and "<<" are expanded. A tagged value is {"!reset": null} or
// {"!override": VALUE}, and a number whose spelling matters, such as 0755, is {"!": "0755"}.
namespace odh::compose {

using devcontainer::items_at;
using devcontainer::members_at;
using devcontainer::put;
using devcontainer::text_at;

/// Each is an object. Throws UsageError, which calls the file `name`.
Json::Array parse_documents(const std::string& text, const std::string& name);

/// YAML that Compose can read in only one way.
std::string to_yaml(const Json::Array& documents);

/// Null if it is reset.
Json* untagged(Json& value);
/// An object's member, less its tag; null if there is none or it is reset.
Json* member(Json& object, std::string_view key);
/// The items of a list or the values of an object, less their tags. `value` may be null.
std::vector<Json*> children(Json* value);

/// Does nothing to what is not an object.
void remove_member(Json& object, std::string_view key);

/// Replaces every string value.
void change_strings(Json& value, const std::function<std::string(const std::string&)>& change);

/// Where the value starts in "seccomp=FILE", which engines also take with a colon.
inline constexpr std::size_t kSeccompValue = std::string_view("seccomp=").size();

inline bool names_seccomp_profile(std::string_view option) {
  return option.starts_with("seccomp") && option.size() > kSeccompValue &&
         !contains({"unconfined", "builtin"}, option.substr(kSeccompValue));
}

}  // namespace odh::compose

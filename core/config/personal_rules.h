#pragma once

#include <string>

#include "base/json.h"
#include "base/text.h"
#include "config/source.h"

// Rules, as in rules.h, for what the user adds to environments.
namespace odh::config::rules {

/// "REFERENCE" or "REFERENCE {options in JSON}".
Strings feature(const std::string& text, const Source& source);
/// The name and the options in such a text.
Json::Object::value_type feature_in(const std::string& text);
/// Such texts, from an object as devcontainer.json has it. Any other value stays as it is.
Json features_as_list(const Json& value);
std::string masked_feature(const std::string& text);

/// "SOURCE:TARGET[:ro]" or the fields of `docker run --mount`, of which the latter is normal.
Strings mount(const std::string& text, const Source& source);
bool starts_with_field(std::string_view text);
/// A list in which devcontainer.json's objects have become such texts.
Json mounts_as_list(const Json& value);

/// A repository's URL, or a folder, which becomes absolute.
Strings dotfiles(const std::string& text, const Source& source);
Strings optional_path(const std::string& text, const Source& source);
Strings command(const std::string& text, const Source& source);
Strings exact_variable(const std::string& text, const Source& source);

}  // namespace odh::config::rules

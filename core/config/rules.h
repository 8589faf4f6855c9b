#pragma once

#include <string>

#include "base/text.h"
#include "config/source.h"

// What each kind of entry may be. A rule returns the entries that a text stands for, in their
// normal form, or throws Error with the reason and the remedy.
namespace odh::config::rules {

Strings sandbox_path(const std::string& text, const Source& source);
/// Relative to the config file.
Strings host_path(const std::string& text, const Source& source);
Strings workspace_pattern(const std::string& text, const Source& source);
Strings binary(const std::string& text, const Source& source);
Strings variable(const std::string& text, const Source& source);
Strings host(const std::string& text, const Source& source);
Strings name(const std::string& text, const Source& source);
Strings name_or_all(const std::string& text, const Source& source);
Strings proxy(const std::string& text, const Source& source);
Strings proxy_bypass(const std::string& text, const Source& source);

}  // namespace odh::config::rules

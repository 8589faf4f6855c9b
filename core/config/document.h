#pragma once

#include <string_view>

#include "base/environment.h"
#include "config/config.h"
#include "config/source.h"

// From a file's text to a Config. Nothing here touches the file system; all throw UsageError.
namespace odh::config {

/// Reads INI or JSON, by the file's extension or else its first character.
Json parse_document(std::string_view text, const Source& source);

/// The same for text that must be JSON.
Json parse_json_document(std::string_view text, const Source& source);

/// Checks a document against the table of keys, and fills in what it leaves out.
Config resolve(const Json& document, const Source& source, const Environment& env);

}  // namespace odh::config

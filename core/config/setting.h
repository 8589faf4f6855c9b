#pragma once

#include "base/environment.h"
#include "config/keys.h"

namespace odh::config {

/// Throws UsageError if `count` is too many for the list `name`.
void require_few_items(std::size_t count, const std::string& name, const Source& source, int line);

/// Checks what a file gives for `key` and brings it to its normal form. Throws UsageError.
Setting written_setting(const Key& key, const Json& written, const Source& source);

/// Each once.
std::vector<std::uint16_t> ports_in(const Setting& setting);

/// With its secrets masked.
Setting shown(const Key& key, Setting setting);

/// What `key` is when no file sets it.
Setting default_setting(const Key& key, const Environment& env);

}  // namespace odh::config

#pragma once

#include "base/fd.h"

namespace odh::plugin_host {

/// Readies this process to be crashed or hung by a plugin: a crash leaves no dump and ends it with
/// a status above 128, and it ends after `seconds` even if its parent is gone. Returns what was
/// stdout; whatever the plugin prints goes to stderr.
Fd become_expendable(unsigned seconds);

}  // namespace odh::plugin_host

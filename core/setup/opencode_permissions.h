#pragma once

#include "setup/document.h"

namespace odh::setup {

/// Lets `bash_sandboxed` run without a question, and makes the built-in shell tool ask. What the
/// user denies for the built-in tool stays denied, and its patterns apply to both. A rule that the
/// user has for `bash_sandboxed` stays as it is.
void permit_sandboxed_tool(Document& document);

}  // namespace odh::setup

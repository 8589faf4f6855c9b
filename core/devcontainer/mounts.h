#pragma once

#include <string>

#include "base/json.h"
#include "base/text.h"
#include "devcontainer/variables.h"

namespace odh::devcontainer {

struct Mount {
  std::string type;  ///< In lower case. "volume" if none is written.
  std::string source, target;
  Strings options;  ///< The other fields, with their names in lower case, such as "readonly".
};

/// An entry of `mounts`, or a `workspaceMount`: an object, or fields as `docker run --mount` takes
/// them. Variables may still be in it. Throws UsageError for what engines could read in two ways.
Mount parse_mount(const Json& written);

/// The same with variables replaced, whose values cannot add a field. It also refuses what no
/// engine could mount.
Mount checked_mount(const Json& written, const Variables& variables);

}  // namespace odh::devcontainer

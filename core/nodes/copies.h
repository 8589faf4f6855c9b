#pragma once

#include <functional>

#include "nodes/link.h"
#include "runtimes/runtime.h"

namespace odh::nodes {

struct Copy {
  std::string path;  ///< On the node. Its last name changes whenever one of the files does.
  bool is_new = false;
};

/// Makes the node have the regular files of a folder, for anyone to read and run. Only those that
/// it lacks are sent, and the copy appears whole or not at all. The link must be open.
Copy provide_copy(const Link& link, const std::string& folder, const runtimes::Progress& progress);

/// Removes the copies that were last asked for over a day ago, but for those with these paths.
void prune_copies(const Link& link, const Strings& in_use, const std::stop_token& stop);

}  // namespace odh::nodes

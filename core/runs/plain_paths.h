#pragma once

#include "resolve/resolver.h"

namespace odh::runs {

/// The policy for a backend that can only allow and deny the host's paths where they are. Parents
/// come first, and every path exists. `readable` is one more folder to show.
std::vector<plugin_host::PathRule> plain_paths(const resolve::FilePolicy& files,
                                               const std::string& readable);

/// Such a backend cannot put the project's caches in the usual places, so tools are told of them.
void point_at_caches(Environment& env, const resolve::FilePolicy& files, const std::string& home);

}  // namespace odh::runs

#pragma once

#include <cstdint>

#include "resolve/resolver.h"

namespace odh::runs {

/// Where the sandbox shows FilePolicy::git_excludes.
inline constexpr const char* kGitExcludes = "/dev/.odh-git-excludes";

/// The command's whole environment: the caller's whitelisted variables, and what steers tools to
/// the proxy and around hidden files.
Strings command_environment(const resolve::Inputs& inputs, const resolve::FilePolicy& files,
                            std::uint16_t proxy_port);

/// What ssh will miss: nothing if the caller's ssh-agent is allowed.
std::vector<Denial> ssh_lacks(const resolve::Inputs& inputs, const resolve::FilePolicy& files);

}  // namespace odh::runs

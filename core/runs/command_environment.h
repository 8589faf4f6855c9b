#pragma once

#include <cstdint>

#include "resolve/resolver.h"

namespace odh::runs {

/// Where the sandbox shows the settings of FilePolicy::git_overlays[number].
inline std::string git_overlay_file(std::size_t number) {
  return "/dev/.odh-git-" + std::to_string(number);
}

/// The command's whole environment: the caller's whitelisted variables, and what steers tools to
/// the proxy and around hidden files.
Strings command_environment(const resolve::Inputs& inputs, const resolve::FilePolicy& files,
                            std::uint16_t proxy_port);

/// What ssh will miss: nothing if the caller's ssh-agent is allowed.
std::vector<Denial> ssh_lacks(const resolve::Inputs& inputs, const resolve::FilePolicy& files);

}  // namespace odh::runs

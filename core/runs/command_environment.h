#pragma once

#include <cstdint>

#include "resolve/resolver.h"

namespace odh::runs {

/// Where a command finds what odh provides.
struct Surroundings {
  std::uint16_t proxy_port = 0;
  std::string git_folder;          ///< Holds the git_overlay_files.
  bool loopback_by_proxy = false;  ///< Only the proxy leads to listed ports of the host's loopback.
};

/// The contents of the files that keep git away from hidden ones, by their paths in `folder`.
std::map<std::string, std::string> git_overlay_files(const resolve::FilePolicy& files,
                                                     const std::string& folder);

Environment whitelisted(const Environment& env, const config::Sandbox& settings);

/// The command's whole environment: the caller's whitelisted variables, and what steers tools to
/// the proxy and around hidden files.
Strings command_environment(const resolve::Inputs& inputs, const resolve::FilePolicy& files,
                            const Surroundings& surroundings);

/// What ssh will miss: nothing if the caller's ssh-agent is allowed.
std::vector<Denial> ssh_lacks(const resolve::Inputs& inputs, const resolve::FilePolicy& files);

}  // namespace odh::runs

#pragma once

#include <vector>

#include "plugin_host/sandbox_backend.h"
#include "policy/file_judge.h"
#include "protocol/guard_spec.h"
#include "resolve/rule_list.h"

namespace odh::resolve {

/// What a sandbox has of its own in /dev.
inline constexpr std::string_view kOwnDevices[] = {"/dev/null",   "/dev/zero",    "/dev/full",
                                                   "/dev/random", "/dev/urandom", "/dev/tty",
                                                   "/dev/ptmx",   "/dev/pts",     "/dev/shm"};

/// A policy as mounts. The backend builds the tree, and the guard covers what is in the workspace.
struct Layout {
  std::vector<plugin_host::PathRule> paths;  ///< Parents first; none is redundant.
  std::vector<protocol::Cover> covers;
};

Layout lay_out(const policy::FileJudge& judge, RuleList& list);

/// Creates the private cache folders, and the places in them where something else is mounted.
void make_private_folders(const std::vector<plugin_host::PathRule>& paths,
                          const std::map<std::string, std::string>& sources);

}  // namespace odh::resolve

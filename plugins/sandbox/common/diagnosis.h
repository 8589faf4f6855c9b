#pragma once

#include <string>
#include <string_view>

#include <odh/sandbox.hpp>

namespace odh::sandbox {

/// What decides whether a Linux host can run a sandbox. The defaults describe one that can.
struct HostFacts {
  int landlock_abi = 1;  ///< Below 1: minus the error that the kernel gave.
  bool seccomp_notification = true;
  bool seccomp_filtered = false;  ///< odh itself runs under a filter, as in a container.
  bool root = false;
  bool user_namespaces_capped_at_zero = false;
  bool unprivileged_clone_off = false;
  bool apparmor_restricts = false;
};

/// The verdict on a trial sandbox. `version` names the launcher; `share_dir` is odh's.
sdk::Probe diagnose(const HostFacts& facts, const sdk::Outcome& trial, std::string_view version,
                    std::string_view share_dir);

}  // namespace odh::sandbox

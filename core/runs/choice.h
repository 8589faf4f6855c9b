#pragma once

#include <memory>
#include <optional>

#include "plugin_host/host.h"
#include "protocol/messages.h"
#include "runs/needs.h"

namespace odh::runs {

using Backend = std::shared_ptr<const plugin_host::SandboxBackend>;

bool hosts_guard(const plugin_host::SandboxBackend& backend);
bool uses_profile(const plugin_host::SandboxBackend& backend);

/// The first backend that works and can enforce a run's policy.
struct Choice {
  /// Throws Error if there is none.
  void make(plugin_host::Host& plugins, resolve::Resolver& resolver, const resolve::Inputs& inputs,
            const Environment& host_env, const protocol::Request& request);

  Backend backend;
  std::vector<Need> gaps;  ///< What it does not enforce, and the user has accepted.
  std::optional<resolve::FilePolicy> files;  ///< If they had to be resolved to decide.
  /// That none works is the only failure that on_failure may waive: a command could bring about
  /// any other, and so have the next one run unconfined.
  bool any_works = false;
};

}  // namespace odh::runs

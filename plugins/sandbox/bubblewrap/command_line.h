#pragma once

#include <string>

#include <odh/sandbox.hpp>

namespace odh::sandbox {

struct Bwrap {
  std::string path;
  bool setuid = false;  ///< Such a build grants capabilities to root alone.
};

/// The shared mount plan, and the rest of the request, as arguments to bwrap.
sdk::LaunchPlan bwrap_plan(const Bwrap& bwrap, const sdk::SandboxRequest& request);

}  // namespace odh::sandbox

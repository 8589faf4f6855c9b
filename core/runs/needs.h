#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/messages.h"
#include "resolve/resolver.h"

namespace odh::runs {

/// A rule of a run's policy, and what a backend must declare to enforce it.
struct Need {
  enum class Kind : std::uint8_t {
    firm,
    basic_default,      ///< A user's own profile stands in for it.
    workspace_default,  ///< Naming a backend or a profile accepts its lack.
  };
  std::string name;  ///< One of sandbox.h's ODH_ENFORCES_ names.
  std::string rule;  ///< For people.
  Kind kind = Kind::firm;
};

std::vector<Need> needs_of(const resolve::Inputs& inputs, const resolve::FilePolicy& files,
                           const protocol::Request& request, bool with_profile);

}  // namespace odh::runs

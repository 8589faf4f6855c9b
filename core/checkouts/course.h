#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace odh::checkouts {

/// The values of one branch or tag; "" where there is none.
struct Tips {
  std::string host, inside;
  std::string base;   ///< When both sides last agreed.
  std::string users;  ///< The last one that the user gave it.
};

enum class Course : std::uint8_t {
  stay,
  home,      ///< The host takes the environment's value.
  in,        ///< The environment takes the host's.
  rewrites,  ///< The environment has dropped commits of the user's.
  diverged,
};

using IsAncestor = std::function<bool(const std::string& older, const std::string& newer)>;

Course course_of(const Tips& tips, const IsAncestor& is_ancestor);

}  // namespace odh::checkouts

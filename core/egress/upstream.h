#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "config/config.h"
#include "egress/target.h"

namespace odh::egress {

/// A company's proxy, through which our own connections go.
struct Upstream {
  Target target;
  std::string authorization;  ///< A whole header line, or empty.

  /// From "[http://][user:password@]host[:port]". Throws Error, which never repeats the password.
  static Upstream parse(std::string_view url);
};

/// Whether a bypass entry, written as in NO_PROXY, covers the target.
bool bypasses(std::string_view entry, const Target& target);

/// The upstream proxy for a target; nothing if it is reached directly.
std::optional<Upstream> upstream_for(const config::Sandbox& settings, const Target& target);

}  // namespace odh::egress

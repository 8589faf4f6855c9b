#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "base/fd.h"
#include "environments/site.h"

namespace odh::environments {

/// A running container that a server has a link to. Thread-safe, and it may be kept: once the link
/// is gone, its streams end at once.
struct Live {
  Record record;  ///< As it was when the link was made. It has `made`.
  std::function<Context()> context;
  /// A new stream to the helper. Never blocks.
  std::function<Fd()> open;

  /// With the record and the config of now.
  Site site() const { return {context(), record}; }
};

/// Called for each new link, and must be quick. What it returns is kept until the link is gone.
using Companion = std::function<std::shared_ptr<void>(const Live& live)>;
using Companions = std::vector<Companion>;

}  // namespace odh::environments

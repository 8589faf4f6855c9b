#pragma once

#include <span>
#include <string>

#include "base/channel.h"
#include "protocol/messages.h"

namespace odh::runner {

/// A sandbox that is being built. It ends by itself if this is destroyed before Start is sent.
class Launched {
 public:
  Launched() = default;
  /// Starts the launcher as the runner's own child. A failure shows in complaint().
  Launched(const protocol::Launcher& launcher, std::span<const Fd> namespaces);

  const Channel& guard() const { return guard_; }
  /// Why there is no guard, once the channel has closed without a word from it.
  std::string complaint() const;

 private:
  Channel guard_;
  Fd errors_;
  std::string failure_;
};

}  // namespace odh::runner

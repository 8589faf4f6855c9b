#pragma once

#include <cstdint>
#include <memory>

namespace odh::sandbox::srt_win {

/// A listener on 127.0.0.1 that a sandbox must fail to reach. It closes with its last copy.
struct Decoy {
  std::shared_ptr<void> socket;
  std::uint16_t port = 0;
};

/// Windows only. Throws if there is no free port.
Decoy open_decoy();

}  // namespace odh::sandbox::srt_win

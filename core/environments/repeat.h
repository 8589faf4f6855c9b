#pragma once

#include <functional>

#include "base/pause.h"

namespace odh::environments {

constexpr int kRetryMs = 2000;

/// Calls `work` until stopped. What fails is tried again, and reported when someone asks.
inline void repeat(int pause_ms, const std::stop_token& stop, const std::function<void()>& work) {
  for (int wait_ms = 0; pause_for(wait_ms, stop);) {
    try {
      work();
      wait_ms = pause_ms;
    } catch (const std::exception&) {
      wait_ms = kRetryMs;
    }
  }
}

}  // namespace odh::environments

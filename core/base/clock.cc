#include "base/clock.h"

#include <chrono>

namespace odh {
namespace {

template <class Clock>
std::int64_t milliseconds() {
  return std::chrono::floor<std::chrono::milliseconds>(Clock::now().time_since_epoch()).count();
}

}  // namespace

std::int64_t unix_time_ms() {
  return milliseconds<std::chrono::system_clock>();
}

std::int64_t steady_ms() {
  return milliseconds<std::chrono::steady_clock>();
}

}  // namespace odh

#include "base/clock.h"

#include <ctime>

namespace odh {
namespace {

std::int64_t milliseconds(clockid_t clock) {
  timespec now{};
  ::clock_gettime(clock, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

}  // namespace

std::int64_t unix_time_ms() {
  return milliseconds(CLOCK_REALTIME);
}

std::int64_t steady_ms() {
  return milliseconds(CLOCK_MONOTONIC);
}

}  // namespace odh

#include "base/descriptor_limit.h"

#include <sys/resource.h>

#include <algorithm>

#include "base/error.h"
#include "base/system.h"

namespace odh {
namespace {

rlimit limits() {
  rlimit limit{};
  check(::getrlimit(RLIMIT_NOFILE, &limit), "cannot read the limit on open files");
  return limit;
}

}  // namespace

std::size_t descriptor_limit() {
  return limits().rlim_cur;
}

void raise_descriptor_limit() {
  // macOS reports no hard limit, yet may refuse more than OPEN_MAX, as may its poll.
  constexpr rlim_t kMost = kSystem == System::macos ? 10240 : RLIM_INFINITY;
  rlimit limit = limits();
  limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, kMost));
  check(::setrlimit(RLIMIT_NOFILE, &limit), "cannot raise the limit on open files");
}

}  // namespace odh

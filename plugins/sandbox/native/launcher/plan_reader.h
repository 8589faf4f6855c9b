#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <errno.h>

#include "native/launcher/failure.h"
#include "native/launcher/system.h"
#include "native/plan_format.h"

namespace odh::sandbox {

/// Takes the fields of the plan file one by one.
class PlanReader {
 public:
  /// Maps the file, closes its descriptor and checks its version.
  PlanReader() {
    const long size = must(sys(SYS_lseek, kPlanFd, 0, SEEK_END), kWhat);
    const long start = sys(SYS_mmap, 0, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, kPlanFd, 0);
    next_ = reinterpret_cast<const char*>(must(start, kWhat));
    end_ = next_ + size;
    sys(SYS_close, kPlanFd);
    if (number() != kPlanMagic) reject();
  }

  bool done() const { return next_ == end_; }

  const char* text() {
    const char* field = next_;
    do {
      if (done()) reject();
    } while (*next_++ != '\0');
    return field;
  }

  unsigned number() {
    unsigned value = 0;
    for (const char* digit = text(); *digit != '\0'; ++digit) value = value * 10 + (*digit - '0');
    return value;
  }

  [[noreturn]] static void reject() { fail(EPROTO, kWhat); }

 private:
  static constexpr const char* kWhat = "read the plan at descriptor 4";

  const char* next_;
  const char* end_;
};

}  // namespace odh::sandbox

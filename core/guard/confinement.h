#pragma once

#include <span>

#include "base/fd.h"
#include "base/text.h"
#include "guard/features.h"
#include "policy/file_judge.h"

namespace odh::guard {

/// The command's Landlock rules. By itself it may read and run what it sees and write to devices.
/// It can create, remove and write no file but through the guard, so a call that the guard lets
/// continue stays harmless even if its arguments change afterwards.
Fd landlock_rules(const Features& features, const policy::FileJudge& judge,
                  const Strings& unix_sockets, std::span<const Fd> stdio);

struct Listener {
  int fd = -1;
  bool killable = false;  ///< As Features::killable, now that the kernel has answered.
};

/// Confines the calling process for good. Returns the descriptor on which its calls arrive.
Listener confine_self(const Features& features, bool scoped, int landlock_rules);

}  // namespace odh::guard

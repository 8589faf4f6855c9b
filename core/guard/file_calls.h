#pragma once

#include "guard/context.h"

// Calls that open or change a file. The guard performs them itself, on its own copy of the
// arguments: letting the original continue after a check would be a race.
namespace odh::guard {

Reply open_file(Context& context, const PathArg& path, int flags, mode_t mode);
Reply truncate_file(Context& context, const PathArg& path, off_t length);
/// `flags` are those of fchmodat2.
Reply change_mode(Context& context, const PathArg& path, mode_t mode, int flags);

/// Resolves the place of a file that is to be made, explaining a failure that the policy caused.
Place place_for_new(Context& context, const PathArg& path, bool follow);

}  // namespace odh::guard

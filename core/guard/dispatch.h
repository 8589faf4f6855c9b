#pragma once

#include "guard/context.h"

namespace odh::guard {

/// Decodes an intercepted call's arguments and has its handler answer. May throw Errno.
Reply dispatch(Context& context, Call& call);

}  // namespace odh::guard

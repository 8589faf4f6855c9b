#pragma once

#include "guard/context.h"

// Sending can name a destination too. Where Landlock cannot judge it, the guard does the sending.
namespace odh::guard {

Reply send_to(Context& context, const Call& call);
Reply send_message(Context& context, const Call& call);
Reply send_messages(Context& context, const Call& call);

}  // namespace odh::guard

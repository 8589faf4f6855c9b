#pragma once

#include "egress/http_head.h"
#include "egress/relay.h"

namespace odh::egress {

/// Moves the body that follows `head`, and not a byte more.
Task<> move_body(Relay& relay, const HttpHead& head, Stream& from, Stream& to);

}  // namespace odh::egress

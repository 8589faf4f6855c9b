#pragma once

#include <string>

#include "egress/http_head.h"
#include "egress/stream.h"

// The heads of HTTP/1 messages on a forwarded port.
namespace odh::ports {

/// Reads the rest of a head that starts with `text`. Like a browser it forgives sloppy lines, and
/// returns them corrected. Empty if the stream ends before a head.
egress::Task<std::string> read_head(egress::Stream& from, std::string text);

/// The first line of `text` and the fields that it was parsed into, less odh's cookies.
std::string cleaned_head(std::string_view text, const egress::HttpHead& head);

}  // namespace odh::ports

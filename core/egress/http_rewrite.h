#pragma once

#include <optional>
#include <string>

#include "egress/failure.h"
#include "egress/http_head.h"
#include "egress/upstream.h"

// What the proxy sends. Heads are always written afresh from what was parsed and judged.
namespace odh::egress {

struct RequestUrl {
  Target target;
  std::string path;  ///< With the query. Empty for CONNECT.
};

/// Where a request to a proxy leads. Throws Failure.
RequestUrl url_of(const HttpHead& request);

std::string forwarded_request(const HttpHead& request, const RequestUrl& url,
                              const std::optional<Upstream>& upstream);
std::string forwarded_response(const HttpHead& response, bool keep_alive);
/// Checks the fields after a chunked body, given with their final empty line.
std::string forwarded_trailer(std::string_view trailer);

std::string connect_request(const Target& target, const Upstream& upstream);
/// Stands in for an upstream proxy's own refusal, whose text could hold our password.
Failure upstream_failure(int status);
std::string failure_response(const Failure& failure);

}  // namespace odh::egress

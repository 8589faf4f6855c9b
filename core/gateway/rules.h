#pragma once

#include <string>
#include <string_view>

#include "access/secrets.h"
#include "egress/http_head.h"

// What may pass between a browser and a container. Pure functions.
namespace odh::gateway {

using egress::HttpHead;

/// The values of the fields with this lower-case name, joined as HTTP says; empty if none.
std::string field(const HttpHead& head, std::string_view name);

/// Throws http::Refusal unless the request is for this environment's name, and comes from its own
/// pages or opens one of them in a tab.
void refuse_foreigners(const HttpHead& request, const std::string& environment,
                       const access::Secrets& secrets);

/// The request as a container gets it: with its own `authorization`, and no credential of the
/// browser's. Only a WebSocket remains an upgrade.
HttpHead for_container(HttpHead request, const std::string& authorization);

/// Leaves only the fields that concern the response itself, and adds odh's that keep other sites
/// from using it.
void make_harmless(HttpHead& response);

}  // namespace odh::gateway

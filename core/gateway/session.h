#pragma once

#include "egress/relay.h"
#include "gateway/codes.h"
#include "gateway/upstreams.h"
#include "gateway/visits.h"

namespace odh::gateway {

/// Under /api/, since OpenCode's service worker answers every other navigation by itself.
inline constexpr std::string_view kEntrance = "/api/odh/enter?code=";
/// Leads to OpenCode's page for the workspace, which is known only once OpenCode is up.
inline constexpr const char* kWorkspace = "/api/odh/workspace";

/// What all connections share.
struct Shared {
  egress::Loop& loop;
  std::uint16_t port;
  CurrentToken current_token;
  Codes codes;
  egress::Relay relay;
  Upstreams upstreams;
};

/// Serves a connection for one environment to its end. `received` has been read from it.
Task<> serve(Shared& shared, std::string environment, Fd socket, std::string received);

}  // namespace odh::gateway

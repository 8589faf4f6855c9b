#pragma once

#include <memory>
#include <stop_token>

#include "approvals/request.h"
#include "plugin_host/host.h"

namespace odh::approvals {

constexpr int kPluginTimeoutMs = 30'000;

/// Puts a request to one plugin. A failure, a timeout, a stop and an unknown verdict are denials.
Decision consult(std::shared_ptr<const plugin_host::Instance> plugin, const Request& request,
                 const std::stop_token& stop, int timeout_ms = kPluginTimeoutMs);

/// The combined verdict of the plugins that the config names.
Decision consult_all(plugin_host::Host& host, const config::Config& config, const Environment& env,
                     const Request& request, const std::stop_token& stop);

}  // namespace odh::approvals

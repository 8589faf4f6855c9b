#pragma once

#include "egress/router.h"

// What one connection from a sandbox goes through, from its first byte to its end.
namespace odh::egress {

/// Speaks SOCKS5 or HTTP, as the first byte says.
Task<> serve_proxy_client(Router& router, Stream& client);

/// These throw Failure for what the client has yet to be told in HTTP.
Task<> serve_http(Router& router, Stream& client);
Task<> serve_socks(Router& router, Stream& client);

Task<> serve_host_port_client(Router& router, Stream& client, std::uint16_t port);

}  // namespace odh::egress

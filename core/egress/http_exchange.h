#pragma once

#include <functional>
#include <string>

#include "egress/http_head.h"
#include "egress/relay.h"

namespace odh::egress {

/// The far end of an exchange.
struct HttpServer {
  Stream& stream;
  std::string name;  ///< For messages.
  bool reused = false;
  /// Sees each head before the client does, interim ones too. It may edit it, or throw Failure.
  std::function<void(HttpHead& response)> vet;
};

/// Sends `head`, which stands for `request`, then moves the request's body and the response. After
/// an upgrade it moves bytes both ways until the end. Returns whether the client may send another
/// request. Throws Failure for what the client has yet to be told, and Error if it is best closed.
Task<bool> exchange(Relay& relay, Stream& client, const HttpHead& request, std::string head,
                    const HttpServer& server);

}  // namespace odh::egress

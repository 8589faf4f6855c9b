#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "base/json.h"
#include "hosted/exchange.h"
#include "inside/keep_messages.h"

namespace odh::hosted {

/// One OpenCode process, as JSON over HTTP. Thread-safe. Every function throws Error.
struct Server {
  std::function<Fd()> connect;
  std::string authorization;
  std::string folder;  ///< The workspace.
  std::stop_token stop;
  int timeout_ms = 30'000;

  /// The one that a keeper has announced. `open` gives streams of the link.
  static Server announced(const inside::AgentStatus& status, const std::function<Fd()>& open,
                          const std::string& folder, const std::stop_token& stop);

  /// A POST, unless `body` is null.
  std::unique_ptr<Exchange> send(const std::string& path, const Json& body = {}) const;
  /// The reply, which must be a success. Null if it is not JSON, as for an unknown path.
  Json call(const std::string& path, const Json& body = {}) const;
};

/// Reads the rest of a reply, as `call` does.
Json json_of(Exchange& exchange);

// For replies, in which anything may be missing or of another type. Then these give null, no items,
// "" and 0.
const Json& member(const Json& value, std::string_view dotted_path);
const Json::Array& items(const Json& value);
/// Cut to a length that is fit to show.
std::string text(const Json& value);
/// Between 0 and 10^15.
double amount(const Json& value);

/// Throws Error unless it can be a part of a path.
std::string checked_id(const std::string& id);

}  // namespace odh::hosted

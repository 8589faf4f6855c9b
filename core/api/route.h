#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "access/secrets.h"
#include "http/message.h"

namespace odh::api {

/// A request that has passed the access rules.
struct Call {
  const http::Request& request;
  const access::Secrets& secrets;  ///< As they were when it passed. The token is "" if unusable.
};

enum class Audience : std::uint8_t { signed_in, anyone };

struct Route {
  std::string method;   ///< "GET" also answers HEAD.
  std::string pattern;  ///< "/api/runs/*", where * is any one segment.
  std::function<http::Response(const Call&)> answer;
  Audience audience = Audience::signed_in;
  /// If set, it says which paths are the route's, in place of the pattern.
  std::function<bool(const Strings& path)> claims;
};
using Routes = std::vector<Route>;

/// A header or query parameter; empty if absent.
std::string_view field(const http::Fields& fields, const std::string& name);

/// Applies the access rules, then calls the route. Whatever is not a route for anyone needs a
/// credential, so a stranger cannot even tell which paths exist. Throws http::Refusal.
http::Response dispatch(const Routes& routes, const http::Request& request,
                        const access::Secrets& secrets);

}  // namespace odh::api

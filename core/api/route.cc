#include "api/route.h"

#include <algorithm>

#include "access/rules.h"
#include "http/websocket.h"

namespace odh::api {
namespace {

bool matches(const Route& route, const Strings& path) {
  if (route.claims) return route.claims(path);
  return std::ranges::equal(
      split(route.pattern, '/'), path,
      [](std::string_view wanted, std::string_view got) { return wanted == "*" || wanted == got; });
}

void refuse_foreigners(const http::Fields& headers, const access::Secrets& secrets) {
  if (!access::is_own_host(field(headers, "host"), secrets.port)) {
    throw http::Refusal(421,
                        "odh does not answer to this host name. Use " + secrets.origin() + ".");
  }
  if (headers.contains("origin") && !access::is_own_origin(headers.at("origin"), secrets.port)) {
    throw http::Refusal(403, "only odh's own pages may call it. Use " + secrets.origin() + ".");
  }
}

/// A page cannot add a header to a WebSocket's request, so there the key poses as a subprotocol.
std::string browser_key(const http::Request& request) {
  constexpr std::string_view kPrefix = "odh-key.";
  for (const std::string& protocol : http::websocket::offered_protocols(request)) {
    if (protocol.starts_with(kPrefix)) return protocol.substr(kPrefix.size());
  }
  return std::string(field(request.headers, "x-odh-key"));
}

bool is_signed_in(const http::Request& request, const access::Secrets& secrets) {
  const http::Fields& headers = request.headers;
  return access::is_signed_in(
      {field(headers, "authorization"), field(headers, "cookie"), browser_key(request)}, secrets);
}

http::Response error_with(int status, const std::string& message, http::Fields headers) {
  http::Response response = http::error_response(status, message);
  response.headers.merge(headers);
  return response;
}

}  // namespace

std::string_view field(const http::Fields& fields, const std::string& name) {
  const auto found = fields.find(name);
  return found == fields.end() ? std::string_view() : found->second;
}

http::Response dispatch(const Routes& routes, const http::Request& request,
                        const access::Secrets& secrets) {
  refuse_foreigners(request.headers, secrets);

  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  const Route* chosen = nullptr;
  Strings methods;
  for (const Route& route : routes) {
    if (!matches(route, request.path)) continue;
    methods.push_back(route.method);
    if (route.method == method) chosen = &route;
  }

  const bool for_anyone = chosen && chosen->audience == Audience::anyone;
  if (!for_anyone && !is_signed_in(request, secrets)) {
    return error_with(401,
                      "not signed in. Run `odh open`, or send `Authorization: Bearer <token>`.",
                      {{"WWW-Authenticate", "Bearer"}});
  }
  if (chosen) return chosen->answer({request, secrets});
  if (methods.empty()) throw http::Refusal(404, "there is no such route");
  const std::string allowed = join(methods, ", ");
  return error_with(405, "this route takes only " + allowed, {{"Allow", allowed}});
}

}  // namespace odh::api

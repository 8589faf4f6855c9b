#include "gateway/rules.h"

#include <set>

#include "access/rules.h"
#include "http/message.h"

namespace odh::gateway {
namespace {

using Names = std::set<std::string_view>;

/// Cross-site too, as the dashboard's link is. A browser says the same when such a page is
/// reloaded, and calls the destination empty if a service worker passes the request on.
bool opens_a_tab(const HttpHead& request) {
  return request.method == "GET" && field(request, "sec-fetch-mode") == "navigate" &&
         contains({"document", "empty"}, field(request, "sec-fetch-dest"));
}

/// A list of what may pass, since browsers keep gaining fields that reach beyond one origin.
bool is_harmless(const std::string& name) {
  static const Names kHarmless = {"accept-ranges",
                                  "allow",
                                  "cache-control",
                                  "content-disposition",
                                  "content-encoding",
                                  "content-language",
                                  "content-length",
                                  "content-range",
                                  "content-security-policy",
                                  "content-type",
                                  "date",
                                  "etag",
                                  "expires",
                                  "last-modified",
                                  "link",
                                  "location",
                                  "referrer-policy",
                                  "retry-after",
                                  "transfer-encoding",
                                  "upgrade",
                                  "vary"};
  return kHarmless.contains(name) || name.starts_with("sec-websocket-") ||
         (name.starts_with("x-") && name != "x-frame-options");
}

}  // namespace

std::string field(const HttpHead& head, std::string_view name) {
  Strings values;
  for (const auto& [found, value] : head.fields) {
    if (found.size() == name.size() && to_lower(found) == name) values.push_back(value);
  }
  return join(values, name == "cookie" ? "; " : ", ");
}

void refuse_foreigners(const HttpHead& request, const std::string& environment,
                       const access::Secrets& secrets) {
  constexpr std::string_view kScheme = "http://";
  const auto is_own = [&](std::string_view host) {
    return access::environment_of_host(host, secrets.port) == environment;
  };
  if (!is_own(field(request, "host"))) {
    throw http::Refusal(421, "this connection is for another host name. Make a new one.");
  }
  if (!request.target.starts_with('/')) {
    throw http::Refusal(400, "the request is malformed: its path does not start with /");
  }
  // The cookie alone is not enough: the same name on another port counts as the same site.
  const std::string origin = field(request, "origin");
  const bool own_origin =
      origin.empty() || (origin.starts_with(kScheme) && is_own(origin.substr(kScheme.size())));
  const bool own_site = contains({"", "none", "same-origin"}, field(request, "sec-fetch-site"));
  if (!own_origin || !(own_site || opens_a_tab(request))) {
    throw http::Refusal(403, "only this environment's own pages may call it");
  }
}

HttpHead for_container(HttpHead request, const std::string& authorization) {
  // Connection could name fields to be dropped, ours among them.
  static const Names kWithheld = {"authorization", "connection", "cookie", "x-odh-key"};
  std::erase_if(request.fields,
                [](const auto& it) { return kWithheld.contains(to_lower(it.first)); });
  request.fields.emplace_back("Authorization", authorization);
  // Any other protocol could carry requests that are never looked at.
  request.upgrade = request.upgrade && to_lower(field(request, "upgrade")) == "websocket";
  return request;
}

void make_harmless(HttpHead& response) {
  std::erase_if(response.fields, [](const auto& it) { return !is_harmless(to_lower(it.first)); });
  // A browser enforces every policy that it is given, so the container's cannot undo this one.
  response.fields.insert(response.fields.end(),
                         {{"Content-Security-Policy", "frame-ancestors 'self'"},
                          {"Cross-Origin-Opener-Policy", "same-origin"},
                          {"Cross-Origin-Resource-Policy", "same-origin"}});
}

}  // namespace odh::gateway

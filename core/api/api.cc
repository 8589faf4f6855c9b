#include "api/api.h"

#include "access/token_file.h"
#include "api/routes.h"

namespace odh::api {
namespace {

http::Fields security_headers() {
  return {
      {"Cache-Control", "no-store"},
      {"Content-Security-Policy",
       "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
       "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
       "require-trusted-types-for 'script'"},
      {"Cross-Origin-Opener-Policy", "same-origin"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
      {"Referrer-Policy", "no-referrer"},
      {"X-Content-Type-Options", "nosniff"},
      {"X-Frame-Options", "DENY"},
  };
}

/// Read for every request, so that a reset needs no message to take effect. "" lets nobody in.
std::string current_token(const Locations& locations) {
  try {
    return access::read_token(locations);
  } catch (const Error&) {
    return "";
  }
}

http::Server start_server(http::Loopback loopback, const Locations& locations,
                          const Sources& sources, EventFeed& feed) {
  Routes routes;
  for (const Routes& group : {
           page_routes(Install::current().share_dir() + "/web"),
           run_routes(sources.log, sources.allow),
           approval_routes(sources.approvals, sources.answer),
           sources.more_routes,
           event_routes(feed),
           report_routes(sources.reports),
       }) {
    routes.insert(routes.end(), group.begin(), group.end());
  }
  add_description_routes(routes, Install::current().share_dir() + "/openapi.json");
  const auto answer = [routes, locations, port = loopback.port](const http::Request& request) {
    return dispatch(routes, request, {current_token(locations), port});
  };
  return {std::move(loopback), answer, security_headers()};
}

}  // namespace

Api::Api(http::Loopback loopback, const Locations& locations, const Sources& sources)
    : feed_(sources.log, sources.events, sources.approvals,
            [locations] { return current_token(locations); }),
      server_(start_server(std::move(loopback), locations, sources, feed_)) {}

}  // namespace odh::api

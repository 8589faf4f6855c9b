#include "api/api.h"

#include "access/token_file.h"
#include "api/routes.h"

namespace odh::api {
namespace {

http::Fields security_headers() {
  return {
      {"Cache-Control", "no-store"},
      {"Content-Security-Policy",
       // xterm.js writes style elements and attributes. A style can load nothing from elsewhere.
       "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; "
       "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
       "frame-ancestors 'none'; require-trusted-types-for 'script'"},
      {"Cross-Origin-Opener-Policy", "same-origin"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
      {"Referrer-Policy", "no-referrer"},
      {"X-Content-Type-Options", "nosniff"},
      {"X-Frame-Options", "DENY"},
  };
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
    return dispatch(routes, request, {access::current_token(locations), port});
  };
  return {std::move(loopback), answer, security_headers(), sources.diversion};
}

}  // namespace

Api::Api(http::Loopback loopback, const Locations& locations, const Sources& sources)
    : feed_(sources.log, sources.events, sources.approvals,
            [locations] { return access::current_token(locations); }),
      server_(start_server(std::move(loopback), locations, sources, feed_)) {}

}  // namespace odh::api

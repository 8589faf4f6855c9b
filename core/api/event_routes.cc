#include "api/event_feed.h"
#include "api/routes.h"

namespace odh::api {

Routes event_routes(EventFeed& feed) {
  const auto open_stream = [&feed](const Call& call) -> http::Response {
    if (feed.is_full()) throw http::Refusal(503, "too many event streams are open. Close some.");
    return {.headers = {{"Content-Type", "text/event-stream"}},
            .detach = [&feed, token = call.secrets.token](Fd socket, const std::string& head) {
              feed.attach(std::move(socket), head, token);
            }};
  };
  return {{"GET", "/api/events", open_stream}};
}

}  // namespace odh::api

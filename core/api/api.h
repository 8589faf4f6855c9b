#pragma once

#include <functional>

#include "api/event_feed.h"
#include "api/route.h"
#include "api/routes.h"
#include "approvals/service.h"
#include "base/locations.h"
#include "http/server.h"

namespace odh::api {

/// What the routes report on. It must outlive the Api.
struct Sources {
  store::RunLog& log;
  store::EventBus& events;
  approvals::Service& approvals;
  Reports reports;
  Allow allow;
  Answer answer = std::bind_front(&approvals::Questions::answer, &approvals.questions);
  Routes more_routes;
  http::Diversion diversion;
};

/// Serves the dashboard and the API from construction to destruction.
class Api {
 public:
  Api(http::Loopback loopback, const Locations& locations, const Sources& sources);

 private:
  EventFeed feed_;
  http::Server server_;
};

}  // namespace odh::api

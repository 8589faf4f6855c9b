#pragma once

#include "api/route.h"
#include "base/json.h"

namespace odh::approvals {
class Service;
}
namespace odh::store {
class RunLog;
}

// Each group of routes is defined in a file of its own.
namespace odh::api {

class EventFeed;

/// The dashboard's files, signing in, and the challenge: all that is open to anyone.
Routes page_routes(const std::string& web_dir);
Routes run_routes(store::RunLog& log);
/// As approvals::Questions::answer.
using Answer = std::function<bool(std::int64_t id, const std::string& choice)>;
Routes approval_routes(approvals::Service& service, const Answer& take_answer);
Routes event_routes(EventFeed& feed);
Routes plugin_routes(std::function<Json()> describe_plugins);

}  // namespace odh::api

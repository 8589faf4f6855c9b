#pragma once

#include "api/route.h"
#include "base/json.h"

namespace odh::approvals {
class Service;
}
namespace odh::store {
class RunLog;
struct LoggedDenial;
}  // namespace odh::store

// Each group of routes is defined in a file of its own.
namespace odh::api {

class EventFeed;

/// The dashboard's files, signing in, and the challenge: all that is open to anyone.
Routes page_routes(const std::string& web_dir);
/// Grants what the denial offers to the workspace, or throws Error.
using Allow = std::function<void(const std::string& workspace, const store::LoggedDenial& denial)>;
Routes run_routes(store::RunLog& log, const Allow& allow);
/// As approvals::Questions::answer.
using Answer = std::function<bool(std::int64_t id, const std::string& choice)>;
Routes approval_routes(approvals::Service& service, const Answer& take_answer);
Routes event_routes(EventFeed& feed);

/// What a command prints with --json in a workspace, which is real, or "" for none.
using Report = std::function<Json(const std::string& workspace)>;
struct Reports {
  Report plugins, doctor, config;
};
Routes report_routes(const Reports& reports);

/// The OpenAPI description, and the list of `routes`, which must be complete.
void add_description_routes(Routes& routes, const std::string& openapi_file);

}  // namespace odh::api

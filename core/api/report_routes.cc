#include "api/routes.h"
#include "base/files.h"
#include "base/path.h"

namespace odh::api {
namespace {

std::string workspace_in(const Call& call) {
  const std::string given(field(call.request.query, "workspace"));
  if (given.empty()) return "";
  if (is_absolute(given) && given.find('\0') == std::string::npos) {
    const ResolvedPath found = resolve_path(with_slashes(given));
    if (found.type == FileType::folder) return found.real;
  }
  throw http::Refusal(400, "workspace must be the absolute path of a folder");
}

Route report_route(const std::string& path, const Report& report) {
  return {"GET", path, [report](const Call& call) {
            try {
              return http::json_response(report(workspace_in(call)));
            } catch (const UsageError& error) {
              throw http::Refusal(400, error.what());
            }
          }};
}

}  // namespace

Routes report_routes(const Reports& reports) {
  return {report_route("/api/plugins", reports.plugins),
          report_route("/api/doctor", reports.doctor), report_route("/api/config", reports.config)};
}

}  // namespace odh::api

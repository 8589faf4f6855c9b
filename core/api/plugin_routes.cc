#include "api/routes.h"

namespace odh::api {

Routes plugin_routes(std::function<Json()> describe_plugins) {
  return {{"GET", "/api/plugins", [describe = std::move(describe_plugins)](const Call&) {
             return http::json_response(describe());
           }}};
}

}  // namespace odh::api

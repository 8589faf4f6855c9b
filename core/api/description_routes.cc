#include "api/routes.h"
#include "base/files.h"

namespace odh::api {

void add_description_routes(Routes& routes, const std::string& openapi_file) {
  routes.push_back({"GET", "/api/openapi.json", [openapi_file](const Call&) -> http::Response {
                      constexpr std::size_t kLargestFile = 1 << 20;
                      auto text = read_file(openapi_file, kLargestFile);
                      if (!text) throw Error("there is no " + openapi_file + ". Reinstall odh.");
                      return {200, {{"Content-Type", "application/json"}}, std::move(*text)};
                    }});
  routes.push_back({"GET", "/api/routes"});
  Json::Array listed;
  for (const Route& route : routes) {
    listed.emplace_back(Json::Object{{"method", route.method},
                                     {"path", route.pattern},
                                     {"open", route.audience == Audience::anyone}});
  }
  routes.back().answer = [listed](const Call&) {
    return http::json_response(Json::Object{{"routes", listed}});
  };
}

}  // namespace odh::api

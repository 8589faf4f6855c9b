#include "plugin_tool/posix/claims.h"

namespace odh::plugin_tool {

bool shows_mark(const Captured& ran) {
  return ran.out.find(kMark) != std::string::npos;
}

Json::Object rule(const std::string& key, const Strings& values) {
  return {{key, values}};
}

void expect_twins(const std::string& action, const Json::Object& allowing,
                  const Json::Object& denying,
                  const std::function<bool(const Json::Object& sandbox)>& succeeds) {
  expect(succeeds(allowing),
         "a command could not " + action + ", which is allowed under " + Json(allowing).dump());
  expect(!succeeds(denying),
         "a command could " + action + ", which is denied under " + Json(denying).dump());
}

}  // namespace odh::plugin_tool

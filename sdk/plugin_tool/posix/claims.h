#pragma once

#include "plugin_tool/check.h"
#include "plugin_tool/posix/rig.h"

namespace odh::plugin_tool {

/// A capability that a sandbox backend can claim, and how to hold it to that.
struct Claim {
  std::string name;  ///< ODH_ENFORCES_*
  std::string promise;
  void (*check)(const Rig& rig);  ///< Throws if the promise is broken.
};

std::vector<Claim> file_claims();
std::vector<Claim> network_claims();
std::vector<Claim> process_claims();

/// What a check plants where a command may or may not get at it.
constexpr const char* kMark = "odh-conformance-mark";

bool shows_mark(const Captured& ran);

/// A `sandbox` section with one list.
Json::Object rule(const std::string& key, const Strings& values);

/// `succeeds` must be true under `allowing`, which shows that the attempt is sound, and false under
/// `denying`. `action` completes "a command could ...".
void expect_twins(const std::string& action, const Json::Object& allowing,
                  const Json::Object& denying,
                  const std::function<bool(const Json::Object& sandbox)>& succeeds);

}  // namespace odh::plugin_tool

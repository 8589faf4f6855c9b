#include "protocol/limit_denials.h"

namespace odh::protocol {

Denial limit_denial(const char* what, const std::string& key, const std::string& value) {
  return {"limit", what, "sandbox.limits." + key + " is " + value,
          "Raise sandbox.limits." + key + " in odh's config, or in .odh.json if that sets it."};
}

Denial wall_limit(const Limits& limits) {
  std::string seconds = std::to_string(double(limits.wall_ms) / 1000);
  seconds.erase(seconds.find_last_not_of('0') + 1);
  if (seconds.ends_with('.')) seconds.pop_back();
  if (!limits.wall_is_flag) return limit_denial("wall time", "wall_seconds", seconds);
  return {"limit", "wall time", "--timeout is " + seconds, "Pass a longer --timeout."};
}

}  // namespace odh::protocol

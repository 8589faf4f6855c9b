#include "config/config.h"

namespace odh::config {

const Json& default_policy() {
  static const Json policy = parse_json(
#include "default-policy.json.inc"
  );
  return policy;
}

}  // namespace odh::config

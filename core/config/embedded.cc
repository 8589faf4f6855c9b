#include "config/config.h"

namespace odh::config {

const char* const kExampleJson =
#include "odh.example.json.inc"
    ;

const char* const kExampleIni =
#include "odh.example.ini.inc"
    ;

const Json& default_policy() {
  static const Json policy = parse_json(
#include "default-policy.json.inc"
  );
  return policy;
}

}  // namespace odh::config

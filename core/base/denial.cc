#include "base/denial.h"

#include "base/json.h"

namespace odh {

Json to_json(const Denial& denial) {
  return Json::Object{{"kind", denial.kind},
                      {"target", denial.target},
                      {"rule", denial.rule},
                      {"remedy", denial.remedy}};
}

}  // namespace odh

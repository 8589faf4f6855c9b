#include "base/denial.h"

#include "base/json.h"

namespace odh {

bool add_if_new(std::vector<Denial>& list, const Denial& denial) {
  for (const Denial& other : list) {
    // Reads are mostly guessed at afterwards; what was seen to happen to that path says more.
    if (other.target == denial.target && (other.kind == denial.kind || denial.kind == "read"))
      return false;
  }
  list.push_back(denial);
  return true;
}

Json to_json(const Denial& denial) {
  return Json::Object{{"kind", denial.kind},
                      {"target", denial.target},
                      {"rule", denial.rule},
                      {"remedy", denial.remedy}};
}

}  // namespace odh

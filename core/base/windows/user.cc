#include "base/user.h"

namespace odh {

bool is_superuser() {
  return false;
}

bool is_closed_to_others(const std::string&) {
  return false;
}

}  // namespace odh

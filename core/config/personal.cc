#include "config/personal.h"

namespace odh::config {

Personal personal_for(const Config& config, const std::string& /*project*/) {
  return config.personal;
}

}  // namespace odh::config

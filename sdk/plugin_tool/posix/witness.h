#pragma once

#include <string>
#include <thread>

#include "base/fd.h"

namespace odh::plugin_tool {

/// A server outside the sandbox. It answers every HTTP request on `listener` with `body`.
class Witness {
 public:
  Witness(Fd listener, const std::string& body);

 private:
  Fd listener_;
  std::jthread thread_;
};

}  // namespace odh::plugin_tool

#include "protocol/wrapping.h"

#include "base/environment.h"

namespace odh::protocol {

Strings ShimStart::environment() const {
  Environment whole(env);
  const Environment own = Environment::current();
  for (const std::string& name : kept_variables) {
    if (!own.get(name).empty()) whole.set(name, own.get(name));
  }
  return whole.entries();
}

}  // namespace odh::protocol

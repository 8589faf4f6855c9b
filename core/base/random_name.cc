#include "base/random_name.h"

#include <random>

#include "base/text.h"

namespace odh {

std::string random_name() {
  std::random_device source;
  const std::uint32_t words[] = {source(), source(), source(), source()};
  return to_hex({reinterpret_cast<const char*>(words), sizeof words});
}

}  // namespace odh

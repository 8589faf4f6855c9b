#include "base/random.h"

#include <sys/random.h>
#include <unistd.h>

#include "base/error.h"

namespace odh {

std::string random_bytes(std::size_t size) {
  std::string bytes(size, '\0');
  check(::getentropy(bytes.data(), bytes.size()), "cannot get random bytes");
  return bytes;
}

}  // namespace odh

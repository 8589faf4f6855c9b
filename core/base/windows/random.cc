#include "base/random.h"

#include <windows.h>
// This needs the declarations above.
#include <bcrypt.h>

#include "base/error.h"

namespace odh {

std::string random_bytes(std::size_t size) {
  std::string bytes(size, '\0');
  if (::BCryptGenRandom(nullptr, reinterpret_cast<UCHAR*>(bytes.data()), static_cast<ULONG>(size),
                        BCRYPT_USE_SYSTEM_PREFERRED_RNG) != 0) {
    throw Error("cannot get random bytes: the system's generator failed");
  }
  return bytes;
}

}  // namespace odh

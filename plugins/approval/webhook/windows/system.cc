#include "webhook/system.h"

#include <windows.h>

namespace odh::approval {

void keep_from_children(std::uintptr_t socket) {
  ::SetHandleInformation(reinterpret_cast<HANDLE>(socket), HANDLE_FLAG_INHERIT, 0);
}

// OpenSSL's default paths are those of the machine that built it, where anyone may make folders.
void trust_system_roots(SSL_CTX* context) {
  ::SSL_CTX_load_verify_store(context, "org.openssl.winstore:");
}

}  // namespace odh::approval

#include "webhook/system.h"

#include <fcntl.h>

namespace odh::approval {

void keep_from_children(std::uintptr_t socket) {
  ::fcntl(static_cast<int>(socket), F_SETFD, FD_CLOEXEC);
}

void trust_system_roots(SSL_CTX* context) {
  ::SSL_CTX_set_default_verify_paths(context);
}

}  // namespace odh::approval

#pragma once

#include <openssl/ssl.h>

#include <cstdint>

namespace odh::approval {

/// Keeps the programs that odh starts from inheriting the socket.
void keep_from_children(std::uintptr_t socket);

/// Trusts the certificate authorities that the system does.
void trust_system_roots(SSL_CTX* context);

}  // namespace odh::approval

#pragma once

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#endif

#include <cstddef>

#include "base/fd.h"

// The system's socket declarations, and the little that differs between systems in using them.
// Include it in sources only, and prefer socket.h.
namespace odh::sockets {

using Native = decltype(::socket(0, 0, 0));

/// Must precede any call to the system that does not take a socket.
void start();

Native native(int socket);
/// Passes on a call's result. If that is negative, errno says why.
std::ptrdiff_t with_errno(std::ptrdiff_t result);
/// The errno value for what SO_ERROR reports.
int errno_for(int code);

/// A non-blocking TCP socket; empty on failure.
Fd open(int family);

extern const int kSendFlags, kReceiveFlags;
/// The option that lets a listener take its port at once after a restart, and keeps others off it.
extern const int kOwnPort;
extern const int kKeepAliveIdle;

}  // namespace odh::sockets

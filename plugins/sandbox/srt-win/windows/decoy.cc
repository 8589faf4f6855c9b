#include "srt-win/decoy.h"

#include <winsock2.h>

#include <stdexcept>

namespace odh::sandbox::srt_win {

Decoy open_decoy() {
  WSADATA library;
  if (::WSAStartup(MAKEWORD(2, 2), &library) != 0)
    throw std::runtime_error("Winsock did not start");
  const SOCKET socket =
      ::WSASocketW(AF_INET, SOCK_STREAM, 0, nullptr, 0, WSA_FLAG_NO_HANDLE_INHERIT);
  const std::shared_ptr<void> owner(nullptr, [socket](void*) {
    ::closesocket(socket);
    ::WSACleanup();
  });
  sockaddr_in address{.sin_family = AF_INET};
  address.sin_addr.s_addr = ::htonl(INADDR_LOOPBACK);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  int size = sizeof address;
  if (::bind(socket, generic, size) != 0 || ::listen(socket, SOMAXCONN) != 0 ||
      ::getsockname(socket, generic, &size) != 0)
    throw std::runtime_error("cannot listen on 127.0.0.1");
  return {owner, ::ntohs(address.sin_port)};
}

}  // namespace odh::sandbox::srt_win

#pragma once

#include "guard/context.h"

// The network namespace confines every address but one kind: a Unix socket's path.
namespace odh::guard {

/// A socket address that is safe for the guard to use on the caller's behalf.
struct Destination {
  std::string address;  ///< A sockaddr. For a path it leads to `socket_file`.
  Fd socket_file;
};

/// Copies an address from the caller. Fails the call if it is a host socket that is not allowed.
Destination destination(Context& context, const Call& call, std::uint64_t address, int size);

Reply bind_socket(Context& context, const Call& call);
Reply connect_socket(Context& context, const Call& call);

}  // namespace odh::guard

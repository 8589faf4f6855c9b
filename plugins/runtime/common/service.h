#pragma once

#include "common/client.h"
#include "common/descriptors.h"

// A program in the background that answers on a socket in the private folder.
namespace odh::runtime {

/// Locks a file of the private folder, as flock's `kind`, until the result is closed. Whoever holds
/// it exclusively may remove it.
Fd lock_file(const sdk::RuntimeCall& call, const std::string& path, int kind);

/// Connects to `socket`, having started the process that `launch` gives if nothing listens there.
/// Its stderr is in SOCKET.log, and `failed` gets the end of that, or "".
Fd connect_or_start(const sdk::Host& host, const sdk::RuntimeCall& call, const std::string& socket,
                    const std::function<sdk::Process()>& launch,
                    const std::function<Unavailable(const std::string& said)>& failed);

}  // namespace odh::runtime

#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "base/fd.h"

namespace odh::runs {

/// A sandbox's network namespace, held open so that another run can enter it.
struct Network {
  /// From the descriptor that a guard sent. Null if it cannot be entered again.
  static std::shared_ptr<Network> adopt(Fd space);

  Fd owner;  ///< The user namespace to enter first.
  Fd space;
  std::atomic<bool> used = false;  ///< Closed connections linger in it for a minute.
};

/// Namespaces that finished runs left untouched. Making and destroying one is a third of the cost
/// of a sandbox. Thread-safe.
class SpareNetworks {
 public:
  std::shared_ptr<Network> take();
  /// Only if it is unused, and this is its last holder.
  void keep(std::shared_ptr<Network> network);

 private:
  std::mutex mutex_;
  std::vector<std::shared_ptr<Network>> spare_;
};

/// Makes a socket from inside a sandbox listen on its loopback, if the guard could not.
void finish_listener(int socket, std::uint16_t port);

}  // namespace odh::runs

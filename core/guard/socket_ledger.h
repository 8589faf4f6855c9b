#pragma once

#include <array>
#include <cstdint>
#include <set>

#include "base/fd.h"

namespace odh::guard {

/// The Unix sockets made inside the sandbox, as opposed to the host's. The runs of a scope share
/// one ledger, a file that their guards append to.
class SocketLedger {
 public:
  explicit SocketLedger(Fd file) : file_(std::move(file)) {}

  /// Both take an O_PATH handle on the socket's file.
  void record(int socket_file);
  bool holds(int socket_file);

 private:
  /// Device, inode and time of birth: an inode's number alone is used again.
  using Identity = std::array<std::int64_t, 3>;
  static Identity identify(int socket_file);

  Fd file_;
  std::int64_t read_so_far_ = 0;
  std::set<Identity> known_;
};

}  // namespace odh::guard

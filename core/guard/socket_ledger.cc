#include "guard/socket_ledger.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <unistd.h>

#include "guard/call.h"

namespace odh::guard {

SocketLedger::Identity SocketLedger::identify(int socket_file) {
  struct statx details{};
  or_fail(::statx(socket_file, "", AT_EMPTY_PATH, STATX_INO | STATX_BTIME, &details));
  return {static_cast<std::int64_t>(makedev(details.stx_dev_major, details.stx_dev_minor)),
          static_cast<std::int64_t>(details.stx_ino),
          details.stx_btime.tv_sec * 1'000'000'000 + details.stx_btime.tv_nsec};
}

void SocketLedger::record(int socket_file) {
  Identity identity = identify(socket_file);
  const iovec entry{identity.data(), sizeof identity};
  or_fail(::pwritev2(file_.get(), &entry, 1, 0, RWF_APPEND));
}

bool SocketLedger::holds(int socket_file) {
  Identity entry;
  while (::pread(file_.get(), entry.data(), sizeof entry, read_so_far_) == sizeof entry) {
    known_.insert(entry);
    read_so_far_ += sizeof entry;
  }
  return known_.contains(identify(socket_file));
}

}  // namespace odh::guard

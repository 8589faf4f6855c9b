#include "store/doorbell.h"

#include <sys/inotify.h>

#include <array>

#include "base/pause.h"
#include "base/private_file.h"

namespace odh::store {
namespace {

/// Closing it is the ring.
std::string bell_of(const Database& database) {
  return database.path() + "-bell";
}

}  // namespace

void ring(const Database& database) {
  create_private_file(bell_of(database), IfExists::open);
}

Doorbell::Doorbell(const Database& database) : watch_(::inotify_init1(IN_CLOEXEC)) {
  ring(database);
  if (::inotify_add_watch(watch_.get(), bell_of(database).c_str(), IN_CLOSE_WRITE) < 0)
    watch_.reset();
}

void Doorbell::wait(const std::stop_token& stop) const {
  constexpr int kLongestMs = 10'000, kWithoutWatchMs = 200;
  if (!watch_) {  // The user may have none left.
    pause_for(kWithoutWatchMs, stop);
    return;
  }
  const std::stop_callback wake(stop, [this] { stopped_.ring(); });
  if ((wait_any_readable(std::array{watch_.get(), stopped_.fd()}, kLongestMs) & 1) != 0)
    read_some(watch_.get(), 4096);
}

}  // namespace odh::store

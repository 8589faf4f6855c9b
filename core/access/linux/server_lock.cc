#include "access/server_lock.h"

#include <fcntl.h>

#include <cerrno>

#include "base/error.h"
#include "base/files.h"

// The server locks byte 0 of an empty file, and then the byte whose offset is its port.
namespace odh::access {
namespace {

std::string lock_file(const Locations& locations) {
  return locations.state_dir + "/server.lock";
}

bool lock_byte(const Fd& file, off_t offset) {
  struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
  return ::fcntl(file.get(), F_OFD_SETLK, &lock) == 0;
}

/// Keeps the two locks apart: adjacent ones would merge.
constexpr off_t kPortBase = 2;

}  // namespace

ServerLock::ServerLock(const Locations& locations) {
  const std::string path = lock_file(locations);
  make_folders(locations.state_dir);
  file_.reset(
      check(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), "cannot open " + path));
  if (lock_byte(file_, 0)) return;
  if (errno != EAGAIN && errno != EACCES) throw_errno("cannot lock " + path);
  const auto port = server_port(locations);
  throw Error("odh is already running" + (port ? " on port " + std::to_string(*port) : "") +
              " for " + locations.state_dir + ". Use `odh open` to reach it, or stop it first.");
}

void ServerLock::announce(std::uint16_t port) const {
  if (!lock_byte(file_, kPortBase + port)) throw_errno("cannot record the server's port");
}

std::optional<std::uint16_t> server_port(const Locations& locations) {
  const Fd file(::open(lock_file(locations).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = kPortBase, .l_len = 0};
  if (!file || ::fcntl(file.get(), F_OFD_GETLK, &lock) < 0 || lock.l_type == F_UNLCK) {
    return std::nullopt;
  }
  return static_cast<std::uint16_t>(lock.l_start - kPortBase);
}

}  // namespace odh::access

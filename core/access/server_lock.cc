#include "access/server_lock.h"

#include "base/error.h"
#include "base/files.h"

// The server locks byte 0 of an empty file, and then the byte whose offset is its port.
namespace odh::access {
namespace {

std::string lock_file(const Locations& locations) {
  return locations.state_dir + "/server.lock";
}

LockFile opened(const Locations& locations) {
  make_folders(locations.state_dir);
  return LockFile(lock_file(locations));
}

/// Keeps the two locks apart: adjacent ones would merge.
constexpr std::int64_t kPortBase = 2, kPorts = 65536;

}  // namespace

ServerLock::ServerLock(const Locations& locations) : file_(opened(locations)) {
  if (file_.try_lock(0)) return;
  const auto port = server_port(locations);
  throw Error("odh is already running" + (port ? " on port " + std::to_string(*port) : "") +
              " for " + locations.state_dir + ". Use `odh open` to reach it, or stop it first.");
}

void ServerLock::announce(std::uint16_t port) const {
  file_.lock(kPortBase + port);
}

std::optional<std::uint16_t> server_port(const Locations& locations) {
  const auto file = LockFile::watch(lock_file(locations));
  const auto locked = file ? file->find_locked(kPortBase, kPorts) : std::nullopt;
  if (!locked) return std::nullopt;
  return static_cast<std::uint16_t>(*locked - kPortBase);
}

}  // namespace odh::access

#include "podman/service.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cstring>

namespace odh::runtime {
namespace {

constexpr int kStartMs = 20'000, kPauseMs = 4;

bool matters_to_podman(const std::string& entry) {
  const std::string name = entry.substr(0, entry.find('='));
  return name == "HOME" || name.starts_with("CONTAINERS_") || name.starts_with("STORAGE_") ||
         name == "XDG_CONFIG_HOME" || name == "XDG_DATA_HOME" || name == "XDG_RUNTIME_DIR" ||
         boost::iends_with(name, "_proxy");
}

/// Held until it is closed.
Fd lock(const Engine& podman, const std::string& socket) {
  const std::string folder = make_private_folder(podman.call);
  Fd file(::open((socket + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600));
  if (!file) {
    throw Unavailable("cannot write in " + folder + ": " + std::strerror(errno),
                      "Point XDG_RUNTIME_DIR at a folder of your own.");
  }
  while (::flock(file.get(), LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK) {
    wait_for(-1, 0, podman.cancel_fd(), kPauseMs);
  }
  return file;
}

Fd start_service(const Engine& podman, const std::string& socket) {
  const std::string log_path = socket + ".log";
  // With these of a systemd unit, containers would end with the unit, or get its sockets.
  const Strings env =
      without_variables(podman.call.env(), {"INVOCATION_ID", "NOTIFY_SOCKET", "LISTEN_FDS"});
  ::unlink(socket.c_str());
  ::unlink(log_path.c_str());
  {
    // The service inherits this lock, and so holds it until it ends.
    const Fd log(::open(log_path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    ::flock(log.get(), LOCK_EX);
    sdk::run(podman.host,
             {.argv = {podman.program(), "system", "service", "--time=300", "unix://" + socket},
              .env = env,
              .err = log.get(),
              .detach = true},
             nullptr);
  }
  const Fd log(::open(log_path.c_str(), O_RDONLY | O_CLOEXEC));
  for (int waited = 0; waited < kStartMs && ::flock(log.get(), LOCK_EX | LOCK_NB) < 0;
       waited += kPauseMs) {
    wait_for(-1, 0, podman.cancel_fd(), kPauseMs);
    if (Fd connection = connect_to(socket)) return connection;
  }
  const std::string said = last_lines(read_text(log_path));
  throw podman.unreachable(said.empty() ? "`podman system service` did not start" : said);
}

}  // namespace

std::string service_socket(const Engine& podman) {
  Strings env = podman.call.env();
  std::ranges::sort(env);
  std::string identity = podman.program();
  struct stat about{};
  if (::stat(identity.c_str(), &about) == 0) identity += std::to_string(about.st_ctime);
  for (const std::string& entry : env) identity += matters_to_podman(entry) ? "\n" + entry : "";
  return private_folder(podman.call) + "/podman-" +
         std::to_string(std::hash<std::string>()(identity)) + ".sock";
}

Fd connect_to_service(const Engine& podman) {
  const std::string socket = service_socket(podman);
  if (Fd connection = connect_to(socket)) return connection;
  if (errno == ENAMETOOLONG) {
    throw Unavailable(socket + " is too long for a socket",
                      "Point XDG_RUNTIME_DIR at a folder of your own with a short path.");
  }
  const Fd held = lock(podman, socket);
  if (Fd connection = connect_to(socket)) return connection;
  return start_service(podman, socket);
}

}  // namespace odh::runtime

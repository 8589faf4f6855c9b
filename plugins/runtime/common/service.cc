#include "common/service.h"
#include "common/folders.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

namespace odh::runtime {
namespace {

constexpr int kStartMs = 20'000, kPauseMs = 4;

void start(const sdk::Host& host, sdk::Process process, const std::string& log_path) {
  ::unlink(log_path.c_str());
  // The service inherits this lock, and so holds it until it ends.
  const Fd log(::open(log_path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  ::flock(log.get(), LOCK_EX);
  process.err = log.get();
  process.detach = true;
  sdk::run(host, process, nullptr);
}

}  // namespace

Fd lock_file(const sdk::RuntimeCall& call, const std::string& path, int kind) {
  const std::string folder = make_folder(private_folder(call));
  for (;;) {
    Fd file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600));
    if (!file) {
      throw Unavailable("cannot write in " + folder + ": " + std::strerror(errno),
                        "Point XDG_RUNTIME_DIR at a folder of your own.");
    }
    while (::flock(file.get(), kind | LOCK_NB) < 0 && errno == EWOULDBLOCK) {
      wait_for(-1, 0, call.cancel()->fd, kPauseMs);
    }
    struct stat about{};
    if (::fstat(file.get(), &about) < 0 || about.st_nlink > 0) return file;
  }
}

Fd connect_or_start(const sdk::Host& host, const sdk::RuntimeCall& call, const std::string& socket,
                    const std::function<sdk::Process()>& launch,
                    const std::function<Unavailable(const std::string& said)>& failed) {
  if (Fd connection = connect_to(socket)) return connection;
  if (errno == ENAMETOOLONG) {
    throw Unavailable(socket + " is too long for a socket",
                      "Point XDG_RUNTIME_DIR at a folder of your own with a short path.");
  }
  const Fd held = lock_file(call, socket + ".lock", LOCK_EX);
  if (Fd connection = connect_to(socket)) return connection;
  const std::string log_path = socket + ".log";
  ::unlink(socket.c_str());
  start(host, launch(), log_path);
  const Fd log(::open(log_path.c_str(), O_RDONLY | O_CLOEXEC));
  for (int waited = 0; waited < kStartMs && ::flock(log.get(), LOCK_EX | LOCK_NB) < 0;
       waited += kPauseMs) {
    wait_for(-1, 0, call.cancel()->fd, kPauseMs);
    if (Fd connection = connect_to(socket)) return connection;
  }
  throw failed(last_lines(read_text(log_path)));
}

}  // namespace odh::runtime

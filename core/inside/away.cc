#include "inside/away.h"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "base/channel.h"
#include "base/error.h"
#include "base/files.h"
#include "inside/keep_messages.h"

namespace odh::inside {

void give_volumes() {
  namespace fs = std::filesystem;
  fs::permissions(kAgentFolder, fs::perms::all);
  struct stat user{}, now{};
  check(::stat("/proc/1", &user), "cannot tell the container's user");
  check(::stat(kWorkspace, &now), "cannot find the workspace");
  if (now.st_uid == user.st_uid) return;
  const auto give = [&](const fs::path& path) {
    check(::lchown(path.c_str(), user.st_uid, user.st_gid),
          "cannot give the workspace to its user");
  };
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(kWorkspace)) {
    struct stat about{};
    // What a service wrote as another user stays theirs.
    if (::lstat(entry.path().c_str(), &about) == 0 && about.st_uid == now.st_uid)
      give(entry.path());
  }
  // Last, so that an interrupted run is taken up again.
  give(kWorkspace);
}

std::stop_token succeed_last_helper() {
  constexpr int kPatienceMs = 5000;
  const std::string socket = kAgentFolder + ("/link-" + std::to_string(::getuid()));
  if (const Fd last = connect_unix(socket)) wait_readable(last.get(), kPatienceMs);
  const std::stop_source succeeded;
  // The next one's connection is never accepted, and so ends with this process.
  std::thread([succeeded, listener = listen_unix(socket)]() mutable {
    wait_readable(listener.get(), -1);
    succeeded.request_stop();
    listener.release();
  }).detach();
  return succeeded.get_token();
}

}  // namespace odh::inside

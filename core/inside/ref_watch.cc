#include "inside/ref_watch.h"

#include <sys/inotify.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/clock.h"
#include "base/files.h"
#include "base/path.h"

namespace odh::inside {
namespace {

/// git takes several steps for one commit.
constexpr std::chrono::milliseconds kPause{200};
/// Where the user's watches have run out.
constexpr int kBlindMs = 1000;

class Look {
 public:
  /// It watches each folder before it reads it, unless `watch` is -1.
  explicit Look(int watch) : watch_(watch) {}

  void at_git_dir(const std::string& path) {
    for (const auto& [name, type] : entries(path)) {
      if (name.ends_with(".lock") || name.find("index") != std::string::npos) continue;
      if (name == "HEAD" || name == "packed-refs") {
        at_file(join_path(path, name));
      } else {
        add(join_path(path, name));
      }
    }
    at_refs(path + "/refs");
    at_file(path + "/logs/refs/stash");
  }

  std::string digest() const { return std::to_string(sum_); }
  bool is_blind() const { return is_blind_; }

 private:
  std::vector<FolderEntry> entries(const std::string& path) {
    constexpr unsigned kChanges = IN_CREATE | IN_DELETE | IN_MOVE;
    if (watch_ < 0 || ::inotify_add_watch(watch_, path.c_str(), kChanges) < 0) is_blind_ = true;
    return list_folder(path);
  }

  void at_refs(const std::string& path) {
    for (const auto& [name, type] : entries(path)) {
      if (type == FileType::folder) at_refs(join_path(path, name));
      if (type == FileType::file && !name.ends_with(".lock")) at_file(join_path(path, name));
    }
  }

  void at_file(const std::string& path) {
    const FileStamp stamp = stamp_of(path);
    add(path + " " + std::to_string(stamp.inode) + " " + std::to_string(stamp.changed_ns));
  }

  void add(const std::string& text) { sum_ += std::hash<std::string>()(text); }

  int watch_;
  std::size_t sum_ = 0;
  bool is_blind_ = false;
};

}  // namespace

std::string await_refs(const Strings& git_dirs, const std::string& known, int timeout_ms) {
  const std::int64_t deadline = steady_ms() + timeout_ms;
  const Fd watch(timeout_ms > 0 ? ::inotify_init1(IN_CLOEXEC) : -1);
  for (;;) {
    Look look(watch.get());
    for (const std::string& git_dir : git_dirs) look.at_git_dir(git_dir);
    const int left = static_cast<int>(deadline - steady_ms());
    if (look.digest() != known || left <= 0) return look.digest();
    if (look.is_blind()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(std::min(left, kBlindMs)));
    } else if (wait_readable(watch.get(), left)) {
      std::this_thread::sleep_for(kPause);
      read_some(watch.get(), 1 << 16);
    }
  }
}

}  // namespace odh::inside

#include "checkouts/inside_git.h"

#include <thread>

#include "base/error.h"
#include "base/memory_file.h"
#include "checkouts/host_git.h"

namespace odh::checkouts {
namespace {

constexpr int kTimeoutMs = 120'000, kNoGit = 127;
constexpr std::size_t kLargestPack = std::size_t{1} << 30, kLongestAnswer = 16 << 20,
                      kLongestMessage = 1 << 16;
constexpr const char* kLacksGit = "the environment has no git on its PATH";

/// A pipe whose first `limit` bytes go to a file. The rest is dropped.
class Drain {
 public:
  Drain(int file, std::size_t limit)
      : thread_([=, this](const std::stop_token& stop) { copy(file, limit, stop); }) {}

  int fd() const { return pipe_.write.get(); }
  /// Whether the file got everything.
  bool finish() {
    pipe_.write.reset();
    thread_.request_stop();
    thread_.join();
    return whole_;
  }

 private:
  void copy(int file, std::size_t left, const std::stop_token& stop) {
    while (whole_ || !stop.stop_requested()) {
      const bool ending = stop.stop_requested();
      if (!wait_readable(pipe_.read.get(), 100)) {
        if (ending) return;
        continue;
      }
      try {
        const std::string bytes = read_some(pipe_.read.get(), 1 << 16);
        if (bytes.empty()) return;
        whole_ = whole_ && bytes.size() <= left;
        if (!whole_) continue;
        left -= bytes.size();
        write_all(file, bytes);
      } catch (const Error&) {
        whole_ = false;
      }
    }
  }

  Pipe pipe_ = make_pipe();
  bool whole_ = true;
  std::jthread thread_;
};

}  // namespace

Ending run_bounded(const RunInside& run, const Strings& argv, int in, int file, std::size_t limit,
                   int timeout_ms) {
  const Fd said = memory_file("");
  Drain out(file, limit), err(said.get(), kLongestMessage);
  const int status = run(argv, in, out.fd(), err.fd(), timeout_ms);
  err.finish();
  if (!out.finish() && file >= 0) {
    throw Error(limit == kLargestPack ? "it takes more than 1 GiB, or the disk is full"
                                      : "the environment's answer is too long");
  }
  return {status, complaint(read_from_start(said, kLongestMessage))};
}

bool InsideGit::run(const std::string& script, int in, int file, std::size_t limit) const {
  const std::string start = R"(command -v git >/dev/null || exit 127
export GIT_DIR="$1" GIT_WORK_TREE="$2" GIT_INDEX_FILE="$1/index"
cd "$2" || exit
)";
  const Ending ending = run_bounded(
      run_, {"/bin/sh", "-c", start + script, "sh", loan_.inner_git_dir, loan_.inner_checkout}, in,
      file, limit, kTimeoutMs);
  if (ending.status == 0 || ending.status == kNoGit) return ending.status == 0;
  throw Error("in the environment, " + ending.complaint);
}

std::string InsideGit::output(const std::string& script, int in) const {
  const Fd file = memory_file("");
  if (!run(script, in, file.get(), kLongestAnswer)) throw Error(kLacksGit);
  return read_from_start(file, kLongestAnswer);
}

void InsideGit::pack(const std::string& revisions, int file) const {
  if (!run("exec git pack-objects --revs --stdout --delta-base-offset -q",
           memory_file(revisions).get(), file, kLargestPack)) {
    throw Error(kLacksGit);
  }
}

void InsideGit::change_index(const std::string& script) const {
  // Without git nothing was staged there, and one that is installed later finds all in order.
  if (loan_.is_read_only || !run(script)) copy_index(loan_.host().own(), loan_.inside().own());
}

void InsideGit::move_index(const std::string& from, const std::string& to) const {
  change_index("from=" + from + " to=" + to + R"sh(
tree=$(git write-tree)
if said=$(git read-tree -i -m $from $to 2>&1); then
  # Where a staged file meets a new folder, or the reverse, read-tree drops one without a word.
  gone() { git diff-index --cached --name-only --diff-filter=D $1 --; }
  test "$({ gone ${tree:-$from}; gone $from; gone $from; } | sort | uniq -u)" || exit 0
fi
case $said in *index.lock*) echo "$said" >&2; exit 1;; esac
if test "$tree"; then
  commit=$(git -c user.name=odh -c user.email=odh@localhost commit-tree -m Staged $tree) &&
    git update-ref refs/staged/$(printf %.8s $commit) $commit || exit
fi
exec git read-tree -i --reset $to)sh");
}

void InsideGit::reset_index(const std::string& tree) const {
  change_index("exec git read-tree -i --reset " + tree);
}

}  // namespace odh::checkouts

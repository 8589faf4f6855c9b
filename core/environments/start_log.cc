#include "environments/start_log.h"

#include <fstream>
#include <mutex>
#include <utility>

#include "base/files.h"

namespace odh::environments {
namespace {

constexpr std::size_t kLongestLine = 16 << 10, kLargestLog = 4 << 20;

std::string log_in(const std::string& store) {
  return store + "/start.log";
}

std::string whole_lines(std::ifstream file, std::uint64_t from, std::uint64_t most) {
  std::string text(most, '\0');
  file.seekg(static_cast<std::streamoff>(from)).read(text.data(), std::ssize(text));
  text.resize(file.gcount());
  text.resize(text.rfind('\n') + 1);
  return text;
}

std::string without_colours(std::string_view line) {
  std::string plain;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line.substr(at).starts_with("\033[")) {
      at = std::min(line.find_first_not_of("0123456789;?", at + 2), line.size());
    } else {
      plain += line[at] == '\t' ? ' ' : line[at];
    }
  }
  return plain;
}

class Lines {
 public:
  explicit Lines(std::function<void(std::string_view)> say) : say_(std::move(say)) {}
  Lines(const Lines&) = delete;
  ~Lines() {
    try {
      if (!line_.empty()) add("\n");
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): nobody is listening.
    }
  }

  void add(std::string_view text) {
    const std::lock_guard lock(mutex_);
    std::string whole;
    for (const char c : text) {
      const bool ends = c == '\n' || c == '\r';
      if (!ends) line_ += c;
      if (line_.empty() || (!ends && line_.size() < kLongestLine)) continue;
      whole += printable(without_colours(std::exchange(line_, ""))) + "\n";
    }
    if (!whole.empty()) say_(whole);
  }

 private:
  std::function<void(std::string_view)> say_;
  std::mutex mutex_;
  std::string line_;
};

}  // namespace

runtimes::Progress for_hostile_text(const runtimes::Progress& safe) {
  return {[lines = std::make_shared<Lines>(safe.say)](std::string_view text) { lines->add(text); },
          safe.stop};
}

runtimes::Progress with_start_log(const runtimes::Progress& progress, const std::string& store) {
  struct Log {
    std::mutex mutex;
    std::ofstream file;
    std::size_t size = 0;
  };
  const auto log = std::make_shared<Log>();
  log->file.open(log_in(store), std::ios::app);
  log->size = stamp_of(log_in(store)).size;
  return {[log, say = progress.say](std::string_view text) {
            const std::lock_guard lock(log->mutex);
            log->size += text.size();
            if (log->size <= kLargestLog) log->file << text << std::flush;
            say(text);
          },
          progress.stop};
}

void clear_start_log(const std::string& store) {
  replace_file(log_in(store), "");
}

std::string read_start_log(const std::string& store) {
  return whole_lines(std::ifstream(log_in(store)), 0, stamp_of(log_in(store)).size);
}

StartLogTail::StartLogTail(const std::string& store) : path_(log_in(store)) {}

StartLogTail::Lines StartLogTail::take(const std::function<bool()>& wanted) {
  // More than the longest line, in which a byte may have become four.
  constexpr std::uint64_t kMostAtOnce = 5 * kLongestLine;
  const FileStamp now = stamp_of(path_);
  if (std::exchange(inode_, now.inode) != now.inode || now.size < taken_) taken_ = 0;
  if (now.size == taken_ || !wanted()) return {taken_ = now.size, ""};
  Lines lines{taken_, whole_lines(std::ifstream(path_), taken_, kMostAtOnce)};
  taken_ += lines.text.size();
  return lines;
}

}  // namespace odh::environments

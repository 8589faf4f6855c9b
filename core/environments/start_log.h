#pragma once

#include <string>

#include "runtimes/runtime.h"

// What engines and containers print, on its way to the user.
namespace odh::environments {

/// Takes any bytes, and passes on whole lines that are safe for a terminal, without their colours.
/// The last copy passes on an unfinished line. Thread-safe.
runtimes::Progress for_hostile_text(const runtimes::Progress& safe);

/// Also appends to the log of the environment's last start, until that has 4 MiB.
runtimes::Progress with_start_log(const runtimes::Progress& progress, const std::string& store);

void clear_start_log(const std::string& store);
/// Its whole lines.
std::string read_start_log(const std::string& store);

/// Follows that log, whichever process writes it.
class StartLogTail {
 public:
  struct Lines {
    std::uint64_t at = 0;  ///< In bytes; 0 for a new start.
    std::string text;
  };

  explicit StartLogTail(const std::string& store);

  /// Some of the lines that have not been taken. If they are not `wanted`, all are passed over.
  Lines take(const std::function<bool()>& wanted);

 private:
  std::string path_;
  std::uint64_t inode_ = 0, taken_ = 0;
};

}  // namespace odh::environments

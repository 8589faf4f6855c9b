#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/denial.h"
#include "base/fd.h"
#include "protocol/messages.h"

namespace odh::runner {

struct Outcome {
  protocol::Exited exit{"setup_failed", protocol::kSetupFailed};
  std::string backend, error;
  std::int64_t duration_ms = 0;
  std::vector<Denial> denials;
  Strings unenforced;
  bool urgent = false;  ///< A denial deserves a note even though the command succeeded.

  void add(const Denial& denial) { add_if_new(denials, denial); }
};

/// What was blocked, for the person or the model who reads stderr; empty if it needs no mention.
std::string note_for(const Outcome& outcome);

/// A line of odh's own on stderr.
void say(const std::string& text);

/// The file of --report. Its folder is opened before the command runs, and the file is put there
/// by a rename, so the command cannot steer the write with a link.
class Report {
 public:
  /// Throws Error if it could not be written. An empty path makes it do nothing.
  explicit Report(const std::string& path);
  void write(const Outcome& outcome) const;

 private:
  /// A path that leads to the file by way of the open folder.
  std::string reach_file() const;

  std::string name_;
  Fd folder_, stream_;
};

}  // namespace odh::runner

#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "base/files.h"
#include "plugin_host/inspection.h"
#include "plugin_host/sandbox_backend.h"

namespace odh::plugin_host {

/// What inspections and probes found, shared between odh's processes through one small file. It
/// holds until the next boot or upgrade. Losing it costs only time, so a file that cannot be read
/// or written is no error. Thread-safe.
class Memory {
 public:
  Memory(std::string file, Install install)
      : file_(std::move(file)), install_(std::move(install)) {}

  /// Takes in what other processes have found. One stat if there is nothing new.
  void refresh();

  std::optional<Inspection> inspection(const std::string& path, const FileStamp& stamp);
  void remember(const std::string& path, const FileStamp& stamp, const Inspection& inspection);

  /// `context` is all else that the result depends on; only its hash is kept. The answer has no
  /// detail or fix, and a failure lapses after a minute.
  std::optional<Probe> probe(const std::string& path, const std::string& context);
  void remember(const std::string& path, const std::string& context, const Probe& probe);

  bool has_failures();
  void forget_failures();
  void forget_probes();

 private:
  struct Verdict {
    bool works = false;
    Strings enforces;
    std::int64_t time_ms = 0;
  };
  struct Record {
    std::string stamp;
    Inspection inspection;
    std::map<std::string, Verdict> probes;
  };

  void load();
  void save();
  const std::string& epoch();

  const std::string file_;
  const Install install_;
  std::mutex mutex_;
  std::string epoch_;
  FileStamp loaded_;
  std::map<std::string, Record> records_;
};

}  // namespace odh::plugin_host

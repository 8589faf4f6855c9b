#include "runner/outcome.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "base/files.h"
#include "base/json.h"
#include "base/path.h"

namespace odh::runner {

std::string note_for(const Outcome& outcome) {
  constexpr std::size_t kMostShown = 8;
  if (outcome.exit.status == 0 && !outcome.urgent) return {};
  std::string note;
  std::size_t count = 0;
  const Denial* previous = nullptr;
  for (const Denial& denial : outcome.denials) {
    // Python tries to cache its compiled modules beside them, and does not mind failing.
    if (denial.target.find("/__pycache__") != std::string::npos || ++count > kMostShown) continue;
    note += denial.kind == "limit" ? "odh: stopped at the limit on "
                                   : "odh: blocked " + denial.kind + ": ";
    note += printable(denial.target) + "\n";
    if (previous == nullptr || previous->rule != denial.rule) {
      note += "  rule: " + printable(denial.rule) + "\n";
    }
    note += "  " + printable(denial.remedy) + "\n";
    previous = &denial;
  }
  if (count > kMostShown) {
    note += "odh: and " + std::to_string(count - kMostShown) + " more: see `odh log`.\n";
  }
  return note;
}

void say(const std::string& text) {
  std::string lines;
  for (const std::string_view line : split(text, '\n')) lines += printable(line) + "\n";
  std::fprintf(stderr, "odh: %s", lines.c_str());
}

Report::Report(const std::string& path) : name_(name_of(path)) {
  if (path.empty()) return;
  const std::string problem = "cannot write the report " + printable(path);
  if (path.starts_with("/dev/") && !path.starts_with("/dev/shm/")) {
    stream_.reset(check(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), problem));
    return;
  }
  const std::string folder = join_path(parent_of(path), ".");
  folder_.reset(check(::open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC), problem));
  check(::access(folder.c_str(), W_OK), problem);
  if (file_type(path) == FileType::folder) throw SystemError(problem, EISDIR);
}

void Report::write(const Outcome& outcome) const {
  if (!folder_ && !stream_) return;
  Json::Array denials;
  for (const Denial& denial : outcome.denials) denials.push_back(to_json(denial));
  Json::Object report = {{"status", outcome.exit.status}, {"outcome", outcome.exit.outcome},
                         {"backend", outcome.backend},    {"duration_ms", outcome.duration_ms},
                         {"denials", std::move(denials)}, {"unenforced", outcome.unenforced}};
  if (!outcome.error.empty()) report.emplace_back("error", outcome.error);
  const std::string text = Json(std::move(report)).pretty();
  if (stream_) return write_all(stream_.get(), text);
  check(::fchdir(folder_.get()), "cannot write the report");
  replace_file(name_, text);
}

}  // namespace odh::runner

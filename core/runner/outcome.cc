#include "runner/outcome.h"

#include <cstdio>

#include "base/files.h"
#include "base/json.h"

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
  replace_file(reach_file(), text);
}

}  // namespace odh::runner

#include <cstdio>
#include <ctime>

#include "cli/command.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "store/database.h"
#include "store/run_log.h"

namespace odh::cli {
namespace {

using store::RunRecord;

std::string local_time(std::int64_t unix_ms) {
  const std::time_t seconds = unix_ms / 1000;
  const std::tm* parts = std::localtime(&seconds);
  if (!parts) return "at an unknown time";
  char text[32];
  return {text, std::strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S", parts)};
}

std::string duration(std::int64_t ms) {
  if (ms < 1000) return std::to_string(ms) + " ms";
  return std::to_string(ms / 1000) + "." + std::to_string(ms % 1000 / 100) + " s";
}

std::string result(const RunRecord& run) {
  if (!run.status || run.outcome == "lost") return run.outcome;
  const std::string status = "exit " + std::to_string(*run.status);
  return run.outcome == "exited" ? status : run.outcome + ", " + status;
}

std::string command_line(const RunRecord& run) {
  Strings words;
  for (const std::string& word : run.command) words.push_back(shell_quote(word));
  return join(words, " ") + (run.command_truncated ? " [cut short]" : "");
}

Strings describe(const RunRecord& run) {
  Strings heading = {"#" + std::to_string(run.id), local_time(run.started_at), result(run)};
  if (run.duration_ms) heading.push_back(duration(*run.duration_ms));
  if (!run.backend.empty()) heading.push_back(run.backend);
  if (!run.scope.empty()) heading.push_back("scope " + run.scope);
  heading.push_back(run.workspace);

  Strings lines = {join(heading, "  "), "  $ " + command_line(run)};
  for (const std::string_view line : split(run.detail, '\n')) {
    lines.push_back("  | " + std::string(line));
  }
  for (const Denial& denial : run.denials) {
    lines.push_back("  denied " + denial.kind + " " + denial.target);
    lines.push_back("    rule:   " + denial.rule);
    lines.push_back("    remedy: " + denial.remedy);
  }
  if (const std::int64_t dropped = run.denial_count - std::ssize(run.denials); dropped > 0) {
    lines.push_back("  " + std::to_string(dropped) + " more denials were not kept");
  }
  return lines;
}

std::string as_text(const std::vector<RunRecord>& newest_first) {
  if (newest_first.empty()) return "No runs yet. Try: odh run -- echo hello\n";
  std::string text;
  for (auto run = newest_first.rbegin(); run != newest_first.rend(); ++run) {
    for (const std::string& line : describe(*run)) text += printable(line) + "\n";
  }
  return text;
}

int show_log(const Invocation& call) {
  const std::int64_t limit = call.number("--limit", 1, store::RunLog::kMaxRuns).value_or(20);
  load_config(call);
  store::Database database(call.locations.database_file());
  const auto runs = store::RunLog(database).list(limit);
  if (call.json) {
    print_json(to_json(runs));
  } else {
    std::fputs(as_text(runs).c_str(), stdout);
  }
  return 0;
}

}  // namespace

Commands log_commands() {
  return {{.name = "log",
           .summary = "Show recent runs and what was denied",
           .options = {{"--limit", "N", "Show the last N runs (20)"}},
           .json = true,
           .run = show_log}};
}

}  // namespace odh::cli

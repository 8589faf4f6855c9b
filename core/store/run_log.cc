#include "store/run_log.h"

#include <set>

#include "base/clock.h"
#include "store/database.h"
#include "store/event_bus.h"
#include "store/run_sieve.h"
#include "store/writers.h"

namespace odh::store {
namespace {

/// Old rows go in batches, so that most writes touch one page.
constexpr std::int64_t kPruneEvery = 32;

std::string_view clipped(std::string_view text) {
  return text.substr(0, RunLog::kMaxTextBytes);
}

/// The words with a NUL after each, stopping one byte past the limit.
std::string pack(const Strings& command) {
  std::string packed;
  for (const std::string& word : command) {
    if (packed.size() > RunLog::kMaxCommandBytes) break;
    packed.append(word, 0, RunLog::kMaxCommandBytes).push_back('\0');
  }
  return packed;
}

Strings unpack(std::string_view packed) {
  Strings command;
  while (!packed.empty()) {
    command.emplace_back(packed.substr(0, packed.find('\0')));
    packed.remove_prefix(std::min(packed.size(), command.back().size() + 1));
  }
  return command;
}

std::optional<std::int64_t> optional_integer(const Row& row, int column) {
  return row.is_null(column) ? std::nullopt : std::optional(row.integer(column));
}

constexpr std::string_view kSelectRuns =
    "SELECT id, started_at, command, command_truncated, workspace, backend, scope, outcome, status,"
    " duration_ms, detail, denial_count, writer"
    " FROM runs WHERE id BETWEEN ? AND ? ORDER BY id DESC LIMIT ?";
constexpr int kWriterColumn = 12;

RunRecord record_from(const Row& row) {
  return {.id = row.integer(0),
          .started_at = row.integer(1),
          .command = unpack(row.text(2)),
          .command_truncated = row.integer(3) != 0,
          .workspace = row.text(4),
          .backend = row.text(5),
          .scope = row.text(6),
          .outcome = row.text(7),
          .status = optional_integer(row, 8),
          .duration_ms = optional_integer(row, 9),
          .detail = row.text(10),
          .denial_count = row.integer(11)};
}

std::vector<LoggedDenial> denials_of(Database& database, std::int64_t run) {
  std::vector<LoggedDenial> denials;
  database.query(
      "SELECT kind, target, rule, remedy, allow_key, allow_value FROM denials"
      " WHERE run = ? ORDER BY id",
      {run}, [&](const Row& row) {
        denials.push_back(
            {{row.text(0), row.text(1), row.text(2), row.text(3)}, row.text(4), row.text(5)});
      });
  return denials;
}

}  // namespace

RunLog::RunLog(Database& database, EventBus* events)
    : database_(database), events_(events), presence_(writers_file(database.path())) {}

std::int64_t RunLog::start(const RunStart& run) {
  const std::string command = pack(run.command);
  const std::int64_t id = database_.insert(
      "INSERT INTO runs (writer, started_at, command, command_truncated, workspace, backend, scope)"
      " VALUES (?, ?, ?, ?, ?, ?, ?)",
      {presence_.id(), unix_time_ms(), std::string_view(command).substr(0, kMaxCommandBytes),
       std::int64_t{command.size() > kMaxCommandBytes}, clipped(run.workspace),
       clipped(run.backend), clipped(run.scope)});
  if (id % kPruneEvery == 0 && id + kPruneEvery > kMaxRuns) {
    database_.execute("DELETE FROM runs WHERE id <= ?", {id + kPruneEvery - kMaxRuns});
  }
  if (id % kRunsPerBlock == 0) make_sieves_before(database_, id / kRunsPerBlock);
  publish(id);
  return id;
}

void RunLog::deny(std::int64_t run, const LoggedDenial& denial) {
  LoggedDenial kept = denial;
  for (std::string* text : {&kept.kind, &kept.target, &kept.rule, &kept.remedy})
    text->resize(clipped(*text).size());
  std::int64_t count = 0;
  const auto has_room = [&] { return count > 0 && count <= kMaxDenialsPerRun; };
  database_.transaction([&] {
    database_.query(
        "UPDATE runs SET denial_count = denial_count + 1 WHERE id = ? RETURNING denial_count",
        {run}, [&](const Row& row) { count = row.integer(0); });
    if (!has_room()) return;
    const std::int64_t id = database_.insert(
        "INSERT INTO denials (run, kind, target, rule, remedy, allow_key, allow_value)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        {run, kept.kind, kept.target, kept.rule, kept.remedy, kept.allow_key, kept.allow_value});
    database_.execute("DELETE FROM denials WHERE id <= ?", {id - kMaxDenials});
    add_to_sieve(database_, run);
  });
  if (!events_ || !has_room()) return;
  events_->publish("denial", [&] {
    return Json(Json::Object{{"run", run}, {"number", count}, {"denial", to_json(kept)}});
  });
}

void RunLog::finish(std::int64_t run, const RunEnd& end) {
  database_.execute(
      "UPDATE runs SET outcome = ?, status = ?, duration_ms = ?, detail = ? WHERE id = ?",
      {clipped(end.outcome), end.status, end.duration_ms, clipped(end.detail), run});
  publish(run);
}

std::vector<RunRecord> RunLog::list(std::int64_t limit, std::int64_t before) {
  return read(1, before - 1, limit);
}

std::optional<RunRecord> RunLog::find(std::int64_t run) {
  std::vector<RunRecord> found = read(run, run, 1);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<std::int64_t> RunLog::foreign_runs(std::int64_t after, bool only_running) {
  std::vector<std::int64_t> ids;
  database_.query(
      "SELECT id FROM runs WHERE id > ? AND writer != ? AND (outcome = 'running' OR NOT ?)"
      " ORDER BY id",
      {after, presence_.id(), std::int64_t{only_running}},
      [&](const Row& row) { ids.push_back(row.integer(0)); });
  return ids;
}

std::vector<RunRecord> RunLog::read(std::int64_t first, std::int64_t last, std::int64_t limit) {
  std::vector<RunRecord> runs;
  std::set<std::int64_t> orphans;
  database_.query(kSelectRuns, {first, last, limit}, [&](const Row& row) {
    RunRecord& run = runs.emplace_back(record_from(row));
    if (run.denial_count > 0) run.denials = denials_of(database_, run.id);
    if (run.running() && !presence_.is_present(row.integer(kWriterColumn))) orphans.insert(run.id);
  });
  if (orphans.empty()) return runs;

  // The writer may have finished the run and left since the query began, so look again.
  for (const std::int64_t id : orphans) {
    database_.execute("UPDATE runs SET outcome = 'lost' WHERE id = ? AND outcome = 'running'",
                      {id});
  }
  return read(first, last, limit);
}

void RunLog::publish(std::int64_t run) {
  if (!events_ || !events_->has_listeners()) return;
  if (const auto record = find(run)) events_->publish("run", [&] { return to_json(*record); });
}

}  // namespace odh::store

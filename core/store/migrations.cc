#include "store/migrations.h"

#include <array>

#include "base/error.h"
#include "base/file_lock.h"

namespace odh::store {
namespace {

/// Entry n takes the schema from version n to n+1. Append; never change a released entry.
constexpr std::array kMigrations = {R"(
  CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    writer INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    command TEXT NOT NULL,
    command_truncated INTEGER NOT NULL,
    workspace TEXT NOT NULL,
    backend TEXT NOT NULL,
    scope TEXT NOT NULL,
    outcome TEXT NOT NULL DEFAULT 'running',
    status INTEGER,
    duration_ms INTEGER,
    detail TEXT NOT NULL DEFAULT '',
    denial_count INTEGER NOT NULL DEFAULT 0);
  CREATE INDEX denied_runs ON runs (id) WHERE denial_count > 0;
  CREATE TABLE denials (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    kind TEXT NOT NULL,
    target TEXT NOT NULL,
    rule TEXT NOT NULL,
    remedy TEXT NOT NULL,
    allow_key TEXT NOT NULL DEFAULT '',
    allow_value TEXT NOT NULL DEFAULT '');
  CREATE INDEX denials_by_run ON denials (run);
  CREATE TABLE activity (
    at INTEGER PRIMARY KEY,
    runs INTEGER NOT NULL,
    denials INTEGER NOT NULL);
  CREATE TRIGGER count_run AFTER INSERT ON runs BEGIN
    INSERT INTO activity VALUES (new.started_at / 900000 * 900000, 1, new.denial_count)
      ON CONFLICT (at) DO UPDATE SET runs = runs + 1, denials = denials + new.denial_count;
  END;
  CREATE TRIGGER count_denials AFTER UPDATE OF denial_count ON runs BEGIN
    UPDATE activity SET denials = denials + new.denial_count - old.denial_count
      WHERE at = new.started_at / 900000 * 900000;
  END;

  CREATE TABLE sieves (
    id INTEGER PRIMARY KEY,
    bits BLOB NOT NULL);
  CREATE TRIGGER forget_sieve AFTER DELETE ON runs WHEN old.id % 512 = 511 BEGIN
    DELETE FROM sieves WHERE id BETWEEN old.id / 512 * 32 AND old.id / 512 * 32 + 31;
  END;

  CREATE TABLE approvals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    project TEXT NOT NULL,
    fingerprint TEXT NOT NULL UNIQUE,
    changes TEXT NOT NULL,
    at INTEGER NOT NULL);
  CREATE INDEX approvals_by_project ON approvals (project, kind);
  CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    project TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    changes TEXT NOT NULL,
    at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    asker INTEGER,
    answer TEXT NOT NULL DEFAULT '');
  CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    project TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    changes TEXT NOT NULL,
    at INTEGER NOT NULL,
    allowed INTEGER NOT NULL,
    decided_by TEXT NOT NULL,
    reason TEXT NOT NULL);

  CREATE TABLE projects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE);
  CREATE TABLE environments (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects (path),
    folder TEXT NOT NULL,
    config_name TEXT NOT NULL DEFAULT '',
    made TEXT NOT NULL DEFAULT 'null',
    blocked_action TEXT NOT NULL DEFAULT '',
    blocked_on TEXT NOT NULL DEFAULT '',
    failure TEXT NOT NULL DEFAULT '',
    node TEXT NOT NULL DEFAULT '',
    place TEXT NOT NULL DEFAULT '');
  CREATE TABLE nodes (
    name TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    destination TEXT NOT NULL,
    engine TEXT NOT NULL,
    id TEXT NOT NULL);

  CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL,
    config_name TEXT NOT NULL,
    prompt TEXT NOT NULL,
    base TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'open',
    picked INTEGER NOT NULL DEFAULT 0,
    changed INTEGER NOT NULL DEFAULT 0);
  CREATE INDEX tasks_by_change ON tasks (changed);
  CREATE TABLE variants (
    task INTEGER NOT NULL,
    number INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (task, number));
)"};
constexpr std::int64_t kLatest = kMigrations.size();

std::int64_t usable_version(Connection& connection) {
  std::int64_t version = 0;
  connection.run("PRAGMA user_version", {}, [&](const Row& row) { version = row.integer(0); });
  if (version < 0 || version > kLatest) {
    throw Error("cannot use the database " + connection.path() + ": a newer odh wrote it (schema " +
                std::to_string(version) + "; this one knows " + std::to_string(kLatest) +
                "). Upgrade odh, or move the file away.");
  }
  return version;
}

void require_empty(Connection& connection) {
  connection.run("SELECT 1 FROM sqlite_schema", {}, [&](const Row&) {
    throw Error("cannot use the database " + connection.path() +
                ": another program wrote it. Move it away.");
  });
}

}  // namespace

void migrate(Connection& connection) {
  if (usable_version(connection) == kLatest) return;

  // Two processes that switch to WAL at once fail instead of waiting, so they queue here.
  const LockFile turn(connection.path() + "-setup");
  turn.lock(0);

  std::int64_t version = usable_version(connection);
  if (version == kLatest) return;
  if (version == 0) require_empty(connection);
  connection.run_script("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE");
  for (; version < kLatest; ++version) connection.run_script(kMigrations.at(version));
  connection.run_script("PRAGMA user_version = " + std::to_string(kLatest) + "; COMMIT");
}

}  // namespace odh::store

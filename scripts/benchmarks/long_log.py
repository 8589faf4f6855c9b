"""A log as a year of agents' work leaves it."""

import json
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

from rig import ROOT, Rig, confined

# A run every 30 seconds, by eight agents at a time, of which one stays in the first workspace. Most
# have a number or a hash that no other has, one in 64 is a script, and one in ten has a denial. The
# very oldest are as large as the log allows.
FILL = """
WITH RECURSIVE n(id) AS (SELECT :first UNION ALL SELECT id + 1 FROM n WHERE id < :last)
INSERT INTO runs (id, writer, started_at, command, command_truncated, workspace, backend, scope,
                  outcome, status, duration_ms, denial_count)
  SELECT id, 0, :now - (:last - id) * 30000,
         'bash' || char(0) || '-c' || char(0) || CASE
           WHEN id < :light THEN 'é' || substr(:source, id, 4000)
           WHEN id % 64 = 7 THEN 'cat > new.cc ' || substr(:source, id % length(:source), 1500)
           WHEN id % 4 = 0 THEN 'npm test -- --grep case-' || id
           WHEN id % 4 = 1 THEN printf('git status --short && git show %x', id * 2654435761)
           WHEN id % 4 = 2 THEN 'grep -rn "value_' || id || '" src/ | head -20'
           ELSE 'sed -n 1,120p src/module' || (id % 997) || '/index.ts' END || char(0),
         0, json_extract(:workspaces, printf('$[%d]',
           iif(id % 8, min(1 + (id / 2000 + id % 8) % :count, :count - 1), 0))),
         'native', '', 'exited', 0, 12, iif(id < :light, 100, id % 10 = 0) FROM n
"""
DENY = """
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100)
INSERT INTO denials (run, kind, target, rule, remedy)
  SELECT id, 'host', 'host-' || id || '.test:' || i, 'unlisted', 'List it.'
  FROM runs CROSS JOIN n WHERE denial_count > 0 AND i <= denial_count
"""
RUNS_PER_BLOCK = 512


def database_of(rig: Rig) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(rig.home / ".local/state/opendevhub/odh.db", timeout=10))


def fill_log(rig: Rig, runs: int, workspaces: list[Path]) -> None:
    """Replaces the log. The last run is real and begins a block, so odh makes the sieves."""

    def run() -> None:
        subprocess.run(confined(["true"]), cwd=workspaces[0], env=rig.env, check=True)

    run()
    first = -runs % RUNS_PER_BLOCK + RUNS_PER_BLOCK
    given = {
        "first": first,
        "last": first + runs - 1,
        "now": int(time.time() * 1000),
        "workspaces": json.dumps([str(it) for it in workspaces]),
        "count": len(workspaces),
        "light": first + runs // 2000,
        "source": b"".join(it.read_bytes() for it in sorted(ROOT.glob("core/guard/*.cc"))),
    }
    with database_of(rig) as database:
        database.executescript("PRAGMA foreign_keys = ON; DELETE FROM runs")
        database.execute(FILL, given)
        database.execute(DENY)
        database.commit()
    run()

"""A server is the same after many runs as after a few."""

import json
import sqlite3
from contextlib import closing

from box import running
from harness import SANITIZED, wait_until
from vitals import Vitals

RUNS = 500 if SANITIZED else 10_000
# Most runs are plain. The others meet a denial, fail, use the proxy, or hold a scope.
LOOP = """
for ((n = 0; n < $1; n += 100)); do
    for _ in {1..96}; do $RUN -- true; done
    $RUN -c 'touch .mcp.json' 2> /dev/null || [ $? = 1 ]
    $RUN -- no-such-program 2> /dev/null || [ $? = 127 ]
    $RUN -- curl -fso /dev/null --noproxy '' $URL
    $RUN --scope s$n -- true
done
"""


def test_ten_thousand_runs_leave_nothing_behind(native):
    native.repository()
    native.write(".env", "SECRET")
    url = f"127.0.0.1:{native.web_server()}"
    native.policy(domains=[url])
    (temp := native.root / "temp").mkdir()
    env = {"RUN": " ".join(native.run_argv()), "URL": url, "TMPDIR": str(temp)}

    def run(count):
        result = native.call(["bash", "-ec", LOOP, "loop", str(count)], env=env, timeout=850)
        assert (result.returncode, result.stderr) == (0, "")

    def files():
        return {path for path in native.root.rglob("*") if not path.name.startswith("odh.db")}

    run(100)
    vitals, before = Vitals(native.server.process.pid), files()
    run(RUNS)
    # The database's cache fills, up to 2 MiB. A leak of 250 bytes a run would pass the rest.
    # The proxy keeps a pipe from the first body that comes apart from its head, whenever that is.
    vitals.assert_at_baseline(descriptors=2, memory=4 << 20)
    assert files() == before
    wait_until(lambda: running(f"{native.prefix}/libexec/odh/odh-guard") == [])
    assert json.loads(native.odh("log", "--json").stdout)[0]["status"] == 0
    with closing(sqlite3.connect(native.home / ".local/state/opendevhub/odh.db")) as database:
        assert database.execute("SELECT count(*) FROM runs").fetchone() == (RUNS + 100,)

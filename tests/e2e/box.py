"""A user with a project, who runs commands in the sandbox."""

import http.server
import json
import os
import threading

from harness import User

ORDINARY = 54321

# Backend, whether to be an ordinary user (when the tests run as root), whether a server runs, and
# the kernel features to do without.
VARIANTS = {
    "native": ("native", False, True, ""),
    "bubblewrap": ("bubblewrap", True, False, ""),
    "old-kernel": ("native", True, True, "new-kernel"),
    "no-mounts": ("bubblewrap", False, True, "new-kernel,mounts"),
}
UNSERVED = {"unserved": ("native", False, False, "")}

# Not a shell's trap: bash holds a signal that comes just before `read` blocks, until a line comes.
SIGNAL_COUNTER = """
import os, select, signal, sys
heard, bell = os.pipe2(os.O_NONBLOCK)
signal.set_wakeup_fd(bell)
signal.signal(signal.Signals[sys.argv[1]], lambda *_: None)
print("ready", flush=True)
watched, patience = [heard, 0], None
while ready := select.select(watched, [], [], patience)[0]:
    if heard in ready:
        print("got\\n" * len(os.read(heard, 64)), end="", flush=True)
    else:
        os.read(0, 64)
        watched, patience = [heard], 0.2
"""


class Box(User):
    def __init__(self, root, prefix, variant):
        self.backend, ordinary, served, self.without = (VARIANTS | UNSERVED)[variant]
        super().__init__(root, prefix, ORDINARY if ordinary and os.geteuid() == 0 else None)
        self.env["ODH_WITHOUT"] = self.without
        self.write(
            self.home / ".gitconfig",
            "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n",
        )
        self.server = self.serve() if served else None
        self.servers = []

    def policy(self, **settings):
        self.configure(sandbox=settings)

    def run_argv(self, *args):
        return self.odh_argv("run", "--backend", self.backend, *args)

    def run(self, script, *flags, **options):
        return self.call(self.run_argv(*flags, "-c", script), **options)

    def ok(self, script, *flags, **options):
        result = self.run("set -e\n" + script, *flags, **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def refused(self, script, *flags, **options):
        """The command starts, and the script fails. Returns all that it printed."""
        result = self.run("echo started; set -e\n" + script, *flags, **options)
        assert result.stdout.startswith("started\n"), result.stderr
        assert result.returncode != 0, f"{script} succeeded: {result.stdout}{result.stderr}"
        return result.stdout + result.stderr

    def python(self, source, *flags):
        result = self.call(self.run_argv(*flags, "--", "python3", "-c", source))
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def signal_counter(self, name):
        """A command that says "got" for each such signal, until shortly after a line on stdin."""
        return ["python3", str(self.write("count-signals.py", SIGNAL_COUNTER)), name]

    def host(self, script, **options):
        """Runs a script outside the sandbox."""
        result = self.call(["bash", "-ec", script], **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def repository(self):
        self.host("git init -q; echo one > file; git add -A; git commit -qm first")

    def report(self, script, *flags):
        path = self.root / "report.json"
        result = self.run(script, "--report", path, *flags)
        return result, json.loads(path.read_text())

    def paused(self, before, after, *flags):
        """Starts a run that does `before`, and does `after` once it gets a line on stdin."""
        process = self.start(self.run_argv(*flags, "-c", f"{before}\necho ready; read -r\n{after}"))
        assert process.stdout.readline() == "ready\n", process.stderr.read()
        return process

    def web_server(self, pages=None, port=0, tls=None):
        """Serves `pages`, or "hello" for any path, on the host's loopback. Returns the port."""

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                body = b"hello" if pages is None else pages.get(self.path)
                self.send_response(404 if body is None else 200)
                self.send_header("Content-Length", str(len(body or b"")))
                self.end_headers()
                self.wfile.write(body or b"")

            def log_message(self, *_):
                pass

        server = http.server.ThreadingHTTPServer(("127.0.0.1", port), Handler)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        return self.keep_serving(server)

    def keep_serving(self, server):
        """Runs a socketserver until the test ends. Returns its port."""
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self.servers.append(server)
        return server.server_address[1]

    def close(self):
        for server in self.servers:
            server.shutdown()
            server.server_close()
        super().close()


def deaf_to_sigterm(argv):
    """The command inherits that, so a time limit cannot end it before it has set a trap."""
    return ["env", "--ignore-signal=TERM", *argv]


def running(marker):
    """The processes on the host whose command line holds `marker`."""
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{pid}/cmdline", "rb") as line:
                if marker.encode() in line.read():
                    found.append(int(pid))
        except OSError:
            pass
    return found

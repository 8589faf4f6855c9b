"""Calls core/runtimes as an EngineUser, through tests/runtimes/driver.cc."""

import json

WAITING = ["sh", "-c", "trap 'exit 0' TERM; sleep 600 & wait"]


class Driver:
    def __init__(self, user, **env):
        self.user, self.env = user, env

    def start(self, function, **request):
        argv = [self.user.prefix / "drivers/runtime-driver", function]
        return self.user.start(argv, self.env | {"REQUEST": json.dumps(request)})

    def __call__(self, function, **request):
        process = self.start(function, **request)
        out, self.progress = process.communicate(timeout=120)
        assert process.returncode == 0, out + self.progress
        return out if function == "exec" else json.loads(out)

    def error(self, function, **request):
        process = self.start(function, **request)
        out, err = process.communicate(timeout=120)
        assert process.returncode == 1, out + err
        self.progress, _, error = err.partition("error: ")
        return error

    def workload(self, name="one", **settings):
        return {"name": name, "image": self.user.engine.busybox, "command": WAITING} | settings

    def create(self, name="one", **settings):
        return self("create", **self.workload(name, **settings))

    def shell(self, script, name="one", user=""):
        return self("exec", name=name, user=user, argv=["sh", "-ec", script])


def bind(source, target, *options):
    return {"type": "bind", "source": str(source), "target": target, "options": options}

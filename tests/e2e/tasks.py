"""What a user of tasks does, for an engines.EngineUser."""

from environments import report
from harness import wait_until


def git(user, *args):
    result = user.call(["git", *map(str, args)])
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def commit_all(user):
    git(user, "init", "-q")
    git(user, "add", "-A")
    git(user, "commit", "-qm", "Begin")


def new_task(user, prompt, *variants):
    return report(user, "task", "new", prompt, *(w for it in variants for w in ("--variant", it)))


def status_of(variant):
    return variant["activity"] or variant["step"]


def variants_when(api, task, *statuses):
    """Waits for the variants to have these activities or steps."""
    seen = []

    def look():
        seen[:] = api("GET", f"tasks/{task['id']}")["variants"]
        over = all(it["step"] == "failed" for it in seen)
        assert not over or set(statuses) == {"failed"}
        return tuple(map(status_of, seen)) == statuses and seen

    try:
        return wait_until(look, 150)
    except AssertionError as error:
        raise AssertionError(f"the variants are {seen}") from error


def prompts_in(request):
    """What the model has been told by the user in one conversation."""
    texts = [it["content"] for it in request["messages"] if it["role"] == "user"]
    return [it if isinstance(it, str) else it[0]["text"] for it in texts]

"""A repository, and what its user does with its worktrees."""

from pathlib import Path

from environments import ok, report

PRELUDE = 'commit() { echo "$1" >> "$1"; git add "$1"; git commit -qm "$1" "$1"; }\n'


class Repository:
    """Commits what is in the user's workspace."""

    def __init__(self, user):
        self.user, self.main = user, user.workspace
        user.write(
            user.home / ".gitconfig",
            "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n"
            '[protocol "file"]\nallow = always\n',
        )
        self.sh("git init -q; echo one > file; git add .; git commit -qm first")

    def sh(self, script, folder=None):
        done = self.user.call(["sh", "-ec", PRELUDE + script], cwd=folder or self.main)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def inside(self, script, folder):
        return ok(self.user, "exec", folder, "--", "sh", "-ec", PRELUDE + script).strip()

    def add(self, branch, *more):
        return Path(report(self.user, "worktree", "add", branch, *more)["path"])

    def listed(self):
        return {it["branch"]: it for it in report(self.user, "worktree", "list")["worktrees"]}

    def remove(self, *args):
        return ok(self.user, "worktree", "remove", *args)

    def refusal(self, *args, status=1):
        done = self.user.odh("worktree", *args)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stderr

    def branches(self):
        return self.sh("git branch --format='%(refname:short)'").split()

    def remains(self):
        """What is left of worktrees, in odh's folder and in git's."""
        ours = self.user.home.glob(".local/share/opendevhub-worktrees/*/*")
        return [*ours, *self.main.glob(".git/worktrees/*")]

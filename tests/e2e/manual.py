"""The manual's pages, and a reader who types their examples."""

import re

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("sdk/*/README.md")]


def examples(page):
    return re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)


def prose(path):
    """A page without its blocks of code."""
    return re.sub(r"^```.*?^```", "", path.read_text(), flags=re.S | re.M)


def anchors(path):
    titles = re.findall(r"^#+ (.*)", prose(path), re.M)
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in titles}


def links(path):
    """Each file and anchor of this repository that a page leads to."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`.*?`", "", prose(path))):
        file, _, anchor = target.partition("#")
        yield (path.parent / file).resolve() if file else path, anchor


def typed(user, text, fill=None, failing=(), **options):
    """Runs an example in bash, with its placeholders filled. Returns all that it printed.

    Exactly the commands that start as in `failing` must fail.
    """
    for placeholder, value in (fill or {}).items():
        assert placeholder in text
        text = text.replace(placeholder, str(value))
    # The reader's desktop.
    user.write(user.home / "desktop/xdg-open", '#!/bin/sh\necho "$1" >~/opened\n').chmod(0o755)
    path = f"{user.prefix}/bin:{user.home}/desktop:{user.env['PATH']}"
    script = "exec 2>&1; set -o pipefail; trap 'echo \"$BASH_COMMAND\" >>~/failed' ERR\n" + text
    record = user.write(user.home / "failed")
    env = {"PATH": path} | options.pop("env", {})
    printed = user.call(["bash", "-c", script], "", 300, env=env, **options).stdout
    failed = record.read_text().splitlines()
    assert len(failed) == len(failing) and all(map(str.startswith, failed, failing)), printed
    return printed

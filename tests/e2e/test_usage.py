"""What a newcomer meets first: help, wrong usage, man pages and the shells' completions."""

import os
import re
import select

import pytest
from harness import ROOT, missing, need, wait_until


def commands(someone, *words):
    """Gives each command below `words`, and its help."""
    text = someone.must(someone.prefix / "bin" / words[0], *words[1:], "--help")
    yield words, text
    listed = text.partition("\nOptions:\n")[2].partition("\n\n")[2]
    for word in re.findall(r"^  ([a-z]+) ", listed, re.M):
        yield from commands(someone, *words, word)


@pytest.fixture
def newcomer(author):
    """Has an install's programs and shared files on the usual search paths."""
    author.env["PATH"] = f"{author.prefix}/bin:{author.env['PATH']}"
    author.env["XDG_DATA_DIRS"] = f"{author.prefix}/share"
    author.write("folder/inner")
    author.write("fonts.txt")
    return author


def test_each_name_tells_the_version(newcomer):
    version = re.search(r"project\(odh VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    for name, told in (("odh", "odh"), ("opendevhub", "odh"), ("odh-plugin", "odh-plugin")):
        assert newcomer.must(name, "--version") == f"{told} {version}\n"


@pytest.mark.parametrize(
    "program, some", [("odh", {"run", "task answer", "config init"}), ("odh-plugin", {"new"})]
)
def test_the_man_page_has_all_of_the_help(newcomer, program, some):
    need("man")
    shown = newcomer.call(["man", "--warnings", program], env={"MANWIDTH": "500"})
    assert (shown.returncode, shown.stderr) == (0, "")
    page = " ".join(shown.stdout.split())
    found = dict(commands(newcomer, program))
    assert some <= {" ".join(words[1:]) for words in found}
    for words, text in list(found.items())[1:]:
        summary, usage = text.replace("`", "").splitlines()[:2]
        assert usage.startswith(f"Usage: {' '.join(words)} ")
        assert f"{usage.removeprefix('Usage: ')} {summary}." in page
        for option in re.findall(r"^  (--?[a-z-]{2,}) ", text, re.M):
            assert option in page
        assert max(map(len, text.splitlines())) <= 100, text
    assert "private-server" not in page + found[program,]


def test_the_second_name_has_the_man_page(newcomer):
    need("man")
    assert "odh run [OPTIONS]" in newcomer.must("man", "opendevhub")


def test_help_is_found_in_each_usual_way(user):
    wanted = user.odh("run", "--help").stdout
    assert "125" in wanted
    for words in (["help", "run"], ["run", "-h"], ["--config", "x", "run", "-c", "x", "--help"]):
        result = user.odh(*words)
        assert (result.returncode, result.stdout) == (0, wanted)


def test_run_takes_each_option_in_its_help(user):
    """The front program parses them by itself."""
    options = re.findall(r"^  (-[a-z-]+) [A-Z]", user.odh("run", "--help").stdout, re.M)
    assert {"-c", "--scope", "--config"} <= set(options)
    for option in options:
        assert f"{option} needs a value" in user.odh("run", option).stderr


@pytest.mark.parametrize(
    "line, message",
    [
        ("doctr", 'there is no command "doctr". See `odh --help`.'),
        ("config", "a command is missing. Give show, check or init. See `odh config --help`."),
        ("config edit x", 'there is no command "edit". Give show, check or init.'),
        ("log --lines 3", "there is no option --lines. See `odh log --help`."),
        ("log --limit", "--limit needs a value."),
        ("log --limit 1 --limit 2", "--limit is given more than once."),
        ("log --limit many", '--limit cannot be "many". Give a whole number from 1 to '),
        ("log --json=false", "--json takes no value."),
        ("log 5", '"5" is one argument too many.'),
        ("log -- 5", '"5" is one argument too many.'),
        ("exec npm test", '"test" is one argument too many. Put -- before the program.'),
        ("approve", "--fingerprint is required. See `odh approve --help`."),
        ("setup", "AGENT is required."),
        ("setup vim", 'AGENT cannot be "vim". Give opencode, claude or codex.'),
        ("task show last", 'ID cannot be "last". Give a whole number from 1.'),
        ("approvals answer 1 yes", 'ANSWER cannot be "yes". Give once, always or deny.'),
    ],
)
def test_wrong_usage_is_explained(user, line, message):
    result = user.odh(*line.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith(f"odh: {message}"), result.stderr


COMPLETED = {
    "odh doc": "odh doctor",
    "opendevhub config ch": "opendevhub config check",
    "odh --config x task new --va": "odh --config x task new --variant",
    "odh setup cl": "odh setup claude",
    "odh setup --mode t": "odh setup --mode tool",
    "odh approvals answer 3 al": "odh approvals answer 3 always",
    "odh up fo": "odh up folder",
    "odh why --read fon": "odh why --read fonts.txt",
    "odh run -- opendevh": "odh run -- opendevhub",
    "odh run -- cat fon": "odh run -- cat fonts.txt",
    "odh-plugin new ap": "odh-plugin new approval",
    "odh private-s": "odh private-s",
}
SHELLS = {
    "bash": (["--norc", "-i"], ". /usr/share/bash-completion/bash_completion"),
    "zsh": (
        ["-f", "-i"],
        "bindkey -e; fpath+=($XDG_DATA_DIRS/zsh/site-functions); autoload compinit; compinit -uD",
    ),
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(newcomer, shell):
    flags, start = SHELLS[shell]
    if shell == "bash" and not os.path.exists(start.split()[1]):
        missing("bash-completion")
    keyboard, device = os.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], device)
    env = {"TERM": "vt100", "PS1": "ready> "}
    newcomer.start(["setsid", "--ctty", need(shell), *flags], env=env, **streams)
    screen = bytearray()

    def shown(pattern):
        if select.select([keyboard], [], [], 0)[0]:
            screen.extend(os.read(keyboard, 65536))
        return re.search(pattern, screen.decode(errors="replace"), re.S)

    def printed(keys):
        """Types the keys, and puts `echo` before what the line has become."""
        screen.clear()
        os.write(keyboard, keys.encode() + b"\x01echo got$((6*7)) \n")
        return wait_until(lambda: shown(r"got42 (.*?)\r\n.*ready> "), 60)[1]

    wait_until(lambda: shown("ready> "), 60)
    printed(f"started; {start}")
    assert {typed: printed(typed + "\t").rstrip("/") for typed in COMPLETED} == COMPLETED
    os.close(keyboard)
    os.close(device)


def test_fish_completes(newcomer):
    def completed(typed):
        offers = newcomer.must(need("fish"), "-c", "complete -C $argv[1]", typed).splitlines()
        words = [offer.split("\t")[0].rstrip("/") for offer in offers]
        return " ".join(typed.split()[:-1] + words) if words else typed

    assert {typed: completed(typed) for typed in COMPLETED} == COMPLETED

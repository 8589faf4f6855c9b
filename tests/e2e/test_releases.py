"""This odh reads, whole, what each release stored."""

import json
import sqlite3
from contextlib import closing

import pytest
from environments import ok
from releases import DATABASE, RELEASES, Heir

VERSIONS = sorted(it.name for it in RELEASES.iterdir())


def as_much_as(expected, found):
    """Without the members that have been added since."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: as_much_as(it, found[key]) for key, it in expected.items() if key in found}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return [*map(as_much_as, expected, found)]
    return found


@pytest.mark.parametrize("version", VERSIONS)
def test_a_released_database_gives_the_same_answers(scratch, version):
    expected = json.loads((RELEASES / version / "answers.json").read_text())
    assert not expected["review"]["needs_approval"] and expected["approvals"]["approvals"]
    heir = Heir(scratch, RELEASES / version)
    try:
        assert as_much_as(expected, heir.answers()) == expected
    finally:
        heir.close()


def test_todays_version_has_been_recorded(user):
    ok(user, "run", "true")
    with closing(sqlite3.connect(user.root / DATABASE)) as database:
        [version] = database.execute("PRAGMA user_version").fetchone()
    assert str(version) in VERSIONS, "see releases.py"

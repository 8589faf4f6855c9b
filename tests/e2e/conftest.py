"""Fixtures for the end-to-end tests, which drive the built programs."""

import shutil
import tempfile
from pathlib import Path

import pytest
from harness import User


@pytest.fixture
def scratch():
    path = Path(tempfile.mkdtemp(prefix="odh-e2e-")).resolve()
    yield path
    shutil.rmtree(path, ignore_errors=True)


@pytest.fixture
def user(scratch):
    """Someone with an empty home folder and one project, and no server running."""
    someone = User(scratch)
    yield someone
    someone.close()

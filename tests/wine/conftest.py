"""Fixtures for the tests that drive the Windows build under Wine."""

import pytest
from wine_user import SrtWinUser, WineUser


@pytest.fixture
def user(tmp_path):
    """Someone with an empty home folder and one project, and no server running."""
    someone = WineUser(tmp_path)
    yield someone
    someone.close()


@pytest.fixture
def box(tmp_path):
    someone = SrtWinUser(tmp_path)
    yield someone
    someone.close()

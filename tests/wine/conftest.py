"""Fixtures for the tests that drive the Windows build under Wine."""

import pytest
from wine_user import WineUser


@pytest.fixture
def user(tmp_path):
    """Someone with an empty home folder and one project, and no server running."""
    someone = WineUser(tmp_path)
    yield someone
    someone.close()

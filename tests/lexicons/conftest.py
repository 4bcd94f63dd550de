from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def files():
    """Small files in the shapes of real ones, with invented numbers."""
    return Path(__file__).parent / "files"


@pytest.fixture
def saved(tmp_path):
    """Writes text or bytes to a file, and returns its path."""

    def save(content, name="words.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save

import gc
import os
from functools import cache
from pathlib import Path

import pytest

os.environ.setdefault("INSPECT_DISPLAY", "none")
# Tiny models gain nothing from threads, and test workers would fight over them.
os.environ.setdefault("OMP_NUM_THREADS", "1")

SHARED = Path(__file__).parents[2] / "shared" / "data"


def pytest_collection_finish():
    # The provider collects garbage before each load, which would search all of torch's modules every time.
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    """Other people's reference data, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("needs the reference data in ../shared/data")
    return SHARED


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """Keeps a test out of the user's cache, and gives the folder that stands for it."""
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Gives the folder of a tiny random-weight model of an architecture."""
    from tiny import build

    return cache(lambda architecture="gemma": build(architecture, tmp_path_factory.mktemp(architecture)))

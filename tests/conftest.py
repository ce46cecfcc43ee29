import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GOALMOUTH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def real_data():
    """The folder of real matches, which may not be redistributed."""
    folder = os.environ.get("GOALMOUTH_TEST_DATA")
    if not folder:
        pytest.skip("GOALMOUTH_TEST_DATA does not name a folder of real matches")
    return Path(folder)


@pytest.fixture(scope="session")
def euro(real_data):
    """Women's Euro 2022, not yet scored."""
    import goalmouth as gm

    return gm.read(real_data / "statsbomb", competition=53, season=106)


@pytest.fixture(scope="session")
def run():
    """Run the command as a user would."""

    def goalmouth(*arguments, **options):
        command = [sys.executable, "-m", "goalmouth", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)

    return goalmouth

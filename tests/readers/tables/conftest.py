import pytest

import goalmouth as gm


@pytest.fixture
def table(tmp_path):
    """Read a table given as text, in metres unless told otherwise."""

    def read(text, name="shots.csv", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return gm.read(tmp_path / name, **{"pitch": "metres"} | options)

    return read

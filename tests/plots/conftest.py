import pytest
from PIL import Image

import goalmouth as gm
from goalmouth.plots.layout import offscreen


@pytest.fixture(autouse=True)
def _no_windows():
    with offscreen():
        yield


@pytest.fixture(scope="session")
def season():
    return gm.score(gm.demo(teams=6, actions=True))


@pytest.fixture
def logo(tmp_path):
    Image.new("RGBA", (300, 100), "red").save(tmp_path / "logo.png")
    return tmp_path / "logo.png"

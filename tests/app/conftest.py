import httpx
import pytest

import goalmouth as gm
from goalmouth.app.server import serving


@pytest.fixture(scope="session")
def league():
    return gm.score(gm.demo(teams=4))


@pytest.fixture(scope="module")
def client(league):
    with serving(league) as address, httpx.Client(base_url=address) as client:
        yield client

import polars as pl
import pytest

from goalmouth.data import names
from goalmouth.errors import DataError

KNOWN = {"1": "Ølaf Één", "2": "Olaf Two", "3": "Twin", "4": "Twin", "5": "Ligue 7", "6": "2020/2021"}


def find(wanted):
    known = pl.DataFrame({"provider": "simulated", "id": list(KNOWN), "name": list(KNOWN.values())})
    return names.find("player", wanted, known)["id"].item()


@pytest.mark.parametrize(("wanted", "key"), [("olaf een", "1"), ("TWO", "2"), (4, "4"), ("2020/21", "6")])
def test_a_name_is_found_as_people_type_it(wanted, key):
    assert find(wanted) == key


@pytest.mark.parametrize(
    ("wanted", "message"),
    [("olaf", "more than one"), ("twin", r"id 3.*id 4"), ("Olaf Too", "Nearest: Olaf Two"), (7, "No player")],
)
def test_nothing_is_guessed(wanted, message):
    with pytest.raises(DataError, match=message):
        find(wanted)

"""What holds for every public function."""

import inspect
import re
import subprocess
import sys
from typing import Any, Literal, Unpack, get_args, get_origin, get_type_hints

import polars as pl
import pytest
from matplotlib.axes import Axes

import goalmouth as gm
from goalmouth.app.server import serving
from goalmouth.plots.layout import offscreen

FUNCTIONS = {
    **{name: getattr(gm, name) for name in gm.__all__ if not inspect.isclass(getattr(gm, name))},
    **{f"plot.{name}": getattr(gm.plot, name) for name in gm.plot.__all__},
    "serving": serving,
}
PARAMETERS = {name: inspect.signature(function).parameters for name, function in FUNCTIONS.items()}
TAKING_DATA = [name for name, parameters in PARAMETERS.items() if {"data", "source"} & set(parameters)]
CHOICES = [
    (name, parameter)
    for name in TAKING_DATA
    for parameter, hint in get_type_hints(FUNCTIONS[name]).items()
    if get_origin(hint) is Literal
]

ONE_MATCH = [
    "scorelines",
    "scoreline_grid",
    "plot.match_card",
    "plot.match_map",
    "plot.momentum",
    "plot.scorelines",
    "plot.timeline",
]
ARGUMENTS = {
    "compare": {"kinds": ["logistic"], "folds": 2},
    "trial": {"kinds": ["logistic"], "folds": 2},
    "train": {"kind": "logistic"},
    "importance": {"kind": "logistic"},
    "train_value": {"kind": "xt"},
    "plot.chances_by": {"team": "Team A"},
    "plot.compare_players": {"player": ["Player A9", "Player B9"]},
    "plot.percentiles": {"player": "Player A9"},
    "plot.form": {"team": "Team A"},
    "plot.zones_conceded": {"team": "Team A"},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Unscored simulated shots in two files: a league, and one of its matches."""
    folder, league = tmp_path_factory.mktemp("api"), gm.demo(teams=6, actions=True)
    gm.write(league, folder / "league.parquet")
    gm.write(league.filter(match=1), folder / "match.parquet")
    return folder


def comparable(result):
    """A result, in a form that `==` compares by content."""
    if isinstance(result, gm.Dataset):
        result = result.shots
    if isinstance(result, gm.Model):
        return result.manifest.shots, result.manifest.held_out
    if isinstance(result, Axes):
        return result.get_label()
    if hasattr(result, "table"):
        result = result.table()
    if isinstance(result, pl.DataFrame):
        return result.select(pl.selectors.float().round(6), ~pl.selectors.float()).write_json()
    return repr(result)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_argument_has_a_real_type(name):
    hints = get_type_hints(FUNCTIONS[name])
    for parameter in PARAMETERS[name].values():
        hint = hints[parameter.name]
        assert not {Any, object} & {hint, *get_args(hint)}, parameter
        if parameter.kind is parameter.VAR_KEYWORD:
            assert get_origin(hint) is Unpack


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_argument_is_documented(name):
    described = re.findall(
        r"^    \**(\w+): ", inspect.getdoc(FUNCTIONS[name]).partition("Args:")[2], re.MULTILINE
    )
    hints = get_type_hints(FUNCTIONS[name])
    for parameter in set(PARAMETERS[name]) - set(described):
        # Typed keywords may be described one by one instead.
        assert get_origin(hints[parameter]) is Unpack, parameter
        assert set(get_args(hints[parameter])[0].__annotations__) <= set(described)


@pytest.mark.parametrize("name", sorted(set(TAKING_DATA) - {"serving", "write", "write_report", "fine_tune"}))
def test_a_path_gives_what_its_dataset_gives(name, folder):
    path = folder / ("match.parquet" if name in ONE_MATCH else "league.parquet")
    with offscreen():
        results = [FUNCTIONS[name](source, **ARGUMENTS.get(name, {})) for source in (path, gm.read(path))]
    assert comparable(results[0]) == comparable(results[1])


def test_write_takes_a_path(folder, tmp_path):
    gm.write(folder / "match.parquet", tmp_path / "shots.csv")
    assert len(gm.read(tmp_path / "shots.csv")) == len(gm.read(folder / "match.parquet"))


def test_write_report_takes_a_path(folder, tmp_path):
    gm.write_report(folder / "match.parquet", tmp_path / "report.html")
    assert "Match report" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["fine_tune", "serving"])
def test_the_slow_functions_read_a_path(name, tmp_path):
    with pytest.raises(gm.GoalmouthError, match=r"missing\.csv"), FUNCTIONS[name](tmp_path / "missing.csv"):
        pass


@pytest.mark.parametrize(("name", "parameter"), CHOICES)
def test_a_wrong_choice_is_refused(name, parameter, folder):
    with pytest.raises(gm.GoalmouthError, match="nonsense"):
        FUNCTIONS[name](folder / "league.parquet", **ARGUMENTS.get(name, {}) | {parameter: "nonsense"})


def test_a_misspelt_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="scroe"):
        _ = gm.scroe


def test_importing_and_asking_for_help_load_no_heavy_library():
    script = """
import sys
from goalmouth.cli import app
app(["finishing", "--help"], standalone_mode=False)
print("Loaded:", *sorted({"numpy", "polars", "matplotlib", "rich"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.endswith("Loaded:\n")

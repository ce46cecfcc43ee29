"""Rebuild a shipped possession-value model.

    python training/value.py DATA default|open|xt [--output FOLDER]

DATA holds statsbomb/ (an open-data clone) and wyscout/, with whole event files. The World Cup 2022 and the
Women's Euro 2022 are left out, as benchmarks/value.py tests on them.
"""

import argparse
from pathlib import Path

import polars as pl

import goalmouth as gm
from goalmouth.data.completeness import whole_play
from goalmouth.models.loading import WEIGHTS
from goalmouth.models.possession.training import fit_value

IS_TEST = pl.col("competition_id").is_in(["43", "53"]) & (pl.col("season_id") == "106")


def rebuild(data: Path, name: str, output: Path) -> None:
    """``open`` and ``xt`` learn from Wyscout alone, with the xG of the shot model that did so too."""
    sources = [data / "statsbomb", data / "wyscout"] if name == "default" else [data / "wyscout"]
    play = gm.read(sources, actions=True)
    play = play.only_matches(play.matches.remove(IS_TEST))
    play = whole_play(gm.score(play, model="default" if name == "default" else "open"))
    model = fit_value(play, "xt" if name == "xt" else "value", {}, 0, print)
    model.save(output / f"value_{name}.gmx")
    print(model, model.manifest.held_out_passes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model", choices=["default", "open", "xt"])
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    given = parser.parse_args()
    rebuild(given.data, given.model, given.output)

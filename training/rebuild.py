"""Rebuild a shipped model, and print the figures of its model card.

    python training/rebuild.py DATA default|open|post_shot

DATA holds statsbomb/ (an open-data clone), statsbomb-shots.parquet (further matches, flattened), wyscout/ and
understat/. Each model is fitted five times without a fifth of the matches, which measures and calibrates it,
and then once on everything.
"""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import card
import numpy as np
import polars as pl
import recipes
from msgspec.structs import replace as revised

import goalmouth as gm
from goalmouth.data.schema import MATCH_KEY
from goalmouth.data.splits import match_folds, match_places
from goalmouth.evaluation.comparison import comparable
from goalmouth.feature.detail import LEVELS, forget
from goalmouth.feature.placement import placed_on_target
from goalmouth.models.accuracy import held_out
from goalmouth.models.calibration import POOLED, TERMS, calibrated, learn_calibration
from goalmouth.models.catalogue import WEIGHTS
from goalmouth.models.model import Model
from goalmouth.models.regression import expit
from goalmouth.models.training import describe

FOLDS = 5
Recipe = Callable[[pl.DataFrame], Model]


def _with_folds(*sources: Path) -> pl.DataFrame:
    """The shots, each with its fold and a mark by which another provider's copy of its match is known."""
    data = gm.read(list(sources))
    fixtures = data.matches.select(
        *MATCH_KEY, fixture=pl.concat_str("date", "home_score", "away_score", separator=" ")
    )
    shots = data.shots.join(fixtures, on=MATCH_KEY, how="left", maintain_order="left")
    return shots.with_columns(fold=match_folds(shots, FOLDS))


def _cross_fit(recipe: Recipe, shots: pl.DataFrame, *, whole: bool = True) -> list[Model]:
    """A model without each fold in turn, then one that learned from them all."""
    parts = [shots.filter(pl.col("fold") != fold) for fold in range(FOLDS + whole)]
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        return list(pool.map(recipe, parts))


def _held_out(models: list[Model], shots: pl.DataFrame) -> pl.DataFrame:
    """The shots, each with the uncalibrated log-odds of the model that never saw its match."""
    log_odds = np.empty(shots.height)
    for fold in range(FOLDS):
        rows = (shots["fold"] == fold).to_numpy()
        log_odds[rows] = models[fold].log_odds(shots.filter(rows))
    return shots.with_columns(log_odds=log_odds)


def _calibration(shots: pl.DataFrame) -> dict[str, list[float]]:
    found = {}
    for rows in shots.filter(~recipes.STANDOUT).partition_by("provider"):
        provider = rows["provider"][0]
        # The networks learned their shape from StatsBomb's own shots, where other terms would fit only noise.
        free = ("level", "no_keeper", "no_body_part") if provider == "statsbomb" else TERMS
        found[provider] = learn_calibration(rows, rows["log_odds"].to_numpy(), free=free)
    return found


def _with_xg(shots: pl.DataFrame, reference: pl.DataFrame) -> pl.DataFrame:
    """Calibrate each fold on the reference shots of the other folds."""
    xg = np.empty(shots.height)
    for fold in range(FOLDS):
        rows = (shots["fold"] == fold).to_numpy()
        own, calibration = shots.filter(rows), _calibration(reference.filter(pl.col("fold") != fold))
        xg[rows] = expit(calibrated(own, own["log_odds"].to_numpy(), calibration))
    return shots.with_columns(xg=xg)


def _ship(model: Model, method: str, judged: pl.DataFrame, **facts: object) -> None:
    scores = held_out(method, judged["xg"].to_numpy(), judged["is_goal"].to_numpy().astype(float))
    replace(model, manifest=revised(model.manifest, held_out=scores, **facts)).save(
        WEIGHTS / f"{model.name}.gmx"
    )


def rebuild_default(data: Path) -> None:
    statsbomb = _with_folds(data / "statsbomb", data / "statsbomb-shots.parquet")
    # StatsBomb covers these matches too. One that is held out must not come back under another provider.
    twice = (
        (pl.col("competition") == "World Cup")
        | recipes.STANDOUT
        | pl.col("opponent").str.contains("Barcelona")
    )
    all_wyscout = _with_folds(data / "wyscout")
    wyscout = all_wyscout.filter(~twice)
    models = _cross_fit(recipes.fit_default, pl.concat([statsbomb, wyscout]))

    # An Understat match with the date and score of a training match may be that match, so it is not judged.
    all_understat = _with_folds(data / "understat")
    known = pl.col("fixture").is_in(pl.concat([statsbomb, all_wyscout])["fixture"].implode())
    understat = all_understat.filter(~known)
    judged = _held_out(models, pl.concat([statsbomb, wyscout, understat]).filter(comparable()))
    # Half of Understat is plenty for a few numbers, and leaves users the other half to judge the model on.
    for_calibration = (pl.col("provider") != "understat") | pl.Series(
        match_places(judged, "calibration") < 0.5
    )
    reference = judged.filter(for_calibration)
    # The pooled calibration is for unknown sources, which seldom give more than the basics.
    size = reference.group_by("provider").len()["len"].min()
    evenly = reference.filter(pl.int_range(pl.len()).shuffle(seed=0).over("provider") < size)
    nameless = forget(evenly, set(LEVELS["position"]) - {"body", "shot_type"}).with_columns(
        provider=pl.lit(POOLED)
    )
    # These two come at any level of detail, so their calibrations must have seen the poorer ones too.
    rich = evenly.filter(provider="statsbomb")
    poorer = [nameless, forget(rich, LEVELS["context"])]
    poorer += [forget(each, LEVELS["position"]) for each in (rich, nameless)]
    reference = pl.concat([reference, _held_out(models, pl.concat(poorer))])

    judged = _with_xg(judged, reference)
    framed = judged.filter(provider="statsbomb")
    learned_from = pl.concat(
        [
            statsbomb,
            all_wyscout,
            all_understat.filter(known),
            reference.filter(provider="understat").drop("log_odds"),
        ]
    )
    seen = describe(learned_from, "layered", 0, penalty=None)
    facts = {"calibration": _calibration(reference), "trained_on": seen.trained_on, "credits": seen.credits}
    _ship(models[-1], "StatsBomb, 5 folds by match", framed, **facts)

    card.against_statsbomb(framed)
    card.levels(
        {
            level: _with_xg(_held_out(models, forget(framed, lost)), reference)
            for level, lost in LEVELS.items()
        }
    )
    card.calibration(judged)
    card.hard_cases(framed)


def rebuild_open(data: Path) -> None:
    wyscout = _with_folds(data / "wyscout")
    models = _cross_fit(recipes.fit_open, wyscout)
    judged = _held_out(models, wyscout.filter(comparable()))
    judged = _with_xg(judged, judged)
    _ship(models[-1], "Wyscout, 5 folds by match", judged, calibration=_calibration(judged))

    elsewhere = wyscout.filter(pl.col("competition").is_in(["La Liga", "Serie A", "Ligue 1", "Bundesliga"]))
    england = wyscout.filter(competition="Premier League")
    england = england.with_columns(xg=recipes.fit_open(elsewhere).predict(england))
    card.plain(
        {
            "Five folds, without Barcelona": judged.filter(~recipes.STANDOUT),
            "Four leagues to England, all shot types": england,
        }
    )


def rebuild_post_shot(data: Path) -> None:
    shots = _with_folds(data / "statsbomb").filter(placed_on_target())
    models = _cross_fit(recipes.fit_post_shot, shots)
    judged = _held_out(models, shots)
    judged = _with_xg(judged, judged)
    _ship(
        models[-1],
        "StatsBomb shots on target, 5 folds by match",
        judged,
        calibration={POOLED: _calibration(judged)["statsbomb"]},
    )

    blind = _held_out(_cross_fit(recipes.fit_without_placement, shots, whole=False), shots)
    rows = {"Post-shot": judged, "Post-shot, without Barcelona": judged.filter(~recipes.STANDOUT)}
    card.plain(rows | {"Pre-shot, refitted on the same shots": _with_xg(blind, blind)})


if __name__ == "__main__":
    rebuilders = {"default": rebuild_default, "open": rebuild_open, "post_shot": rebuild_post_shot}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("model", choices=rebuilders)
    arguments = parser.parse_args()
    rebuilders[arguments.model](arguments.data)

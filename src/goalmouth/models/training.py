"""`train`: fit a model of any kind to a dataset."""

import inspect
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from goalmouth.data import schema
from goalmouth.data.dataset import Dataset
from goalmouth.data.names import counted
from goalmouth.data.splits import match_numbers, validation_matches
from goalmouth.errors import DataError, ModelError
from goalmouth.feature.detail import LEVELS, forget
from goalmouth.feature.strike import Flags
from goalmouth.models.accuracy import held_out
from goalmouth.models.file import Manifest
from goalmouth.models.kinds import logistic
from goalmouth.models.model import Model
from goalmouth.models.protocol import Fitted, Lesson, Report, kind_named
from goalmouth.models.provenance import record
from goalmouth.models.regression import expit

LEAST_SHOTS, LEAST_GOALS, LEAST_MATCHES = 100, 5, 3
# The long-run share of penalties scored, and how many penalties' worth of evidence it counts as.
PENALTY_RATE, PENALTY_EVIDENCE = 0.76, 50


_NEEDS = {"graph": ("freeze_frame", "freeze frames"), "sequence": ("build_up", "build-up passes")}
# The columns whose lack changes most, and those of them that the simpler kinds read.
_MAJOR = ("body_part", "freeze_frame", "assisted", "build_up")
_READS = {"binned": (), "logistic": _MAJOR[:2], "forest": _MAJOR[:2], "sequence": ("body_part", "build_up")}
_FALLBACK_SHOTS = 30_000
_LABELS = ("is_goal", "outcome", "end_x", "end_y", "end_z", "duration")


def train(
    data: Dataset, kind: str = "boosted", *, seed: int = 0, report: Report | None = None, **options: Any
) -> Model:
    """Fit a model. A tenth of the matches are set aside to stop early and to measure it.

    Args:
        kind: binned, logistic, forest, boosted, sequence, graph or ensemble.
        seed: The same data, kind and seed give the same model.
        report: Called with a few words whenever training has got further.
        options: The kind's own: ``by`` and ``raw`` (binned), ``votes`` (forest), ``mirror`` (graph) and
            ``members`` (ensemble).
    """
    return train_on(data.shots, kind, None, seed, report, options)


def train_on(
    shots: pl.DataFrame,
    kind: str,
    validation: Flags | None,
    seed: int,
    report: Report | None,
    options: dict[str, Any],
) -> Model:
    if unknown := options.keys() - options_of(kind):
        raise ModelError(f"A {kind} model has no option '{min(unknown)}'.")
    if not 0 <= seed < 2**31:
        raise ModelError(f"The seed must be from 0 to {2**31 - 1}, and is {seed}.")
    # Raw bins are the plain averages of all the shots in them, penalties too.
    raw = bool(options.get("raw"))
    lesson = lesson_from(shots, seed, report, validation, penalties=raw)
    for member in (kind, *options.get("members", ())):
        if member in _NEEDS and lesson.shots[_NEEDS[member][0]].count() < LEAST_SHOTS:
            raise DataError(
                f"A {member} model learns from {_NEEDS[member][1]}, which this data lacks. Try boosted."
            )
    fitted, log_odds = kind_named(kind).fit(lesson, **options)
    # A model that has hardly seen a shot without these would take one for an ordinary shot, or worse.
    needs = [
        name
        for name in _READS.get(kind, _MAJOR)
        if lesson.shots[name].null_count() < 0.05 * len(lesson.goals)
    ]
    fallback = _fallback(lesson) if needs else None
    scores = held_out("validation matches", expit(log_odds), lesson.goals[lesson.validation])
    manifest = describe(
        shots, kind, seed, penalty=None if raw else penalty_rate(shots), held_out=scores, needs=needs
    )
    return Model(kind, manifest, fitted, fallback)


def _fallback(lesson: Lesson) -> Fitted:
    """A logistic model that has seen the shots at every level of detail."""
    shots = lesson.shots.sample(min(lesson.shots.height, _FALLBACK_SHOTS), seed=0)
    views = pl.concat(forget(shots, lost) for lost in ((), ["frame"], LEVELS["context"], LEVELS["position"]))
    return logistic.learn(Lesson(views, np.zeros(views.height, bool)))


def options_of(kind: str) -> set[str]:
    return set(list(inspect.signature(kind_named(kind).fit).parameters)[1:])


def lesson_from(
    shots: pl.DataFrame,
    seed: int,
    report: Report | None = None,
    validation: Flags | None = None,
    *,
    penalties: bool = False,
) -> Lesson:
    """Check that the shots can be learned from, and set some matches aside unless ``validation`` does."""
    require_outcomes(shots)
    keep = shots["shot_type"].ne_missing("penalty").to_numpy() | penalties
    # Other people's xG is a yardstick: no kind is given the chance to learn from it.
    taught = shots.filter(keep).select("provider", "match_id", "minute", *schema.PRE_SHOT, *_LABELS)
    if taught.height < LEAST_SHOTS:
        raise DataError(f"Training needs {LEAST_SHOTS} shots besides penalties, and has {taught.height}.")
    if (matches := match_numbers(taught).max() + 1) < LEAST_MATCHES:
        raise DataError(f"Training needs {LEAST_MATCHES} matches, to set some aside, and has {matches}.")
    aside = validation_matches(taught, seed) if validation is None else validation[keep]
    for name, count in (
        ("goals", taught["is_goal"].filter(~aside).sum()),
        ("misses", (~taught["is_goal"]).filter(~aside).sum()),
    ):
        if count < LEAST_GOALS:
            raise DataError(
                f"Training needs {LEAST_GOALS} {name} to learn from, besides penalties, and has {count}."
            )
    lesson = Lesson(taught, aside, seed)
    return replace(lesson, report=report) if report else lesson


def require_outcomes(shots: pl.DataFrame) -> None:
    if lacking := shots["is_goal"].null_count():
        raise DataError(
            f"{lacking:,} of {counted(shots.height, 'shot')} have no outcome, so there is nothing to "
            "learn from or to judge by. Name the column that holds it, with --column outcome=HEADER."
        )


def penalty_rate(
    shots: pl.DataFrame, expected: float = PENALTY_RATE, evidence: float = PENALTY_EVIDENCE
) -> float:
    scored = shots.select("shot_type", "is_goal").filter(shot_type="penalty")["is_goal"]
    return (float(scored.sum()) + expected * evidence) / (len(scored) + evidence)


def describe(shots: pl.DataFrame, kind: str, seed: int, **facts: Any) -> Manifest:
    """The manifest of a model that learned from these shots."""
    trained_on, fingerprints = record(shots)
    return Manifest(
        kind=kind,
        shots=shots.height,
        seed=seed,
        average=shots.select(
            pl.col("is_goal").filter(pl.col("shot_type").ne_missing("penalty")).mean()
        ).item(),
        credits=[schema.CREDITS.get(provider, provider) for provider in trained_on],
        trained_on=trained_on,
        fingerprints=fingerprints,
        **facts,
    )

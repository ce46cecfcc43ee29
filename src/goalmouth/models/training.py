"""`train`: fit a model of any kind to a dataset."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import polars as pl

from goalmouth.data import schema
from goalmouth.data.dataset import Dataset
from goalmouth.data.names import counted
from goalmouth.data.splits import match_numbers, match_places
from goalmouth.errors import DataError, ModelError
from goalmouth.feature.detail import forget
from goalmouth.feature.strike import Flags
from goalmouth.models.accuracy import held_out
from goalmouth.models.file import UNIDENTIFIED, Manifest
from goalmouth.models.kinds import logistic
from goalmouth.models.model import Model
from goalmouth.models.protocol import Lesson, kind_named
from goalmouth.models.regression import expit

LEAST_SHOTS, LEAST_GOALS, LEAST_MATCHES = 100, 5, 3
VALIDATION_SHARE = 0.1
# The long-run share of penalties scored, and how many penalties' worth of evidence it counts as.
PENALTY_RATE, PENALTY_EVIDENCE = 0.76, 50

Report = Callable[[str], None]

_NEEDS = {"graph": ("freeze_frame", "freeze frames"), "sequence": ("build_up", "build-up passes")}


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
    # Raw bins are the plain averages of all the shots in them, penalties too.
    raw = bool(options.get("raw"))
    lesson = lesson_from(shots, seed, report, validation, penalties=raw)
    for member in (kind, *options.get("members", ())):
        if member in _NEEDS and lesson.shots[_NEEDS[member][0]].count() < LEAST_SHOTS:
            raise DataError(
                f"A {member} model learns from {_NEEDS[member][1]}, which this data lacks. Try boosted."
            )
    fitted, log_odds = kind_named(kind).fit(lesson, **options)
    # A model that has hardly seen a shot without a frame would read one as an ordinary defence.
    unframed = None
    if (
        kind not in ("binned", "sequence")
        and lesson.shots["freeze_frame"].null_count() < 0.05 * lesson.shots.height
    ):
        unframed = logistic.learn(replace(lesson, shots=forget(lesson.shots, ["frame", "keeper"])))
    scores = held_out("validation matches", expit(log_odds), lesson.goals[lesson.validation])
    manifest = describe(shots, kind, seed, penalty=None if raw else penalty_rate(shots), held_out=scores)
    return Model(kind, manifest, fitted, unframed)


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
    taught = shots.filter(keep).select("provider", "match_id", "team", *schema.PRE_SHOT, *_LABELS)
    if taught.height < LEAST_SHOTS:
        raise DataError(f"Training needs {LEAST_SHOTS} shots besides penalties, and has {taught.height}.")
    if (matches := match_numbers(taught).max() + 1) < LEAST_MATCHES:
        raise DataError(
            f"Training needs {LEAST_MATCHES} matches, to set some aside, and has {counted(matches, 'match', 'matches')}."
        )
    if validation is None:
        places = match_places(taught, f"validation {seed}")
        aside = places <= max(VALIDATION_SHARE, places.min())
    else:
        aside = validation[keep]
    for name, count in (
        ("goals", taught["is_goal"].filter(~aside).sum()),
        ("misses", (~taught["is_goal"]).filter(~aside).sum()),
    ):
        if count < LEAST_GOALS:
            raise DataError(
                f"Training needs {LEAST_GOALS} {name} besides penalties and validation matches, and has {count}."
            )
    lesson = Lesson(taught, aside, seed)
    return replace(lesson, report=report) if report else lesson


_LABELS = ("is_goal", "outcome", "end_x", "end_y", "end_z", "duration")


def require_outcomes(shots: pl.DataFrame) -> None:
    if lacking := shots["is_goal"].null_count():
        raise DataError(
            f"{lacking:,} of {counted(shots.height, 'shot')} have no outcome, so there is nothing to learn from or "
            "to judge by. Name the column that holds it, with --column outcome=HEADER."
        )


def penalty_rate(
    shots: pl.DataFrame, expected: float = PENALTY_RATE, evidence: float = PENALTY_EVIDENCE
) -> float:
    scored = shots.select("shot_type", "is_goal").filter(shot_type="penalty")["is_goal"]
    return (float(scored.sum()) + expected * evidence) / (len(scored) + evidence)


def describe(shots: pl.DataFrame, kind: str, seed: int, **facts: Any) -> Manifest:
    """The manifest of a model that learned from these shots."""
    ids = (
        shots.group_by("provider")
        .agg(pl.col("match_id").fill_null(UNIDENTIFIED).unique().sort())
        .sort("provider")
    )
    credits = [schema.CREDITS.get(provider, provider) for provider in ids["provider"]]
    average = shots.select(pl.col("is_goal").filter(pl.col("shot_type").ne_missing("penalty")).mean()).item()
    return Manifest(
        kind=kind,
        average=average,
        shots=shots.height,
        seed=seed,
        credits=credits,
        trained_on=dict(ids.iter_rows()),
        **facts,
    )

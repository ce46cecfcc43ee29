"""What a kind of model must provide: a way to fit plain data, and a way to score from that data alone."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from typing import Any, Protocol, cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from goalmouth.errors import ModelError
from goalmouth.feature.strike import Flags, Floats

KINDS = ("binned", "logistic", "forest", "boosted", "sequence", "graph", "ensemble")
# The kind of the shipped models, which have recipes of their own and are not made by `train`.
_SHIPPED_KIND = "layered"

Arrays = dict[str, NDArray[Any]]
# From shots to the log-odds of a goal.
Scorer = Callable[[pl.DataFrame], Floats]
# Takes a few words on how far training has got.
Report = Callable[[str], None]


def staged(report: Report, stage: str) -> Report:
    report(stage)
    return lambda text: report(f"{stage}, {text}")


@dataclass(frozen=True)
class Fitted:
    """Everything that a kind learned: JSON values, numeric arrays, and any models within it."""

    kind: str
    facts: dict[str, Any] = field(default_factory=dict)
    arrays: Arrays = field(default_factory=dict)
    parts: tuple["Fitted", ...] = ()

    @cached_property
    def scorer(self) -> Scorer:
        """Built on first use, since that can mean importing ONNX Runtime."""
        return _module(self.kind, (*KINDS, _SHIPPED_KIND)).scorer(self)


@dataclass(frozen=True)
class Lesson:
    """The shots to learn from.

    Attributes:
        shots: Shots with known outcomes. Post-shot columns may serve as labels, never as inputs.
        validation: The shots of the matches set aside to stop early and to measure the fit.
    """

    shots: pl.DataFrame
    validation: Flags
    seed: int = 0
    report: Report = lambda _: None

    @property
    def goals(self) -> Floats:
        return self.shots["is_goal"].cast(pl.Float32).to_numpy()

    @property
    def targets(self) -> Floats:
        """What to learn: the goals, or a ``target`` column that has their mean with less noise."""
        return self.shots.get_column("target", default=self.shots["is_goal"]).cast(pl.Float32).to_numpy()

    @property
    def standouts(self) -> Floats:
        """1 for the shots that a ``standout`` column marks as an exceptional team's."""
        marked = self.shots.get_column("standout", default=None)
        return (
            np.zeros(self.shots.height, np.float32) if marked is None else marked.cast(pl.Float32).to_numpy()
        )

    def staged(self, stage: str) -> "Lesson":
        return replace(self, report=staged(self.report, stage))

    def only(self, rows: Flags) -> "Lesson":
        return replace(self, shots=self.shots.filter(rows), validation=self.validation[rows])


class Kind(Protocol):
    """A module in `goalmouth.models.kinds`."""

    # Keyword-only arguments after the lesson are the kind's options. The second result is the log-odds
    # of the validation shots, from a fit that did not learn from them.
    fit: Callable[..., tuple[Fitted, Floats]]

    def scorer(self, fitted: Fitted, /) -> Scorer: ...


def kind_named(name: str) -> Kind:
    return _module(name, KINDS)


def _module(name: str, known: tuple[str, ...]) -> Kind:
    if name not in known:
        raise ModelError(f"'{name}' is not a kind of model. Choose from {', '.join(KINDS)}.")
    return cast("Kind", import_module(f"goalmouth.models.kinds.{name}"))


def measure_then_refit(lesson: Lesson, learn: Callable[[Lesson], Fitted]) -> tuple[Fitted, Floats]:
    """For kinds that need no validation shots to learn: measure without them, then learn from everything."""
    held_out = learn(lesson.only(~lesson.validation)).scorer(lesson.shots.filter(lesson.validation))
    return learn(lesson), np.asarray(held_out)

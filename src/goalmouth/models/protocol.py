"""What a kind of model must provide: a way to fit plain data, and a way to score from that data alone."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from typing import Any, Literal, Protocol, cast, get_args

import numpy as np
import polars as pl
from numpy.typing import NDArray

from goalmouth.data.splits import validation_matches
from goalmouth.errors import ModelError
from goalmouth.feature.arrays import Flags, Floats

Kind = Literal["binned", "logistic", "forest", "boosted", "sequence", "graph", "mlp", "ensemble"]
KINDS: tuple[Kind, ...] = get_args(Kind)
SHIPPED_KIND: Kind = "mlp"

Arrays = dict[str, NDArray[Any]]
# From shots to the log-odds of a goal.
Scorer = Callable[[pl.DataFrame], Floats]
# Takes a short description of the current stage of training.
ProgressCallback = Callable[[str], None]


def with_stage(progress: ProgressCallback, stage: str) -> ProgressCallback:
    progress(stage)
    return lambda text: progress(f"{stage}, {text}")


@dataclass(frozen=True)
class Fitted:
    """Everything that a kind learned: JSON values, numeric arrays, and any models within it.

    An ``offset`` among the ``params`` is added to the log-odds, whatever the kind.
    """

    kind: str
    params: dict[str, Any] = field(default_factory=dict)
    arrays: Arrays = field(default_factory=dict)
    parts: tuple["Fitted", ...] = ()

    @cached_property
    def scorer(self) -> Scorer:
        """Built on first use, as many of a model's parts may never be needed."""
        score = kind_module(self.kind).scorer(self)
        return (lambda shots: score(shots) + self.params["offset"]) if "offset" in self.params else score

    def __getstate__(self) -> dict[str, Any]:
        """A scorer cannot be pickled, and a copy builds its own."""
        return {name: value for name, value in vars(self).items() if name != "scorer"}


@dataclass(frozen=True)
class TrainingData:
    """The training and validation shots.

    Attributes:
        shots: Shots with known outcomes. Post-shot columns may serve as labels, never as inputs.
        validation: Marks the shots of the matches that decide when to stop training.
    """

    shots: pl.DataFrame
    validation: Flags
    seed: int = 0
    progress: ProgressCallback = lambda _: None

    @property
    def goals(self) -> Floats:
        return self.shots["is_goal"].cast(pl.Float32).to_numpy()

    @property
    def targets(self) -> Floats:
        """The labels: the goals, or the soft labels in a ``target`` column."""
        return self.shots.get_column("target", default=self.shots["is_goal"]).cast(pl.Float32).to_numpy()

    @property
    def nuisance(self) -> Floats:
        """The ``nuisance`` column, if any: a covariate that networks control for and scoring ignores."""
        zeros = pl.zeros(self.shots.height, eager=True)
        return self.shots.get_column("nuisance", default=zeros).cast(pl.Float32).to_numpy()

    def with_stage(self, stage: str) -> "TrainingData":
        return replace(self, progress=with_stage(self.progress, stage))

    def subset(self, rows: Flags) -> "TrainingData":
        return replace(self, shots=self.shots.filter(rows), validation=self.validation[rows])

    def without(self, rows: Flags) -> "TrainingData":
        """The other shots, with validation matches of their own."""
        shots = self.shots.filter(~rows)
        return replace(self, shots=shots, validation=validation_matches(shots, self.seed))

    def without_validation(self) -> "TrainingData":
        """All the shots to train on."""
        return replace(self, validation=np.zeros_like(self.validation))


class KindModule(Protocol):
    """A module in `goalmouth.models.kinds`."""

    # Keyword-only arguments after the `TrainingData` are the kind's options.
    fit: Callable[..., Fitted]

    def scorer(self, fitted: Fitted, /) -> Scorer: ...


def kind_module(name: str) -> KindModule:
    # The name can come from a model file, which must not choose what is imported.
    if name not in KINDS:
        raise ModelError(f"'{name}' is not a kind of model.")
    return cast("KindModule", import_module(f"goalmouth.models.kinds.{name}"))


def either_scorer(shots: pl.DataFrame, rows: Flags, chosen: Fitted, other: Fitted) -> Floats:
    """The log-odds of some rows from one fit, and of the rest from another."""
    log_odds = np.empty(shots.height)
    for part, fitted in ((rows, chosen), (~rows, other)):
        if part.any():
            log_odds[part] = fitted.scorer(shots if part.all() else shots.filter(part))
    return log_odds

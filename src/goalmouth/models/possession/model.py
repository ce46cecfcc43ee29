"""`ValueModel`: a possession-value model of either kind, and where to get one."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl

from goalmouth.errors import ModelError
from goalmouth.feature.states import States
from goalmouth.files import StrPath
from goalmouth.models.file import Manifest, read_model, write_model
from goalmouth.models.loading import WEIGHTS, model_file
from goalmouth.models.possession import credit, network, threat
from goalmouth.models.possession.play import batches
from goalmouth.models.protocol import Fitted
from goalmouth.models.running import as_model_error, in_threads, thread_count

ValueKind = Literal["value", "xt"]
KINDS = {"value": network, "xt": threat}
SHIPPED = ("default", "open", "xt")


@dataclass(frozen=True, eq=False, repr=False)
class ValueModel:
    """A model for `goalmouth.value`. Get one from `goalmouth.train_value` or `goalmouth.load_value_model`.

    Attributes:
        name: A shipped model's name, the file's name, or the kind that was trained.
        manifest: The kind, credits, training matches and held-out scores.
        fitted: The parameters and weights.
    """

    name: str
    manifest: Manifest
    fitted: Fitted

    def __repr__(self) -> str:
        return f"<ValueModel {self.name}: {self.manifest.kind}, fitted on {self.manifest.actions:,} actions>"

    def save(self, path: StrPath) -> None:
        """Write the model file.

        Args:
            path: Where to write it, by convention ``NAME.gmx``.
        """
        write_model(path, self.manifest, self.fitted, None)

    def valued(self, actions: pl.DataFrame) -> pl.DataFrame:
        """The actions of some whole matches, whose shots have ``xg``, with their chances and values."""
        parts = batches(actions)
        with as_model_error(self.name):
            return pl.concat(in_threads(self._valued, parts, thread_count(len(parts))))

    def _valued(self, actions: pl.DataFrame) -> pl.DataFrame:
        # If every column has the same chunks, Polars never has to copy the whole table to align them.
        actions = actions.rechunk()
        states, xg = States.of(actions), actions["xg"].to_numpy()
        as_learned = states.in_wyscouts_words() if set(self.manifest.trained_on) == {"wyscout"} else states
        chances = KINDS[self.fitted.kind].chances(self.fitted, as_learned)
        if not np.isfinite(chances).all():
            raise ValueError("it gives no number")
        if self.fitted.kind == "xt":
            change = value = threat.gained(self.fitted, states)
        else:
            change, value = credit.change_and_value(states, chances, xg)
        valued = actions.hstack(
            credit.by_action(states, credit.with_chances(states, chances, xg), change, value)
        )
        return valued.with_columns(finish=(pl.col("result") == "success").cast(pl.Float64) - pl.col("xg"))


ValueModelLike = ValueModel | StrPath


def load_value_model(model: ValueModelLike = "default") -> ValueModel:
    """Open a possession-value model.

    Args:
        model: ``"default"``, ``"open"`` or ``"xt"`` for a shipped model, or the path of a model file. A
            `ValueModel` is returned as it is.

    Example:
        >>> import goalmouth as gm
        >>> gm.load_value_model("open").manifest.credits
        ['Wyscout']
    """
    if isinstance(model, ValueModel):
        return model
    if not isinstance(model, str | Path):
        raise ModelError(f"{model!r} is not a possession-value model. gm.train_value makes one.")
    if model in SHIPPED:
        return _shipped(str(model))
    path = model_file(model, SHIPPED)
    manifest, fitted, _ = read_model(path)
    if manifest.target != "possession_value":
        raise ModelError(f"{path.name} scores shots, and cannot value actions. Make one with train-value.")
    return ValueModel(path.name, manifest, fitted)


@cache
def _shipped(name: str) -> ValueModel:
    return ValueModel(name, *read_model(WEIGHTS / f"value_{name}.gmx")[:2])

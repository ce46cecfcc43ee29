"""What a model relies on: permutation importance for any kind, and one small tree to read."""

import numpy as np
import polars as pl

from goalmouth.data.dataset import Dataset
from goalmouth.data.splits import match_folds
from goalmouth.errors import DataError
from goalmouth.evaluation.comparison import comparable
from goalmouth.feature.detail import GROUPS
from goalmouth.models.accuracy import log_losses
from goalmouth.models.catalogue import ModelLike, load_model
from goalmouth.models.kinds.forest import tree_rules
from goalmouth.models.training import lesson_from, require_outcomes, train_on

REPEATS = 3


def importance(
    data: Dataset, model: ModelLike = "default", *, kind: str | None = None, seed: int = 0
) -> pl.DataFrame:
    """How much held-out log loss rises when one group of inputs is shuffled between shots.

    Give a fitted ``model``, which is judged on the matches it has not seen, or a ``kind`` to train on four
    fifths of the matches. A shuffled place or frame no longer fits the rest of its shot, so read the order
    and not the sizes.
    """
    require_outcomes(data.shots)
    if data.shots.filter(comparable()).is_empty():
        raise DataError("Penalties get a constant, and there are no other shots to shuffle.")
    if kind is None:
        fitted = load_model(model)
        unseen = ~fitted.has_seen(data.shots)
    else:
        unseen = match_folds(data.shots, 5) == 0
        fitted = train_on(data.shots.filter(~unseen), kind, None, seed, None, {})
    shots = data.shots.filter(unseen).filter(comparable())
    if shots.is_empty():
        raise DataError(
            f"{fitted.name} learned from all these matches. Give others, or a kind to train afresh."
        )
    goals, rng = shots["is_goal"].to_numpy().astype(float), np.random.default_rng(seed)
    loss = log_losses(fitted.predict(shots), goals).mean()
    rows = []
    for group, columns in ({"place": ("x", "y")} | GROUPS).items():
        if any(shots[column].count() for column in columns):
            shuffled = (
                shots.with_columns(pl.col(columns).gather(rng.permutation(len(goals))))
                for _ in range(REPEATS)
            )
            rises = np.array([log_losses(fitted.predict(each), goals).mean() - loss for each in shuffled])
            rows.append((group, rises.mean(), rises.std(ddof=1), " ".join(columns)))
    table = pl.DataFrame(rows, ["input", "log_loss_rise", "spread", "columns"], orient="row")
    return table.sort("log_loss_rise", descending=True, maintain_order=True)


def rules(data: Dataset, leaves: int = 8) -> list[str]:
    """A single small decision tree for the shots other than penalties, as an IF ... THEN rule per leaf."""
    if leaves < 2:
        raise DataError("A tree needs at least 2 leaves.")
    return tree_rules(lesson_from(data.shots, 0).shots, leaves)

"""`explain`: why a shot got its xG."""

import numpy as np
import polars as pl

from goalmouth.data.dataset import Dataset
from goalmouth.feature.detail import GROUPS, LEAD_UP, detail, forget
from goalmouth.feature.strike import BATCH
from goalmouth.models.catalogue import ModelLike, load_model

# What the model is told at each step. Position is always known.
STEPS = {
    "position": (),
    "technique": ("body", "shot_type", "technique", "touch", "role", "gender", "score"),
    "assist": (*LEAD_UP, "pattern", "rebound"),
    "keeper": ("keeper", "keeper_flags"),
    "defenders": ("frame", "pressure"),
}


def explain(data: Dataset | pl.DataFrame, model: ModelLike = "default") -> pl.DataFrame:
    """Split each shot's xG into the average shot's and five parts, which add up to it.

    The model is asked five times: knowing only the position, then the technique as well, then the assist,
    the keeper and the defenders. Each part is the change that its step made, so it is 0 where the source
    knows nothing, and where two steps tell the same story the earlier gets the credit.
    """
    shots, fitted = data.shots if isinstance(data, Dataset) else data, load_model(model)
    known = np.empty((len(STEPS), shots.height))
    for start in range(0, shots.height, BATCH):
        batch, unknown, views = shots.slice(start, BATCH), set(GROUPS), []
        for groups in STEPS.values():
            unknown -= set(groups)
            views.append(forget(batch, unknown))
        known[:, start : start + BATCH] = fitted.predict(pl.concat(views)).reshape(len(STEPS), -1)
    average = fitted.manifest.average
    parts = dict(zip(STEPS, np.diff(known, axis=0, prepend=average), strict=True))
    names = shots.select("match_id", "shot_id", "player")
    return names.with_columns(average=pl.lit(average), **parts, xg=known[-1], detail=detail(shots))

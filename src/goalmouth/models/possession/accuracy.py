"""The test of a possession-value model: whether a goal follows each completed pass."""

import numpy as np
import polars as pl

from goalmouth.feature.arrays import Floats
from goalmouth.feature.states import States
from goalmouth.models.file import HeldOutPasses
from goalmouth.models.metrics import log_losses, loss_brier_auc
from goalmouth.models.possession.labels import completed_passes, following, goal_gains
from goalmouth.models.possession.play import batches


def goals_after_passes(actions: pl.DataFrame) -> pl.Series:
    """For each action, whether its team scored within 15 s of its end. Null but for completed passes."""
    parts = []
    for each in batches(actions):
        states = States.of(each)
        scored = following(states, goal_gains(each))[:, 0] > 0
        parts.append(np.where(completed_passes(states), scored, np.nan)[states.is_action])
    return pl.Series("scored", np.concatenate(parts), nan_to_null=True)


def pass_scores(p_score: Floats, scored: Floats) -> HeldOutPasses:
    log_loss, _, auc = loss_brier_auc(p_score, scored)
    if not scored.any():
        return HeldOutPasses(len(scored), log_loss, None, None, None)
    baseline = float(log_losses(np.full(len(scored), scored.mean()), scored).mean())
    return HeldOutPasses(
        len(scored), log_loss, 1 - log_loss / baseline, auc, float(p_score.sum() / scored.sum())
    )

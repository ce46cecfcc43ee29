"""From any source to whole, scored play, and to a possession-value model fitted on it."""

import logging
from typing import Unpack

from goalmouth.data.completeness import whole_play
from goalmouth.data.dataset import Dataset
from goalmouth.data.notices import sentences
from goalmouth.errors import DataError, check_choice
from goalmouth.models.possession.model import ValueKind, ValueModel
from goalmouth.models.possession.training import ValueOptions, fit_value
from goalmouth.models.protocol import ProgressCallback
from goalmouth.readers.options import Source
from goalmouth.readers.sources import read
from goalmouth.scoring import AUTO, with_xg

# These shipped models owe nothing to StatsBomb's data, so the xG that they use must not either.
OPEN_MODELS = ("open", "xt")

_log = logging.getLogger("goalmouth")


def with_actions(source: Source) -> Dataset:
    """A `Dataset` as it is, and any other source as `goalmouth.read` gives it with its actions."""
    if isinstance(source, Dataset):
        return source
    data = read(source, actions=True)
    for sentence in sentences(data.log):
        _log.warning("%s", sentence)
    return data


def scored_play(data: Dataset, model: object = None) -> Dataset:
    """The whole matches, with the xG that the shots have or that suits a possession-value ``model``."""
    play = whole_play(data)
    unscored = "xg" not in play.shots or play.shots["xg"].has_nulls()
    if model in OPEN_MODELS and (unscored or play.model == "default"):
        return with_xg(play, "open", post_shot=False)
    return with_xg(play, AUTO, post_shot=False) if unscored else play


def unfiltered_play(source: Source) -> Dataset:
    """As `scored_play`, for a job that takes the whole of each match."""
    data = with_actions(source)
    if data.unfiltered is not None:
        raise DataError(
            "A possession-value model is trained and tested on all the play in a match, so it takes no "
            "filter by team, player or kind of shot. Choose matches, seasons or competitions."
        )
    play = scored_play(data)
    for sentence in sentences(play.log[len(data.log) :]):
        _log.warning("%s", sentence)
    return play


def train_value(
    data: Source,
    kind: ValueKind = "value",
    *,
    seed: int = 0,
    report: ProgressCallback | None = None,
    **options: Unpack[ValueOptions],
) -> ValueModel:
    """Fit a possession-value model to whole matches. It learns from the xG of the shots that followed.

    Args:
        data: Anything that `goalmouth.read` takes, with every action of ten matches or more. Shots with
            no ``xg`` get the one that ``auto`` picks.
        kind: ``"value"`` for the network, or ``"xt"`` for an expected-threat grid.
        seed: The same data, kind and seed give the same model.
        report: A progress callback, called with a short text at each stage of training.
        epochs: For the network.
        width: For the network, the units of its first hidden layer.
        learning_rate: For the network.
        weight_decay: For the network, the decay per epoch at the peak learning rate.

    Example:
        >>> import goalmouth as gm
        >>> gm.train_value(gm.demo(teams=4, actions=True), "xt").manifest.kind
        'xt'
    """
    check_choice("kind", kind, ValueKind)
    return fit_value(unfiltered_play(data), kind, options, seed, report or (lambda _: None))

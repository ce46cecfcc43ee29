"""`compare_value`: how well possession-value models foretell goals in matches that they never saw."""

from collections.abc import Sequence

import msgspec
import polars as pl

from goalmouth.data.splits import match_numbers
from goalmouth.errors import DataError, OptionError
from goalmouth.evaluation.metrics import paired_gaps
from goalmouth.models.possession.accuracy import goals_after_passes, pass_scores
from goalmouth.models.possession.model import SHIPPED, ValueModelLike, load_value_model
from goalmouth.models.possession.play import actions_with_xg
from goalmouth.models.provenance import MATCHED_COLUMNS, in_training_data
from goalmouth.readers.options import Source
from goalmouth.valuing import unfiltered_play


def compare_value(
    data: Source, models: ValueModelLike | Sequence[ValueModelLike] = SHIPPED, *, seed: int = 0
) -> pl.DataFrame:
    """Score each model on whether a goal follows a completed pass, in the matches that none trained on.

    Args:
        data: Anything that `goalmouth.read` takes, with every action of its matches.
        models: Shipped models' names, model files or `ValueModel` objects.
        seed: For the bootstrap.

    Returns:
        A row per model. ``explained`` is the share of the log loss that it saves, against always giving the
        rate of goals. ``log_loss_gap`` is its log loss less the first model's, with a 95% interval.

    Example:
        >>> import goalmouth as gm
        >>> gm.compare_value(gm.demo(teams=4, actions=True), ["default", "xt"])["model"].to_list()
        ['default', 'xt']
    """
    listed = models if isinstance(models, Sequence) and not isinstance(models, str) else [models]
    loaded = [load_value_model(each) for each in listed]
    if not loaded:
        raise OptionError("Name at least one model to compare.")
    play = unfiltered_play(data)
    shots = play.shots.select(MATCHED_COLUMNS)
    for model in loaded:
        shots = shots.filter(~in_training_data(shots, model.manifest))
        if shots.is_empty():
            raise DataError(f"The model {model.name} was trained on these matches, so they cannot test it.")
    actions = actions_with_xg(play.only_matches(shots))
    scored = goals_after_passes(actions)
    passes, goals = scored.is_not_null(), scored.drop_nulls().to_numpy()
    chances = [model.valued(actions)["p_score"].filter(passes).to_numpy() for model in loaded]
    matches = match_numbers(actions.select("provider", "match_id").filter(passes))
    gaps = paired_gaps(
        {str(at): each for at, each in enumerate(chances)}, chances[0], goals, matches, seed, auc=False
    )
    rows = [
        {"model": model.name, "matches": int(matches.max()) + 1}
        | msgspec.structs.asdict(pass_scores(each, goals))
        | {name: figure for name, figure in gap.items() if name.startswith("log_loss")}
        for model, each, gap in zip(loaded, chances, gaps.values(), strict=True)
    ]
    return pl.DataFrame(rows).fill_nan(None)

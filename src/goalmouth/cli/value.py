"""Commands for possession value."""

from dataclasses import replace
from typing import Annotated, Literal, cast

from typer import Option

import goalmouth as gm
from goalmouth.cli.modelling import ModelFile, check_model_path, parse_setting, training_progress
from goalmouth.cli.options import Columns, Output, Repeated, Seed, SourceOptions, expand_options
from goalmouth.cli.printing import notify, show, with_notes

XgModel = Annotated[
    str | None,
    Option(metavar="MODEL", help="Whose xG the shots get: default, open, a model file, or provider."),
]


def _play(source: SourceOptions, xg_model: str | None) -> "gm.Dataset":
    return source.in_league(xg_model, actions=True) if xg_model else source.read(actions=True)


@expand_options
def value(
    source: SourceOptions,
    by: Annotated[
        Literal["player", "team", "action"], Option(metavar="WHAT", help="player, team or action.")
    ] = "player",
    split: Annotated[
        Repeated, Option(metavar="COLUMN", help="Divide each row by season, venue, opponent or match_id.")
    ] = None,
    min_minutes: Annotated[int, Option(min=0, metavar="N", help="Hide rows with fewer minutes played.")] = 0,
    sort: Annotated[
        str | None, Option(metavar="COLUMN", help="The figure to rank by, such as value_per_90.")
    ] = None,
    top: Annotated[int | None, Option(min=1, metavar="N", help="Keep only the first rows.")] = None,
    model: Annotated[
        str, Option("--model", metavar="MODEL", help="default, open, xt, or a file from train-value.")
    ] = "auto",
    xg_model: XgModel = None,
    columns: Columns = None,
    output: Output = None,
) -> None:
    """Value every pass, carry and tackle, not only shots.

    The value of an action is what it added to the chance of scoring rather than conceding in the next 15 s.
    """
    # The analysis looks for the player itself, among those who never had the ball too.
    data = _play(replace(source, player=None), xg_model)
    with with_notes():
        table = gm.value(
            data, by, model=model, split=split or (), player=source.player, min_minutes=min_minutes, sort=sort
        )
    parts = ["passing", "carrying", "shooting", "defending", "ball_lost"]
    brief = {
        "player": [
            "name",
            *(split or ()),
            "team",
            "minutes",
            sort or "value",
            "value",
            "value_per_90",
            *parts,
        ],
        "team": ["team", *(split or ()), "matches", sort or "value", "value", "value_against", *parts],
        "action": ["match_id", "minute", "player", "type", "result", sort or "value", "p_score", "p_concede"],
    }
    show(table[:top], output, brief=list(dict.fromkeys(brief[by])), columns=columns)


@expand_options
def train_value(
    source: SourceOptions,
    output: ModelFile,
    kind: Annotated[
        Literal["value", "xt"],
        Option("--kind", metavar="KIND", help="value for the network, or xt for an expected-threat grid."),
    ] = "value",
    settings: Annotated[
        Repeated,
        Option("--set", metavar="NAME=NUMBER", help="epochs, width, learning_rate or weight_decay."),
    ] = None,
    xg_model: XgModel = None,
    seed: Seed = 0,
) -> None:
    """Fit a possession-value model to your whole matches."""
    from goalmouth.models.possession.training import ValueOptions

    check_model_path(output)
    options = cast("ValueOptions", dict(map(parse_setting, settings or ())))
    data = _play(source, xg_model)
    with training_progress() as report:
        model = gm.train_value(data, kind, seed=seed, report=report, **options)
    model.save(output)
    notify(f"Wrote {output}: a model of the kind {kind}, fitted on {model.manifest.actions:,} actions.")
    notify(f"On held-out matches: {model.manifest.held_out_passes}.")


@expand_options
def compare_value(
    source: SourceOptions,
    model: Annotated[
        Repeated,
        Option(
            "--model",
            metavar="MODEL",
            help="default, open, xt or a file. Repeat for more; without it, all three.",
        ),
    ] = None,
    seed: Seed = 0,
    output: Output = None,
) -> None:
    """Test possession-value models on matches that they never saw."""
    from goalmouth.models.possession.model import SHIPPED

    show(gm.compare_value(source.read(actions=True), model or SHIPPED, seed=seed), output, digits=4)

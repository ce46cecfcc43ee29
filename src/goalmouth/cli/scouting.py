"""Commands for scouting players and opponents."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from goalmouth.cli.options import ChosenModel, Columns, Output, Repeated, SourceOptions, expand_options
from goalmouth.cli.printing import show, with_notes

MinutesFile = Annotated[
    Path | None,
    Option(metavar="FILE", help="A table of player and minutes, for a source with no line-ups."),
]
PeerMinutes = Annotated[
    int | None,
    Option(
        min=0,
        metavar="N",
        help="The minutes that percentiles need. Default: 900, or less in a short season.",
    ),
]


@expand_options
def players(
    source: SourceOptions,
    position: Annotated[
        Repeated,
        Option(metavar="NAME", help="Show a position, such as forward, winger, midfielder or defender."),
    ] = None,
    split: Annotated[
        Repeated, Option(metavar="COLUMN", help="Divide each row by a column, such as season or situation.")
    ] = None,
    minutes: MinutesFile = None,
    min_minutes: Annotated[int, Option(min=0, metavar="N", help="Hide rows with fewer minutes played.")] = 0,
    peer_minutes: PeerMinutes = None,
    sort: Annotated[
        str, Option(metavar="COLUMN", help="The figure to rank by, such as npxg_per_90.")
    ] = "npxg",
    top: Annotated[int | None, Option(min=1, metavar="N", help="Keep only the first rows.")] = None,
    model: ChosenModel = "auto",
    columns: Columns = None,
    output: Output = None,
) -> None:
    """List what each player shot, created and built up.

    Each figure also comes per 90 minutes, and as a percentile within the position.
    """
    from goalmouth.analysis.players import players

    # The analysis looks for the player itself, among those who never shot too.
    data = replace(source, player=None).in_league(model, "both", actions=True)
    with with_notes():
        table = players(
            data,
            split=split or (),
            player=source.player,
            position=position,
            minutes=minutes,
            min_minutes=min_minutes,
            peer_minutes=peer_minutes,
            sort=sort,
        )
    brief = [
        "name",
        *(split or ()),
        "team",
        "minutes",
        sort,
        "goals",
        "npxg",
        "xg_assisted",
        "xg_chain",
        "value",
        "position",
    ]
    show(table[:top], output, brief=list(dict.fromkeys(brief)), columns=columns)


@expand_options
def chances(
    source: SourceOptions,
    by: Annotated[
        str,
        Option(
            metavar="COLUMN",
            help="situation, assist, flank, game_state, match_time, venue, pair, or any column.",
        ),
    ] = "situation",
    side: Annotated[
        Literal["for", "against", "both"],
        Option(metavar="WHICH", help="The chances for a team, against it, or both."),
    ] = "both",
    model: ChosenModel = "auto",
    columns: Columns = None,
    output: Output = None,
) -> None:
    """Show how each team creates and concedes chances.

    A mark shows where it differs from its league by more than chance.
    """
    from goalmouth.analysis.chances import chances

    data = source.in_league(model, "both")
    with with_notes():
        table = chances(data, by, side=side)
    brief = [name for name in ("competition", "season", "team") if table[name].n_unique() > 1]
    brief += ["side", by, "mark", "xg_per_90", "league_xg_per_90", "shots", "goals", "xg"]
    show(table, output, brief=list(dict.fromkeys(brief)), columns=columns)

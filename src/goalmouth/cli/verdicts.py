"""Commands that judge players, matches and seasons."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal, cast

from typer import Option

from goalmouth.cli.options import ChosenModel, Columns, Output, Repeated, Seed, SourceOptions, expand_options
from goalmouth.cli.printing import notify, show, with_notes

if TYPE_CHECKING:
    from goalmouth.analysis.finishing import SortColumn

Independent = Annotated[
    bool, Option("--independent-shots", help="Let several shots of one attacking move all score.")
]
TieBreak = Annotated[
    Literal["goal-difference", "head-to-head"] | None,
    Option(
        metavar="RULE",
        help="For teams level on points: goal-difference or head-to-head. A known league has its own.",
    ),
]


@expand_options
def finishing(
    source: SourceOptions,
    by: Annotated[
        str, Option(metavar="COLUMN", help="player, team, opponent (a defence), keeper, or any column.")
    ] = "player",
    split: Annotated[
        Repeated, Option(metavar="COLUMN", help="Divide each row by a column, such as season or situation.")
    ] = None,
    min_goals: Annotated[int, Option(min=0, metavar="N", help="Hide rows with fewer goals.")] = 0,
    min_shots: Annotated[int, Option(min=0, metavar="N", help="Hide rows with fewer shots.")] = 0,
    min_minutes: Annotated[int, Option(min=0, metavar="N", help="Hide rows with fewer minutes played.")] = 0,
    level: Annotated[float, Option(metavar="P", help="The coverage of ranges and intervals.")] = 0.9,
    sort: Annotated[
        str | None,
        Option(
            metavar="COLUMN", help="The column to rank by. Default: goe, and goals_prevented for keepers."
        ),
    ] = None,
    model: ChosenModel = "auto",
    columns: Columns = None,
    output: Output = None,
) -> None:
    """Compare goals with xG, and say how surprising the gap is."""
    from goalmouth.analysis.finishing import finishing
    from goalmouth.analysis.verdicts import DEFENDING

    # The analysis applies these filters itself, as it knows which side of a shot each one means.
    data = replace(source, team=None, player=None).in_league(model, post_shot=by in DEFENDING)
    with with_notes():
        verdicts = finishing(
            data,
            by,
            split=split or (),
            team=source.team,
            player=source.player,
            min_goals=min_goals,
            min_shots=min_shots,
            min_minutes=min_minutes,
            level=level,
            sort=cast("SortColumn | None", sort),
        )
    brief = ["name", *(split or ()), "team"]
    if by == "keeper" and verdicts["goals_prevented"].count():
        brief += ["on_target", "conceded", sort or "goals_prevented", "goals_prevented", "p_prevented"]
    else:
        tails = ["p_at_most"] if by in DEFENDING else ["p_at_least", "p_at_most"]
        brief += ["shots", "goals", "xg", sort or "goe", "q_value", "finishing", "goe", *tails]
    show(verdicts, output, brief=list(dict.fromkeys(brief)), columns=columns)


@expand_options
def shots(
    source: SourceOptions,
    goals: Annotated[bool, Option("--goals", help="List goals only.")] = False,
    model: ChosenModel = "auto",
    columns: Columns = None,
    output: Output = None,
) -> None:
    """Rank shots by how unlikely their result was.

    Add --player for one player's.
    """
    from goalmouth.analysis.finishing import ranked_shots

    data = source.scored(model)
    with with_notes():
        ranked = ranked_shots(data, goals_only=goals)
    brief = ["player", "opponent", "clock", "is_goal", "xg", "probability", "team", "body_part"]
    show(ranked, output, brief=brief, columns=columns)


@expand_options
def matches(
    source: SourceOptions,
    scorelines: Annotated[
        bool, Option("--scorelines", help="List the chance of each score in one match.")
    ] = False,
    independent_shots: Independent = False,
    model: ChosenModel = "auto",
    columns: Columns = None,
    output: Output = None,
) -> None:
    """Give the chance of each result, from the shots taken."""
    from goalmouth.analysis import matches

    data = source.in_league(model, "both")
    if scorelines:
        scores = matches.scorelines(data, independent_shots=independent_shots)
        notify("Home: {}. Away: {}.".format(*map(repr, data.matches.select("home", "away").row(0))))
        show(scores, output, columns=columns)
    else:
        with with_notes():
            results = matches.matches(data, independent_shots=independent_shots)
        brief = [
            "home",
            "away",
            "home_xg",
            "away_xg",
            "p_home",
            "p_draw",
            "p_away",
            "home_score",
            "away_score",
        ]
        show(results, output, brief=brief, columns=columns)


@expand_options
def table(
    source: SourceOptions,
    tie_break: TieBreak = None,
    independent_shots: Independent = False,
    model: ChosenModel = "auto",
    columns: Columns = None,
    output: Output = None,
) -> None:
    """Compare points with expected points, season by season."""
    from goalmouth.analysis.league import table

    data = source.in_league(model, "both")
    with with_notes():
        standings = table(data, independent_shots=independent_shots, tie_break=tie_break)
    brief = [name for name in ("competition", "season") if standings[name].n_unique() > 1]
    brief += ["position", "team", "played", "points", "xpts"]
    even = standings["rated"].n_unique() == 1 and (standings["rated"] == standings["played"]).all()
    brief += ["xg_for", "xg_against"] if even else ["xpts_per_match", "xg_for", "xg_against"]
    show(standings, output, brief=brief, columns=columns)


@expand_options
def form(
    source: SourceOptions,
    window: Annotated[int, Option(min=1, metavar="N", help="How many matches each average covers.")] = 5,
    independent_shots: Independent = False,
    model: ChosenModel = "auto",
    columns: Columns = None,
    output: Output = None,
) -> None:
    """Show each team's rolling xG for and against.

    Add --player for a player's own xG and xG assisted.
    """
    from goalmouth.analysis.form import form

    data = replace(source, player=None).in_league(model, "both")
    with with_notes():
        rolling = form(data, player=source.player, window=window, independent_shots=independent_shots)
    brief = ["team", "date", "opponent", "points", "rolling_xg_for", "rolling_xg_against"]
    if source.player:
        unit = "_per_90" * bool(rolling["minutes"].count())
        brief = ["name"] * (len(source.player) > 1) + ["date", "opponent", "minutes", "goals"]
        brief += [f"rolling_npxg{unit}", f"rolling_xg_assisted{unit}"]
    show(rolling, output, brief=brief, columns=columns)


@expand_options
def replay(
    source: SourceOptions,
    replays: Annotated[int, Option(metavar="N", help="How many times to play the season again.")] = 10_000,
    seed: Seed = 0,
    tie_break: TieBreak = None,
    independent_shots: Independent = False,
    model: ChosenModel = "auto",
    columns: Columns = None,
    output: Output = None,
) -> None:
    """Simulate a season from its shots, for each final position.

    It is not a forecast.
    """
    from goalmouth.analysis.replay import replay

    data = source.in_league(model, "both")
    with with_notes():
        chances = replay(data, replays, seed=seed, independent_shots=independent_shots, tie_break=tie_break)
    last = [name for name in chances.columns if name.startswith("p_")][-1]
    brief = ["team", "position", "points", "mean_points", "mean_position", "p_1", last]
    show(chances, output, brief=brief, columns=columns)

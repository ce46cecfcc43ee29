"""`value`: what each action, player or team added to the chance of scoring rather than conceding."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import polars as pl

from goalmouth.analysis import inputs
from goalmouth.analysis.contributions import PLAYER, chosen_players
from goalmouth.analysis.exposure import OF_A_SIDE, SIDE, sides
from goalmouth.analysis.notes import note
from goalmouth.analysis.sums import total, total_or_null
from goalmouth.data import names
from goalmouth.data.dataset import Dataset, Wanted, as_list
from goalmouth.data.notices import notice
from goalmouth.data.schema import MATCH_KEY
from goalmouth.errors import DataError, OptionError, check_choice
from goalmouth.models.possession.credit import PARTS
from goalmouth.models.possession.model import ValueModelLike, load_value_model
from goalmouth.models.possession.play import actions_with_xg, batches
from goalmouth.readers.options import Source
from goalmouth.scoring import AUTO
from goalmouth.valuing import scored_play, with_actions

By = Literal["player", "team", "action"]

SUMS = ("value", *PARTS, "change", "finish")
_RATES = [f"{name}_per_90" for name in ("value", *PARTS)]
_OF_AN_ACTION = (
    *("match_id", "event_id", "period", "minute", "second", "team", "player", "type", "result"),
    *("x", "y", "end_x", "end_y", "p_score", "p_concede", *SUMS, "xg", "team_id", "player_id", "provider"),
)
# A venue chooses one side of each match. The other filters of shots have no meaning for actions.
_SHOTS_ONLY = {"condition", "keeper", *inputs.SHOT_FILTERS} - {"venue"}


def value(
    data: Source,
    by: By = "player",
    *,
    model: ValueModelLike = AUTO,
    split: str | Sequence[str] = (),
    team: Wanted = None,
    player: Wanted = None,
    min_minutes: float = 0,
    sort: str | None = None,
) -> pl.DataFrame:
    """Possession value: how much each action raised its team's chance of scoring rather than conceding.

    Args:
        data: Anything that `goalmouth.read` takes, with every action of its matches. Files are read with
            their actions; a `Dataset` needs ``actions=True``.
        by: ``"player"``, ``"team"`` or ``"action"``.
        model: ``"default"``, ``"open"``, ``"xt"``, a model file or a `ValueModel`. ``"auto"`` is ``"open"``
            if the shots were scored by that model, and otherwise ``"default"``.
        split: Columns that divide a player's or team's row, such as ``season``, ``venue`` or ``match_id``.
        team: Keep these teams' actions, by id or name.
        player: Keep these players' actions, by id or name.
        min_minutes: Hide players or teams with fewer minutes.
        sort: The figure to rank by. Without it, players and teams go by ``value``, and actions by time.

    Returns:
        By action, ``p_score`` and ``p_concede``: the chances that its team scores or concedes within 15 s
        of its end. ``value`` is the sum of ``passing``, ``carrying``, ``shooting``, ``defending`` and
        ``ball_lost``, and ``finish`` is goals less xG, which is no part of it. By player or team, the totals
        of these, and each ``*_per_90``.

    Example:
        >>> import goalmouth as gm
        >>> teams = gm.value(gm.demo(teams=4, actions=True), by="team")
        >>> teams.select("team", "matches").sort("team").row(0)
        ('Team A', 6)
    """
    check_choice("by", by, By)
    split = list(dict.fromkeys(map(str, as_list(split))))
    if by == "action" and (split or min_minutes):
        raise OptionError("split and min_minutes are for players and teams, not for single actions.")
    given = with_actions(data)
    check_applies(given, split)
    given = given.filter(team=team, side="both")
    play = with_values(given, model)
    chosen = _chosen_sides(play, given)
    actions = play.actions
    if chosen.height < 2 * play.matches.height:
        actions = actions.join(chosen, SIDE, "semi", maintain_order="left")
    people = None
    if as_list(player) or "player" in inputs.filtered_by(given):
        if by == "team":
            raise OptionError(
                "A team's value is that of all its players. Leave out the player, or go by player."
            )
        people = chosen_players(_player_matches(actions, play, chosen), given, player)

    def of_people(rows: pl.DataFrame) -> pl.DataFrame:
        return rows if people is None else rows.join(people, PLAYER, "semi", maintain_order="left")

    if by == "action":
        table = of_people(actions.select(_OF_AN_ACTION))
    elif by == "team":
        table = _teams(play, chosen, split)
    else:
        table = _players(of_people(_player_matches(actions, play, chosen)), split)
    if table.is_empty():
        raise DataError("No action passes these filters.")
    return table if by == "action" and sort is None else _ranked(table, sort or "value", min_minutes)


def check_applies(data: Dataset, split: Sequence[str]) -> None:
    """Refuse the splits and filters that only shots have."""
    if strange := [name for name in split if name not in OF_A_SIDE]:
        raise OptionError(f"Value cannot be split by '{strange[0]}', only by {', '.join(OF_A_SIDE)}.")
    if refused := sorted(inputs.filtered_by(data) & _SHOTS_ONLY):
        raise DataError(f"Value counts every action, so it takes no filter of shots ({', '.join(refused)}).")


def with_values(data: Dataset, model: ValueModelLike = AUTO) -> Dataset:
    """The whole matches that ``data`` has any part of, whose actions have chances, ``xg`` and `SUMS`."""
    league = data.league
    if data.unfiltered is not None:
        league = Dataset.of(league.only_matches(data.matches).frames, league.log, league.model)
        league = data.scorer(league) if data.scorer else league
    if model == AUTO and "value" in league.actions:
        return league
    if model == AUTO:
        model = "open" if league.model == "open" else "default"
    valuer, play = load_value_model(model), scored_play(league, model)
    valued = valuer.valued(actions_with_xg(play))
    credit = notice("valued", valued.height, model=valuer.name)
    log = [*play.log[len(league.log) :], *credit]
    note(
        log + notice("unscored_actions", valued.select(pl.col("xg").filter(type="shot").null_count()).item())
    )
    return replace(play, actions=valued).noting(credit)


def player_values(actions: pl.DataFrame, figures: Sequence[str] = SUMS) -> pl.DataFrame:
    """The totals of each player in each match."""
    sums = _in_each_match(actions, [*SIDE, "player_id"], pl.first("player"), pl.sum(*figures))
    return sums.drop_nulls("player_id")


def _in_each_match(actions: pl.DataFrame, key: Sequence[str], *figures: pl.Expr) -> pl.DataFrame:
    """Grouping a few matches at a time spares a copy of all the actions."""
    parts = (part.lazy().group_by(key).agg(*figures, actions=pl.len()) for part in batches(actions))
    return pl.concat(part.collect(engine="in-memory") for part in parts)


def sides_of_venue(matches: pl.DataFrame, data: Dataset) -> pl.DataFrame:
    """The `sides` of some matches, but for any that ``data`` has filtered out by venue."""
    if "venue" not in inputs.filtered_by(data):
        return sides(matches)
    return sides(matches).filter(pl.col("venue").is_in(inputs.values_kept(data, "venue")))


def _chosen_sides(play: Dataset, given: Dataset) -> pl.DataFrame:
    chosen = inputs.of_chosen(sides_of_venue(play.matches, given), given, "team_id", ("team", "matches_of"))
    return inputs.of_chosen(chosen, given, "opponent_id", ("opponent",))


def _player_matches(actions: pl.DataFrame, play: Dataset, chosen: pl.DataFrame) -> pl.DataFrame:
    listed = play.appearances.select(*SIDE, "player_id", "position", "minutes", listed_as="player")
    rows = player_values(actions).join(listed, [*SIDE, "player_id"], "full", coalesce=True)
    rows = rows.with_columns(pl.col(*SUMS, "actions").fill_null(0), player=pl.coalesce("listed_as", "player"))
    return rows.join(chosen, SIDE)


def _players(rows: pl.DataFrame, split: list[str]) -> pl.DataFrame:
    key = list(dict.fromkeys([*PLAYER, *split]))
    held = pl.col("minutes").sum().over(*key, "position")
    teams = {} if "team" in split else {"team": pl.col("team").unique(maintain_order=True).str.join(" / ")}
    table = (
        rows.with_columns(held=held)
        .sort("date", "match_id", "team")
        .group_by(key)
        .agg(
            *_totals(),
            **teams,
            name=pl.first("player"),
            position=pl.col("position").sort_by("held", "position", descending=True).drop_nulls().first(),
        )
    )
    untimed = table.filter(pl.col("minutes").is_null())["name"].unique().sort()
    note(notice("value_untimed", len(untimed), names=names.listing(untimed)))
    return _with_rates(table, ["name", *split, "team", "position"], PLAYER[::-1])


def _teams(play: Dataset, chosen: pl.DataFrame, split: list[str]) -> pl.DataFrame:
    sums = _in_each_match(play.actions, SIDE, pl.sum(*SUMS))
    periods = _in_each_match(play.actions, [*MATCH_KEY, "period"], pl.max("time_seconds"))
    lengths = periods.group_by(MATCH_KEY).agg(minutes=total("time_seconds") / 60)
    against = sums.select(*MATCH_KEY, opponent_id="team_id", value_against="value")
    rows = chosen.join(sums, SIDE).join(against, [*MATCH_KEY, "opponent_id"]).join(lengths, MATCH_KEY)
    key = list(dict.fromkeys(["provider", "team_id", *split]))
    named = [] if "team" in split else [pl.first("team")]
    table = (
        rows.sort("date", "match_id")
        .group_by(key)
        .agg(*named, *_totals(), total("value_against").alias("value_against"))
    )
    table = table.with_columns(value_against_per_90=pl.col("value_against") * 90 / pl.col("minutes"))
    return _with_rates(
        table, ["team", *split], ["value_against", "value_against_per_90", "team_id", "provider"]
    )


def _totals() -> list[pl.Expr]:
    counts = [pl.len().alias("matches"), total_or_null("minutes").alias("minutes"), pl.sum("actions")]
    return [*counts, *(total(name).alias(name) for name in SUMS)]


def _with_rates(table: pl.DataFrame, first: Sequence[str], last: Sequence[str]) -> pl.DataFrame:
    played = pl.when(pl.col("minutes") > 0).then("minutes")
    table = table.with_columns((pl.col("value", *PARTS) * 90 / played).name.suffix("_per_90"))
    columns = dict.fromkeys([*first, "matches", "minutes", "actions", *SUMS, *_RATES, *last])
    return table.select(*columns).sort(pl.all(), nulls_last=True)


def _ranked(table: pl.DataFrame, sort: str, min_minutes: float) -> pl.DataFrame:
    figures = [name for name, dtype in table.schema.items() if dtype.is_numeric()]
    if sort not in figures:
        raise OptionError(f"sort cannot be '{sort}'. Choose from {', '.join(figures)}.")
    if min_minutes:
        most = table.select(pl.max("minutes")).item()
        table = table.filter(pl.col("minutes") >= min_minutes)
        if table.is_empty():
            known = "The source has no line-ups" if most is None else f"The most are {most:.0f}"
            raise DataError(f"Nobody is known to have {min_minutes:g} minutes. {known}.")
    return table.sort(sort, descending=True, nulls_last=True, maintain_order=True)

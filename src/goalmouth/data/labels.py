"""The labels that shots can be grouped and filtered by, which follow from their columns and their matches."""

from collections.abc import Callable, Iterable
from typing import Literal, get_args

import polars as pl

from goalmouth.data import schema
from goalmouth.data.game_state import leads, state_of
from goalmouth.data.periods import period_start, with_half_minutes
from goalmouth.data.pitch import PITCH_WIDTH
from goalmouth.data.schema import MATCH_KEY

Situation = Literal[
    "open_play",
    "counter",
    "corner",
    "indirect_free_kick",
    "direct_free_kick",
    "throw_in",
    "set_piece",
    "penalty",
]
GameState = Literal["ahead", "level", "behind"]
Venue = Literal["home", "away"]
Flank = Literal["left", "centre", "right", "unassisted"]

_SPELLS = ("1-15", "16-30", "31-45", "46-60", "61-75", "76-90", "extra_time")
_UNASSISTED = {"unassisted": ~pl.col("assisted")}


def _situation() -> pl.Expr:
    phase, taken = pl.col("set_piece_phase"), pl.col("shot_type")
    cases = {
        "penalty": taken == "penalty",
        "direct_free_kick": taken == "free_kick",
        "indirect_free_kick": phase == "free_kick",
        **{name: phase == name for name in ("corner", "throw_in", "set_piece")},
        "counter": pl.col("play_pattern") == "counter",
        "open_play": phase == "none",
    }
    return schema.first_that_fits(cases, pl.Enum(get_args(Situation)))


def _flank() -> pl.Expr:
    """The third of the pitch's width in which the key pass began, as the attackers see it."""
    y = pl.when(~pl.col("flank_unknown").fill_null(False)).then("assist_y")
    cases = {"left": y > PITCH_WIDTH * 2 / 3, "right": y < PITCH_WIDTH / 3, "centre": y.is_not_null()}
    return schema.first_that_fits(cases | _UNASSISTED, pl.Enum(get_args(Flank)))


def _assist() -> pl.Expr:
    kinds = {name: pl.col("assist_type") == name for name in schema.ASSIST_TYPE.categories} | _UNASSISTED
    return schema.first_that_fits(kinds, pl.Enum(list(kinds)))


def _pair() -> pl.Expr:
    named = pl.format("{} to {}", "assist_player", "player")
    return pl.coalesce(named, schema.first_that_fits(_UNASSISTED, pl.String()))


def _match_time() -> pl.Expr:
    """Stoppage time belongs to the last quarter of an hour of its half."""
    period = pl.col("period")
    # A provider's clock starts at 0. In a person's own table, a minute with no seconds is rounded up.
    minute = pl.col("minute") - ((pl.col("provider") == "unknown") & pl.col("second").is_null())
    half_time = period_start(2)
    last = (
        pl.when(period == 1)
        .then((half_time - 1) // 15)
        .when(period == 2)
        .then((2 * half_time - 1) // 15)
        .otherwise(5)
        .clip(0, 5)
    )
    restarted = (period == 2) & (pl.col("minute") < half_time)
    spell = pl.when(period > 2).then(6).when(restarted).then(None).otherwise((minute // 15).clip(0, last))
    spell = pl.when(period == 2).then(spell.clip(half_time // 15)).otherwise(spell)
    return spell.replace_strict(dict(enumerate(_SPELLS)), return_dtype=pl.Enum(_SPELLS))


def _venue() -> pl.Expr:
    known = pl.col("home_known").fill_null(True)
    cases = {end: known & (pl.col("team_id") == pl.col(f"{end}_id")) for end in get_args(Venue)}
    return schema.first_that_fits(cases, pl.Enum(get_args(Venue)))


_OF_SHOTS = {
    "situation": _situation,
    "assist": _assist,
    "flank": _flank,
    "pair": _pair,
    "match_time": _match_time,
}
_OF_FIXTURES: dict[str, Callable[[], pl.Expr]] = {"venue": _venue, "date": lambda: pl.col("date")}
LABELS = (*_OF_SHOTS, "game_state", *_OF_FIXTURES)
# The labels that the defending side sees the other way round.
OPPOSITES = {"game_state": {"ahead": "behind", "behind": "ahead"}, "venue": {"home": "away", "away": "home"}}


def labels_of(
    names: Iterable[str], shots: pl.DataFrame, every_shot: pl.DataFrame, matches: pl.DataFrame
) -> list[pl.Series]:
    """Those of the ``names`` that are labels, for some of ``every_shot`` in some ``matches``."""
    found = []
    for name in dict.fromkeys(names):
        if name in _OF_SHOTS:
            found.append(with_half_minutes(shots, matches).select(_OF_SHOTS[name]().alias(name)).to_series())
        elif name in _OF_FIXTURES:
            found.append(fixture_label(name, shots, matches))
        elif name == "game_state":
            found.append(
                pl.select(game_state=state_of(pl.lit(leads(shots, every_shot, matches)))).to_series()
            )
    return found


def fixture_label(name: str, rows: pl.DataFrame, matches: pl.DataFrame) -> pl.Series:
    """The ``venue`` or ``date`` of any rows that name a match and a team."""
    fixtures = matches.select(*MATCH_KEY, "home_id", "away_id", "home_known", "date")
    sides = rows.select(*MATCH_KEY, "team_id").join(fixtures, on=MATCH_KEY, how="left", maintain_order="left")
    return sides.select(_OF_FIXTURES[name]().alias(name)).to_series()

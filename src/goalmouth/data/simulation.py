"""`demo`: a simulated league, for trying Goalmouth without any data."""

import datetime
from string import ascii_uppercase

import numpy as np
import polars as pl
from numpy.random import Generator

from goalmouth.data import schema
from goalmouth.data.actions import with_possessions
from goalmouth.data.assembly import assemble
from goalmouth.data.context import lead_and_rebound
from goalmouth.data.dataset import Dataset
from goalmouth.data.notices import notice
from goalmouth.data.simulated_play import simulate_play
from goalmouth.data.simulated_shots import FORMATION, Array, simulate_shots
from goalmouth.errors import DataError

GOOD_FINISHERS = ("Player A9", "Player D9", "Player G9")
MAX_ROUNDS = 100

_FINISHING_EDGE = 0.8  # in log-odds
_MOVES_PER_SIDE = 11.5
_REBOUND_RATE = 0.09
_OWN_GOALS_PER_SIDE = 0.04
_OWN_GOAL_SLOT = 3
_FIRST_DAY = datetime.date(2030, 8, 3)
# By shirt number, as in the formation.
_SHOT_SHARE = np.array([0, 4, 4, 4, 4, 7, 14, 9, 27, 13, 14]) / 100
_SUBSTITUTION_RATE = np.array([3, 15, 15, 5, 5, 20, 55, 40, 45, 45, 55]) / 100


def demo(seed: int = 0, *, teams: int = 12, rounds: int = 2, actions: bool = False) -> Dataset:
    """A simulated league in which each pair of ``teams`` meets ``rounds`` times.

    ``provider_xg`` is the true chance that an average player scores. Player A9, Player D9 and Player G9
    finish better than that, and everyone else is exactly average.

    Args:
        seed: Seed for everything random.
        teams: How many teams play, from 2 to 26.
        rounds: How often each pair meets.
        actions: Also simulate every pass, carry and tackle around the shots, which stay the same.

    Example:
        >>> import goalmouth as gm
        >>> gm.demo(teams=4).matches.height
        12
    """
    if not (2 <= teams <= len(ascii_uppercase) and 1 <= rounds <= MAX_ROUNDS and seed >= 0):
        raise DataError(
            f"The demo takes 2 to {len(ascii_uppercase)} teams, 1 to {MAX_ROUNDS} rounds and a seed of 0 or "
            f"more, not {teams} teams, {rounds} rounds and seed {seed}."
        )
    rng = np.random.default_rng(seed)
    week, pairs = _fixtures(teams, rounds)
    # A side is one team in one match: 2m is the home side of match m, and 2m + 1 its opponent.
    letter = np.array(list(ascii_uppercase))[pairs.ravel()]
    first_half = 45 + rng.uniform(1, 4, len(pairs)).repeat(2)
    length = first_half + 45 + rng.uniform(2, 7, len(pairs)).repeat(2)
    replaced = rng.random((len(letter), len(FORMATION))) < _SUBSTITUTION_RATE
    leaves = np.where(replaced, rng.uniform(58, 88, replaced.shape), length[:, None])

    def team(side: Array) -> dict[str, Array]:
        return {
            "match_id": side // 2 + 1,
            "team_id": letter[side],
            "team": np.char.add("Team ", letter[side]),
        }

    def person(role: str, side: Array, slot: Array | int, time: Array) -> dict[str, Array]:
        shirt = slot + 1 + len(FORMATION) * (time >= leaves[side, slot])
        key = np.char.add(letter[side], shirt.astype(str))
        return {f"{role}_id": key, role: np.char.add("Player ", key)}

    def clock(side: Array, time: Array, late: Array | None = None) -> dict[str, Array]:
        late = time >= first_half[side] if late is None else late
        shown = np.where(late, time - first_half[side] + 45, time)
        return {"period": 1 + late, "minute": shown.astype(int), "second": shown % 1 * 60, "time": time}

    side, move, rebound = _attempts(rng, pairs, teams)
    time = (rng.random(move.max() + 1)[move] * (length[side] - 0.1)) + rebound / 30
    slot = rng.choice(len(FORMATION), len(side), p=_SHOT_SHARE)
    shooter = person("player", side, slot, time)
    assist_slot = 1 + (slot + rng.integers(0, 9, len(side))) % 10
    passer = person("assist_player", side, assist_slot, time)
    shots = simulate_shots(rng, rebound, _FINISHING_EDGE * np.isin(shooter["player"], GOOD_FINISHERS))
    shots = shots.with_columns(
        *(pl.when("assisted").then(pl.Series(values)).alias(name) for name, values in passer.items()),
        **team(side) | shooter | person("keeper", side ^ 1, 0, time) | clock(side, time),
        move=move,
        side=side,
        slot=slot,
        assist_slot=assist_slot,
        position=FORMATION[slot],
    )
    shots = _with_rebounds_linked(shots)

    credited = np.arange(len(letter)).repeat(rng.poisson(_OWN_GOALS_PER_SIDE, len(letter)))
    when = rng.random(len(credited)) * length[credited]
    own_goals = pl.DataFrame(
        team(credited) | person("player", credited ^ 1, _OWN_GOAL_SLOT, when) | clock(credited, when)
    )
    own_goals = own_goals.with_columns(conceding_id=letter[credited ^ 1])

    starter, place = np.indices(replaced.shape).reshape(2, -1)
    spells = [(np.zeros(leaves.size), leaves.ravel()), (leaves.ravel(), length[starter])]
    appearances = pl.concat(
        pl.DataFrame(
            team(starter)
            | person("player", starter, place, on)
            | {"minutes": off - on, "in_goal": place == 0, "position": FORMATION[place]}
        )
        for on, off in spells
    ).filter(pl.col("minutes") > 0)

    matches = _matches(week, letter, shots, own_goals)
    shots = _with_lead(shots, own_goals).with_row_index("shot_id", 1)
    frames = [shots, matches, appearances]
    if actions:
        own_goals = own_goals.with_columns(side=credited, slot=_OWN_GOAL_SLOT)
        attempts = pl.concat([shots, own_goals], how="diagonal_relaxed")
        play = simulate_play(rng, attempts, np.c_[first_half, length][::2], _strength(pairs, teams).ravel())
        side, slot, time = (play[name].to_numpy() for name in ("side", "slot", "time"))
        # Making a name takes longer than making an action, so each is made once.
        squads = pl.concat(
            pl.DataFrame(team(starter) | person("player", starter, place, on)) for on, _ in spells
        )
        substitute = play["line_up_time"].to_numpy() >= leaves[side, slot]
        who = squads[substitute * leaves.size + side * len(FORMATION) + slot]
        frames.append(
            _with_patterns(play.with_columns(*who, **clock(side, time, play["period"].to_numpy() == 2)))
        )
    return assemble(
        *(frame.with_columns(provider=pl.lit("simulated")) for frame in frames),
        log=notice("simulated", len(pairs), seed=seed),
    )


def _fixtures(teams: int, rounds: int) -> tuple[Array, Array]:
    """The week and the (home, away) teams of each match. No team plays twice in a week."""
    low, high = np.triu_indices(teams, 1)
    weeks = teams - 1 + teams % 2
    week = np.where(high == weeks, 2 * low, low + high) % weeks
    first = np.column_stack([low, high])
    first[(low + high) % 2 == 1] = first[(low + high) % 2 == 1, ::-1]
    pairs = np.concatenate([first[:, ::-1] if leg % 2 else first for leg in range(rounds)])
    week = np.concatenate([week + leg * weeks for leg in range(rounds)])
    order = week.argsort(kind="stable")
    return week[order], pairs[order]


def _strength(pairs: Array, teams: int) -> Array:
    """Earlier letters are stronger teams."""
    return np.asarray(np.linspace(0.22, -0.22, teams)[pairs])


def _attempts(rng: Generator, pairs: Array, teams: int) -> tuple[Array, Array, Array]:
    """The side and move of each shot, and whether it is a rebound."""
    strength = _strength(pairs, teams)
    rate = _MOVES_PER_SIDE * np.exp(strength - strength[:, ::-1] + [0.1, -0.1]).ravel()
    side = np.arange(pairs.size).repeat(rng.poisson(rate))
    move = np.arange(len(side)).repeat(1 + (rng.random(len(side)) < _REBOUND_RATE))
    return side[move], move, np.diff(move, prepend=-1) == 0


def _with_rebounds_linked(shots: pl.DataFrame) -> pl.DataFrame:
    """Keep the rebounds whose first shot came back into play, and give them that shot's past."""
    inherited = {"play_pattern": "play_pattern", "previous_x": "x", "previous_y": "y"}
    came_back = pl.col("outcome").is_in(["saved", "blocked", "post"]) & (pl.col("period").diff(-1) == 0)
    return shots.with_columns(
        *(
            pl.when("rebound").then(pl.col(old).shift()).otherwise(new).alias(new)
            for new, old in inherited.items()
        ),
        previous_seconds=pl.when("rebound").then(pl.col("time").diff() * 60).otherwise("previous_seconds"),
    ).filter(~pl.col("rebound") | came_back.shift())


def _with_lead(shots: pl.DataFrame, own_goals: pl.DataFrame) -> pl.DataFrame:
    result = pl.when("is_goal").then(pl.lit("success")).otherwise(pl.lit("fail"))
    own_goals = own_goals.with_columns(team_id="conceding_id", result=pl.lit("own_goal"))
    events = pl.concat([shots.with_columns(result=result), own_goals], how="diagonal").sort(
        "match_id", "time"
    )
    return events.with_columns(
        lead_and_rebound(events.rename({"time": "time_seconds"}))["lead"],
        move=pl.col("move").rank("dense").over("match_id"),
    ).drop_nulls("outcome")


def _with_patterns(actions: pl.DataFrame) -> pl.DataFrame:
    """Number the possessions. Each has the play pattern of its shot, or else of the restart that began it."""
    restart = schema.first_that_fits(
        {name: pl.col("type") == name for name in schema.RESTARTS}, schema.PLAY_PATTERN
    )
    possession = ["match_id", "possession"]
    return with_possessions(actions).with_columns(
        time_seconds=(pl.col("minute") - 45 * (pl.col("period") - 1)) * 60 + pl.col("second"),
        play_pattern=pl.coalesce(
            "play_pattern", pl.col("play_pattern").max().over(possession), restart.first().over(possession)
        ).fill_null("regular"),
    )


def _matches(week: Array, letter: Array, shots: pl.DataFrame, own_goals: pl.DataFrame) -> pl.DataFrame:
    key = ["match_id", "team_id"]
    goals = pl.concat([shots.filter("is_goal").select(key), own_goals.select(key)])
    matches = pl.select(
        match_id=np.arange(len(week)) + 1,
        competition=pl.lit("Simulated League"),
        season=pl.lit("Demo"),
        date=np.datetime64(_FIRST_DAY) + week * np.timedelta64(7, "D"),
        stage=pl.lit("Regular Season"),
        gender=pl.lit("male"),
        international=False,
        whole=True,
    )
    for end, ids in (("home", letter[::2]), ("away", letter[1::2])):
        score = goals.group_by("match_id", pl.col("team_id").alias(f"{end}_id")).len(f"{end}_score")
        matches = matches.with_columns(pl.Series(f"{end}_id", ids), pl.Series(end, np.char.add("Team ", ids)))
        matches = matches.join(score, on=["match_id", f"{end}_id"], how="left", maintain_order="left")
    listed = own_goals.group_by("match_id").agg(
        own_goals=pl.struct("team_id", "player", "period", "minute", "second")
    )
    return matches.join(listed, on="match_id", how="left", maintain_order="left").with_columns(
        pl.col("home_score", "away_score").fill_null(0), pl.col("own_goals").fill_null([])
    )

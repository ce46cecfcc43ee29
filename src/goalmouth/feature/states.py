"""The states of play that a possession-value model judges: one after each action, and some between them.

Before a restart there is the dead ball as it was awarded. Where the ball is played from further on than the
last action left it, there is the carry that the feed does not record. No state depends on a later action.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from goalmouth.data import schema
from goalmouth.data.pitch import CENTRE_Y, PITCH_LENGTH, PITCH_WIDTH
from goalmouth.data.schema import PASSES, RESTARTS, starts_match
from goalmouth.feature.arrays import Codes, Flags, Floats, Points

FAR_CORNER = complex(PITCH_LENGTH, PITCH_WIDTH)
MIN_CARRY_METRES, MAX_CARRY_SECONDS = 3.0, 15.0
# Periods lie this many seconds apart on the `States.clock`.
_PERIOD_SPACING = 1e5
_GOAL_KICK_X = 5.5

_TYPE, _RESULT = pl.col("type"), pl.col("result")
_IS_SHOT, _IS_PASS = _TYPE == "shot", _TYPE.is_in(PASSES)
_DESCRIBED = ("body_part", "under_pressure", "pass_height", "through_ball", "cut_back", "duration")


def _word(word: str) -> pl.Expr:
    return pl.lit(word, schema.ACTION_TYPE)


def _prepared(actions: pl.DataFrame) -> pl.DataFrame:
    """The actions with their periods numbered, restarts marked, and nothing of how a shot ended."""
    new_match = starts_match()
    new_period = new_match | (pl.col("period").diff() != 0).fill_null(False)
    goal = (_IS_SHOT & _RESULT.eq_missing("success")) | _RESULT.eq_missing("own_goal")
    played = _IS_PASS | _IS_SHOT
    after_goal = pl.when(goal | played).then(goal).forward_fill().shift().fill_null(False) & ~new_period
    # A feed need not mark its kick-offs.
    kick_off = (new_period | (after_goal & played)) & ~_TYPE.is_in(RESTARTS)
    set_piece = pl.col("shot_type").cast(pl.String).replace({"open_play": None, "penalty": "shot"})
    restart = pl.coalesce(
        pl.when(_TYPE.is_in(RESTARTS)).then(_TYPE),
        pl.when(_IS_SHOT).then(set_piece.cast(schema.ACTION_TYPE)),
        pl.when(kick_off).then(_word("kick_off")),
    )
    team = pl.col("team_id").forward_fill()
    first_team = pl.when(new_match).then(team).forward_fill()
    first_side = (team == first_team).fill_null(True)
    gain = pl.when(~goal).then(0).when(first_side ^ _RESULT.eq_missing("own_goal")).then(1).otherwise(-1)
    tally = gain.cum_sum() - gain
    in_goalmouth = _TYPE.is_in(["goal_kick", "keeper_save", "keeper_other"])
    described = actions.lazy().select(
        pl.when(~_IS_SHOT).then(pl.col(*_DESCRIBED, "end_x", "end_y")),
        "period",
        same_player=pl.col("player_id") == pl.col("player_id").shift(),
        from_wyscout=pl.col("provider") == "wyscout",
        x=pl.coalesce("x", pl.when(in_goalmouth).then(_GOAL_KICK_X)),
        y=pl.coalesce("y", pl.when(in_goalmouth).then(CENTRE_Y)),
        # Providers disagree on what makes a clearance a success.
        result=pl.when(~_IS_SHOT & (_TYPE != "clearance") & ~goal).then(_RESULT),
        type=pl.when(kick_off & _IS_PASS).then(_word("kick_off")).otherwise(_TYPE),
        restart=restart,
        goal=goal,
        after_goal=after_goal & ~played,
        first_side=first_side,
        lead=tally - pl.when(new_match).then(tally).forward_fill(),
        period_number=new_period.cum_sum(),
        time_seconds=pl.col("time_seconds").forward_fill().fill_null(0),
    )
    # A lazy query works out each shared expression once.
    return described.collect(engine="in-memory")


def latest(condition: Flags) -> Codes:
    """For each row, the last row up to it that meets the condition, or else the first row."""
    return np.maximum.accumulate(np.where(condition, np.arange(len(condition)), 0))


def earliest(condition: Flags) -> Codes:
    """For each row, the first row from it on that meets the condition, or else the last row."""
    return len(condition) - 1 - latest(condition[::-1])[::-1]


def _points(table: pl.DataFrame, prefix: str, first_side: Flags) -> Points:
    point = table[f"{prefix}x"].to_numpy() + 1j * table[f"{prefix}y"].to_numpy()
    return np.asarray(np.where(first_side, point, FAR_CORNER - point), np.complex64)


@dataclass(frozen=True)
class States:
    """The states of some whole matches, in order. Places are complex numbers, seen by the first side.

    Attributes:
        table: The ``type``, ``result`` and description of what brought each state about, its time, and the
            first side's ``lead`` before it.
        row: The action that the state follows or, if it is ``awarded`` or ``implied``, comes before.
        awarded: Dead balls, whose ``type`` is the restart. That of a penalty is "shot".
        implied: Carries that are not among the actions.
        first_side: Whether the state is that of the team that had the match's first action.
        mirrored: A foul won is the same state as the foul, and so is the other team's.
        start: Where the ball was before.
        end: Where it is now.
        began: When the action began, in seconds that only ever rise.
        clock: When it ended.
    """

    table: pl.DataFrame
    row: Codes
    awarded: Flags
    implied: Flags
    first_side: Flags
    mirrored: Flags
    start: Points
    end: Points
    began: Floats
    clock: Floats

    @classmethod
    def of(cls, actions: pl.DataFrame) -> "States":
        table = _prepared(actions)
        side, time = table["first_side"].to_numpy(), table["time_seconds"].to_numpy()
        period, restart = table["period_number"].to_numpy(), table["restart"].is_not_null().to_numpy()
        start, end = _points(table, "", side), _points(table, "end_", side)
        end = np.where(np.isnan(end), start, end)
        end[restart & np.isnan(end)] = FAR_CORNER / 2
        end = end[latest(~np.isnan(end))]
        before = np.where(restart, end, np.roll(end, 1))
        start = np.where(np.isnan(start), before, start)
        # Where a feed times nothing, the ball goes at an ordinary pace.
        usual = np.where(end == start, 0, 0.6 + np.abs(end - start) / 20)
        finish = time + table["duration"].clip(0, 60).fill_null(pl.Series(usual)).to_numpy()

        kept = _TYPE.is_in([*PASSES, "carry", "take_on", "touch", "tackle", "interception", "recovery"])
        kept &= _RESULT.fill_null("success") == "success"
        on_the_ball = _TYPE.is_in([*PASSES, "shot", "take_on", "dispossessed", "bad_touch"])
        follows = kept.shift(fill_value=False) & on_the_ball & (pl.col("body_part").ne_missing("head"))
        carried = table.select(follows & (pl.col("first_side") == pl.col("first_side").shift()))
        implied = carried.to_series().fill_null(False).to_numpy() & ~restart
        implied &= (np.abs(start - before) >= MIN_CARRY_METRES) & (
            time - np.roll(finish, 1) < MAX_CARRY_SECONDS
        )

        row = np.repeat(np.arange(table.height), 1 + (restart | implied))
        added = np.append(row[1:] == row[:-1], False)
        awarded, implied = added & restart[row], added & implied[row]
        is_action, is_implied = pl.lit(pl.Series(~added)), pl.lit(pl.Series(implied))
        mirrored = (table["type"] == "foul_won").to_numpy()[row] & ~added
        table = table[row].select(
            pl.when(is_action).then(pl.col(_DESCRIBED)),
            # An action follows the state that was added for it, which is the same player's.
            pl.col("same_player") | pl.Series(np.roll(added, 1)),
            "from_wyscout",
            "period",
            "time_seconds",
            "period_number",
            "lead",
            "after_goal",
            goal=is_action & pl.col("goal"),
            type=pl.when(pl.Series(mirrored))
            .then(_word("foul"))
            .when(is_action)
            .then(_TYPE)
            .otherwise(pl.coalesce("restart", _word("carry"))),
            result=pl.when(is_implied)
            .then(pl.lit("success", schema.RESULT))
            .when(is_action & ~_TYPE.is_in(["foul", "foul_won"]))
            .then(_RESULT),
        )
        moments = np.stack(
            [np.where(implied, finish[row - 1], time[row]), np.where(added, time[row], finish[row])], 1
        )
        moments = moments.clip(0, _PERIOD_SPACING / 2) + period[row, None] * _PERIOD_SPACING
        moments[:, 0] = np.maximum.accumulate(moments[:, 0])
        moments[:, 1] = np.maximum(moments[:, 0], moments[:, 1])
        return cls(
            table,
            row,
            awarded,
            implied,
            side[row] ^ mirrored,
            mirrored,
            np.where(implied, before[row], start[row]),
            np.where(added, start[row], end[row]),
            *moments.T,
        )

    def in_wyscouts_words(self) -> "States":
        """For a model that has seen no other feed. Wyscout's pass takes in receiving and carrying the ball.

        What it calls a carry is a sprint, so any other feed's would be taken for one.
        """
        others = ~pl.col("from_wyscout")
        has_the_ball = others & _TYPE.is_in(["carry", "recovery", "keeper_claim"]) & (_RESULT == "success")
        block = others & (_TYPE == "block")
        table = self.table.with_columns(
            pl.when(~block).then(_RESULT),
            type=pl.when(has_the_ball)
            .then(_word("pass"))
            .when(block)
            .then(_word("interception"))
            .otherwise(_TYPE),
            pass_height=pl.when(has_the_ball)
            .then(pl.lit("ground", schema.PASS_HEIGHT))
            .otherwise("pass_height"),
        )
        return replace(self, table=table, implied=self.implied & self.flag("from_wyscout"))

    def __len__(self) -> int:
        return len(self.row)

    @cached_property
    def is_action(self) -> Flags:
        return ~(self.awarded | self.implied)

    def among(self, column: str, *words: str) -> Flags:
        """Whether a column of the ``table`` holds one of the words."""
        codes, known = self._codes[column]
        return np.array([word in words for word in known] + [False]).take(codes)

    def of_type(self, *types: str) -> Flags:
        return self.among("type", *types)

    def flag(self, column: str) -> Flags:
        """Where a column of the ``table`` is known to be true."""
        return self.table[column].fill_null(False).to_numpy()

    def number(self, column: str) -> Floats:
        """A column of the ``table``, with NaN where it is unknown."""
        return self.table[column].cast(pl.Float32).to_numpy()

    @cached_property
    def _codes(self) -> dict[str, tuple[Codes, list[str]]]:
        return {
            name: (
                self.table[name].to_physical().cast(pl.Int64).fill_null(-1).to_numpy(),
                list(dtype.categories),
            )
            for name, dtype in self.table.schema.items()
            if isinstance(dtype, pl.Enum)
        }

"""The ball in many stretches of simulated play at once: who has it, where, and the log of what they do.

Each method acts on some ``rows``, one for each stretch. Points are complex numbers, x + iy, in metres from
the side of the team that has the ball.
"""

import numpy as np
from numpy.random import Generator

from goalmouth.data import schema
from goalmouth.data.pitch import CENTRE_Y, PITCH_LENGTH, PITCH_WIDTH
from goalmouth.data.simulated_shots import Array, scatter

TYPE = {name: code for code, name in enumerate(schema.ACTION_TYPE.categories)}
RESULT = {name: code for code, name in enumerate(schema.RESULT.categories)}
FAR_CORNER = complex(PITCH_LENGTH, PITCH_WIDTH)
KEEPER, NOBODY = 0, -1

_NOWHERE = complex(np.nan, np.nan)
# Where each player of the formation is most often on the ball.
_HOMES = np.array(
    [
        -2 + 34j,
        42 + 6j,
        42 + 62j,
        26 + 23j,
        26 + 45j,
        44 + 34j,
        80 + 10j,
        58 + 44j,
        90 + 34j,
        66 + 26j,
        80 + 58j,
    ]
)
# The usual wait for each kind of kick, in seconds.
_WAITS = {"pass": 2.7, "throw_in": 13, "corner": 26, "free_kick": 24, "goal_kick": 24, "kick_off": 50}
WAIT = np.array([_WAITS.get(name, 0.2) for name in TYPE])
_RECORD = np.dtype(
    [
        *((name, np.int32) for name in ("stretch", "side", "slot", "type", "result")),
        *((name, np.complex128) for name in ("start", "end")),
        *((name, np.float64) for name in ("wait", "duration")),
        ("scripted", np.bool_),
    ]
)


def in_box(points: Array) -> Array:
    """Whether each point is in the penalty area that is being attacked."""
    return np.asarray((points.real >= PITCH_LENGTH - 16.5) & (np.abs(points.imag - CENTRE_Y) <= 20.16))


def within_lines(points: Array, margin: float = 1.0) -> Array:
    along, across = points.real.clip(margin, PITCH_LENGTH - margin), points.imag
    return np.asarray(along + 1j * across.clip(margin, PITCH_WIDTH - margin))


class Ball:
    """``slot`` is the holder's place in the formation, and ``next_kick`` the type of their next kick."""

    def __init__(self, rng: Generator, side: Array, slot: Array, place: Array) -> None:
        self.rng, self.side, self.slot, self.place = rng, side.copy(), slot.copy(), place.copy()
        self.next_kick = np.full(len(side), TYPE["pass"])
        self.seconds = np.zeros(len(side))
        self.scripted = False
        self._log: list[Array] = []

    def records(self) -> Array:
        """Every action, in order within each stretch."""
        log = np.concatenate(self._log, dtype=_RECORD)
        return log[log["stretch"].argsort(kind="stable")]

    def act(
        self,
        rows: Array,
        kind: Array | str,
        result: Array | str = "success",
        *,
        end: Array | None = None,
        wait: Array | float = 0.0,
        duration: Array | float = 0.0,
    ) -> None:
        """Log an action by the holder, and move the ball to its ``end``."""
        new = np.empty(len(rows), _RECORD)
        new["stretch"], new["side"], new["slot"] = rows, self.side[rows], self.slot[rows]
        new["type"] = TYPE[kind] if isinstance(kind, str) else kind
        new["result"] = RESULT[result] if isinstance(result, str) else result
        new["start"], new["end"] = self.place[rows], _NOWHERE if end is None else end
        new["wait"], new["duration"], new["scripted"] = wait, duration, self.scripted
        self._log.append(new)
        self.seconds[rows] += wait + duration
        if end is not None:
            self.place[rows] = end

    def pause(self, rows: Array, seconds: Array | float) -> None:
        """Let time pass. It is logged with the type `NOBODY`."""
        self.act(rows, np.full(len(rows), NOBODY), wait=seconds)

    def pick(self, rows: Array, *but: Array | int) -> None:
        """Give the ball to a team-mate who plays near it."""
        near = self.place[rows] + scatter(self.rng, len(rows), 8.0, 6.0)
        distance = np.abs(near[:, None] - _HOMES)
        for slot in but:
            distance[np.arange(len(rows)), slot] += np.where(slot == NOBODY, 0, np.inf)
        self.slot[rows] = distance.argmin(axis=1)

    def turn_over(self, rows: Array, *but: int) -> None:
        self.side[rows] ^= 1
        self.place[rows] = FAR_CORNER - self.place[rows]
        self.pick(rows, *but)

    def restart(self, rows: Array, kind: str) -> None:
        """Place the ball for the side that has it."""
        place, left = self.place[rows], self.place[rows].imag > CENTRE_Y
        spots = {
            "kick_off": FAR_CORNER / 2,
            "goal_kick": 5.5 + 1j * (CENTRE_Y + np.where(left, 6, -6)),
            "corner": PITCH_LENGTH + 1j * PITCH_WIDTH * left,
        }
        self.place[rows], self.next_kick[rows] = spots.get(kind, place), TYPE[kind]
        if kind == "goal_kick":
            self.slot[rows] = KEEPER
        else:
            self.pick(rows, KEEPER)

    def carry(self, rows: Array, end: Array) -> None:
        pace = self.rng.uniform(2.5, 5.5, len(rows))
        self.act(rows, "carry", end=end, duration=np.abs(end - self.place[rows]) / pace)

    def pass_to(self, rows: Array, end: Array, *, but: Array | int = NOBODY, to: Array | None = None) -> None:
        """Find a team-mate: the one in slot ``to``, or anyone ``but`` one."""
        cleared = self.next_kick[rows] == TYPE["clearance"]
        self.kick(rows, end, "success")
        self.pick(rows, self.slot[rows], but)
        if to is not None:
            self.slot[rows] = np.where(to == NOBODY, self.slot[rows], to)
        self.act(rows[cleared], "recovery")

    def give_away(self, rows: Array, end: Array, how: str = "interception", to: Array | None = None) -> None:
        """Kick to an opponent, who wins the ball with an action of the type ``how``."""
        cleared = self.next_kick[rows] == TYPE["clearance"]
        self.kick(rows, end, "fail")
        if how == "clearance":
            self.turn_over(rows, KEEPER)
            self.next_kick[rows] = TYPE[how]
            return
        self.turn_over(rows)
        if to is not None:
            self.slot[rows] = to
        claimed = (self.slot[rows] == KEEPER) & in_box(end)
        self.act(rows, np.select([claimed, cleared], [TYPE["keeper_claim"], TYPE["recovery"]], TYPE[how]))

    def put_out(self, rows: Array, end: Array) -> None:
        """Kick to a point on a line, from which the other side restarts."""
        self.kick(rows, end, "fail")
        self.turn_over(rows)
        self.restart(rows[end.real >= PITCH_LENGTH], "goal_kick")
        self.restart(rows[end.real <= 0], "corner")
        self.restart(rows[(end.real > 0) & (end.real < PITCH_LENGTH)], "throw_in")

    def be_tackled(self, rows: Array) -> None:
        self.act(rows, "dispossessed", "fail", wait=0.5)
        self.turn_over(rows, KEEPER)
        self.act(rows, "tackle")

    def be_fouled(self, rows: Array) -> None:
        fouled, place = self.slot[rows], self.place[rows]
        self.turn_over(rows, KEEPER)
        self.act(rows, "foul", "fail", wait=0.5)
        self.side[rows] ^= 1
        self.slot[rows], self.place[rows] = fouled, place
        self.act(rows, "foul_won")
        self.restart(rows, "free_kick")

    def work_to(self, rows: Array, end: Array, to: Array | None = None, but: Array | int = NOBODY) -> None:
        """As `pass_to`, in two passes or more, so that even the holder can be the last to get the ball."""
        to = np.full(len(rows), NOBODY) if to is None else to
        passes = np.maximum(np.ceil(np.abs(end - self.place[rows]) / 24), 2)
        for left in range(int(passes.max(initial=0)), 1, -1):
            on = passes >= left
            step = (end[on] - self.place[rows[on]]) / left + scatter(self.rng, int(on.sum()), 3.0, 7.0)
            self.pass_to(rows[on], within_lines(self.place[rows[on]] + step), but=to[on])
        self.pass_to(rows, end, to=to, but=but)

    def hand_to(self, rows: Array, side: Array, towards: Array) -> None:
        """Where ``side`` lacks the ball, they win a pass aimed ``towards`` a point as they see it."""
        lacks = self.side[rows] != side
        rows, step = rows[lacks], (FAR_CORNER - towards - self.place[rows])[lacks]
        step = step * 25 / np.maximum(np.abs(step), 25) + scatter(self.rng, len(rows), 3.0, 3.0)
        self.give_away(rows, within_lines(self.place[rows] + step))

    def kick(self, rows: Array, end: Array, result: str) -> None:
        kind, start = self.next_kick[rows], self.place[rows]
        wide = (start.real > 80) & (np.abs(start.imag - CENTRE_Y) > 20)
        length = np.abs(end - start)
        self.act(
            rows,
            np.where((kind == TYPE["pass"]) & wide & in_box(end), TYPE["cross"], kind),
            np.where(kind == TYPE["clearance"], RESULT["success"], RESULT[result]),
            end=end,
            wait=WAIT[kind] * self.rng.uniform(0.5, 1.5, len(rows)),
            duration=0.4 + length / self.rng.uniform(13, 21, len(rows)),
        )
        self.next_kick[rows] = TYPE["pass"]

"""360 frames as arrays: who stands where in each state of play, and what the camera did not see."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from goalmouth.data.pitch import PITCH_LENGTH, PITCH_WIDTH
from goalmouth.data.schema import MATCH_KEY
from goalmouth.feature.arrays import Codes, Flags, Points
from goalmouth.feature.states import FAR_CORNER, States


def with_frames(actions: pl.DataFrame, three_sixty: pl.DataFrame) -> pl.DataFrame:
    """Each action with its last frame: ``players``, ``visible_area``, and whether it is ``at_end``."""
    key = [*MATCH_KEY, "event_id"]
    frames = three_sixty.select(*key, "players", "visible_area", at_end=pl.col("moment") == "end")
    frames = frames.filter(pl.col("players").list.len() > 0).sort("at_end").unique(key, keep="last")
    return actions.join(frames, key, "left", maintain_order="left")


def _padded(lists: pl.Series) -> tuple[pl.DataFrame, Codes, Flags]:
    """The items of all the lists, each list's rows among them, and which of those are not padding."""
    lengths = lists.list.len().fill_null(0).to_numpy().astype(np.int64)
    place = np.arange(max(lengths.max(initial=0), 1))
    real = place < lengths[:, None]
    items = lists.filter(lengths > 0).explode().extend_constant(None, 1).struct.unnest()
    return items, (lengths.cumsum() - lengths)[:, None] + place * real, real


def _points(items: pl.DataFrame) -> Points:
    return np.nan_to_num(items["x"].to_numpy() + 1j * items["y"].to_numpy()).astype(np.complex64)


@dataclass(frozen=True)
class Pictures:
    """The frames of some states, seen by the acting team with the ball on its left.

    Attributes:
        state: The states that have a frame. A shot's own xG already knows its frame, so it is not one.
        at_end: Whether the frame shows the end of the action, and not its start.
        ball: Where the action left the ball.
        point: Each player's place, as (frames, players). The actor and padding are in neither team.
        corners: Of the visible area. The padding repeats the first.
    """

    state: Codes
    at_end: Flags
    ball: Points
    point: Points
    teammate: Flags
    opponent: Flags
    keeper: Flags
    corners: Points

    @classmethod
    def of(cls, states: States, actions: pl.DataFrame) -> "Pictures":
        framed = actions["players"].is_not_null().to_numpy()[states.row] & states.is_action
        state = np.flatnonzero(framed & ~states.of_type("shot", "foul"))
        frames = actions.select("players", "visible_area", "at_end")[states.row[state]]
        ball = np.where(states.first_side[state], states.end[state], FAR_CORNER - states.end[state])

        def left(points: Points) -> Points:
            on_the_right = (ball.imag < PITCH_WIDTH / 2).reshape(-1, *[1] * (points.ndim - 1))
            return np.where(on_the_right, points.conj() + np.complex64(PITCH_WIDTH * 1j), points)

        players, at, real = _padded(frames["players"])
        teammate, keeper, actor = (
            players[name].fill_null(False).to_numpy()[at] & real for name in ("teammate", "keeper", "actor")
        )
        area, corner, _ = _padded(frames["visible_area"])
        known = frames["visible_area"].list.len().fill_null(0).to_numpy()[:, None] > 2
        return cls(
            state,
            frames["at_end"].to_numpy(),
            left(ball),
            left(_points(players)[at]),
            teammate & ~actor,
            real & ~teammate,
            keeper,
            left(_points(area)[corner] * known),
        )

    def unseen(self, points: Points) -> Flags:
        """Which of some places, as (frames, places), are on the pitch but off camera."""
        start = self.corners[:, None] - points[..., None]
        end = np.roll(start, -1, 2)
        # A ray from a place inside the area crosses its edge an odd number of times.
        straddles = (start.imag > 0) != (end.imag > 0)
        crosses = straddles & ((start.real * end.imag > end.real * start.imag) == (end.imag > start.imag))
        on_pitch = (abs(points.real - PITCH_LENGTH / 2) < PITCH_LENGTH / 2) & (
            abs(points.imag - PITCH_WIDTH / 2) < PITCH_WIDTH / 2
        )
        return np.asarray(on_pitch & (crosses.sum(2) % 2 == 0))

"""The xG of a recorded shot after its players are moved or its body part is changed.

A provider's flags, such as "open goal", describe the recorded scene. Each is kept through a small move, and
becomes unknown once what it describes has changed. The xG is always the model's for one whole shot.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import polars as pl

from goalmouth.data.pitch import PITCH_LENGTH, PITCH_WIDTH
from goalmouth.evaluation.explanation import explain
from goalmouth.feature.arrays import ShotArrays
from goalmouth.feature.detail import GROUPS
from goalmouth.feature.occlusion import distance_outside_cone, occlusion_features, smooth_step
from goalmouth.models.model import Model

Row = dict[str, Any]
Role = Literal["keeper", "defender", "teammate"]

PARTS = ("average", "position", "technique", "assist", "keeper", "defenders")
# A flag is out of date once what it describes has moved this far.
STALE_METRES = 1.5
_PRESSING_METRES = 5.0
# The share of the goal that a keeper must newly cover for it to be open no longer.
_KEEPER_COVER = 0.125
# A defender on the edge of the cone counts for this much.
_HALF_A_BLOCKER = 0.5
_FLAGS = (*GROUPS["keeper_flags"], *GROUPS["pressure"])
_HEADED = ("head", "head_or_other")
_OWN_ACTIONS = ("dribble", "aerial", "duel", "recovery", "interception", "touch")


@dataclass(frozen=True)
class Player:
    x: float
    y: float
    role: Role
    position: str | None = None


@dataclass(frozen=True)
class Scene:
    """What can be changed about a shot: where the shooter and the others stand, and the body part."""

    x: float
    y: float
    body_part: str | None = None
    players: Sequence[Player] = ()


def scene_of(shot: Row) -> Scene:
    """The scene in which a shot was recorded."""
    players = [
        Player(each["x"], each["y"], "teammate" if each["teammate"] else "defender", each["position"])
        for each in shot["freeze_frame"] or ()
        if each["teammate"] or each["position"] != "keeper"
    ]
    if shot["keeper_x"] is not None:
        players.append(Player(shot["keeper_x"], shot["keeper_y"], "keeper", "keeper"))
    return Scene(shot["x"], shot["y"], shot["body_part"], players)


def apply_scene(shot: Row, scene: Scene) -> Row:
    """The shot as it would have been recorded in another scene."""
    return (
        shot | _shooter_columns(shot, scene) | _frame_columns(shot, scene) | _body_part_columns(shot, scene)
    )


def edited(recorded: pl.DataFrame, scene: Scene) -> pl.DataFrame:
    """One recorded shot in another scene, without the flags that are out of date there."""
    before = recorded.row(0, named=True)
    shot = apply_scene(before, scene)
    if any(before[flag] is not None for flag in _FLAGS):
        for group in _stale_groups(pl.DataFrame([before, shot], schema=recorded.schema)):
            shot |= dict.fromkeys(GROUPS[group])
    return pl.DataFrame([shot], schema=recorded.schema)


def rescore(recorded: pl.DataFrame, scene: Scene, model: Model) -> Row:
    """The ``xg`` and its ``parts`` for one recorded shot in another scene, and what else that changes."""
    frame = edited(recorded, scene)
    shot, explained = frame.row(0, named=True), explain(frame, model=model).row(0, named=True)
    return {
        "xg": explained["xg"],
        "parts": {part: explained[part] for part in PARTS},
        "key_pass": key_pass(shot),
        "shot_type": shot["shot_type"],
        "technique": shot["technique"],
        "dropped": [flag for flag in _FLAGS if recorded[flag][0] and shot[flag] is None],
    }


def key_pass(shot: Row) -> list[float] | None:
    """Where the key pass starts and ends, if the source says."""
    ends = [shot[column] for column in ("assist_x", "assist_y", "assist_end_x", "assist_end_y")]
    return None if None in ends else ends


def _stale_groups(pair: pl.DataFrame) -> list[str]:
    """The groups of flags that describe the first of two shots, and not the second."""
    arrays = ShotArrays(pair)
    players, keeper = arrays.players, arrays.point("keeper")
    away = np.where(players.defender, np.abs(players.point - arrays.ball[:, None]), np.inf)
    nearest = away.min(1, initial=_PRESSING_METRES)
    blockers = (smooth_step(-distance_outside_cone(arrays), 0.7) * players.defender).sum(1)
    placed = arrays.has("keeper_x")
    keeper_moved = abs(keeper[1] - keeper[0]) if placed.all() else STALE_METRES * placed.any()
    ball_moved = abs(arrays.ball[1] - arrays.ball[0])
    blockers_changed = abs(blockers[1] - blockers[0])
    if pair["open_goal"][0]:
        # An open goal stays open for as long as nobody covers more of it.
        cover = np.nan_to_num(1 - occlusion_features(arrays)["keeper_open_share"])
        keeper_moved = STALE_METRES * max(cover[1] - cover[0], 0) / _KEEPER_COVER
        blockers_changed = max(blockers[1] - blockers[0], 0)
    metres = {
        "keeper_flags": ball_moved + keeper_moved + STALE_METRES * blockers_changed / _HALF_A_BLOCKER,
        "pressure": abs(nearest[1] - nearest[0]),
    }
    return [group for group, moved in metres.items() if moved >= STALE_METRES]


def _shooter_columns(shot: Row, scene: Scene) -> Row:
    """The shooter's own actions and the end of the key pass move with them. Its start stays."""
    carried = ["assist_end", "carry", *(["previous"] if shot["previous_action"] in _OWN_ACTIONS else [])]
    changes = {"x": scene.x, "y": scene.y}
    for axis, extent in (("x", PITCH_LENGTH), ("y", PITCH_WIDTH)):
        shift = changes[axis] - shot[axis]
        for column in (f"{prefix}_{axis}" for prefix in carried):
            if shift and shot[column] is not None:
                changes[column] = min(max(shot[column] + shift, 0), extent)
    return changes


def _frame_columns(shot: Row, scene: Scene) -> Row:
    keeper = next((player for player in scene.players if player.role == "keeper"), None)
    frame = [
        {
            "x": float(player.x),
            "y": float(player.y),
            "teammate": player.role == "teammate",
            "position": "keeper" if player is keeper else player.position,
        }
        for player in scene.players
    ]
    # Placing only a keeper says nothing about the defence, which stays unknown and does not become empty.
    framed = shot["freeze_frame"] is not None or any(player is not keeper for player in scene.players)
    return {
        "freeze_frame": frame if framed else None,
        "partial_frame": True if framed and shot["freeze_frame"] is None else shot["partial_frame"],
        "keeper_absent": None if keeper else shot["keeper_x"] is not None or shot["keeper_absent"],
        "keeper_x": keeper.x if keeper else None,
        "keeper_y": keeper.y if keeper else None,
    }


def _body_part_columns(shot: Row, scene: Scene) -> Row:
    """Set the body part, and reset the columns that a change between kick and header contradicts."""
    changes: Row = {"body_part": scene.body_part}
    headed = scene.body_part in _HEADED
    if headed == (shot["body_part"] in _HEADED):
        return changes
    changes |= dict.fromkeys(("technique", "first_time", "aerial_won"))
    if headed:
        implied = {"shot_type": "open_play", "assist_height": "high"}
        changes |= {column: value for column, value in implied.items() if shot[column] is not None}
    return changes

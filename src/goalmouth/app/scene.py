"""`Scene`: the part of a shot that the user can change, and the shot that follows from a change."""

from typing import Annotated, Any, Literal, Self

import polars as pl
from pydantic import AfterValidator, BaseModel, Field, model_validator

from goalmouth.data import schema
from goalmouth.data.pitch import PITCH_LENGTH, PITCH_WIDTH

Row = dict[str, Any]

# Recorded players do stand a little beyond the lines.
_MARGIN = 20
Along = Annotated[float, Field(ge=-_MARGIN, le=PITCH_LENGTH + _MARGIN)]
Across = Annotated[float, Field(ge=-_MARGIN, le=PITCH_WIDTH + _MARGIN)]

_HEADED = ("head", "head_or_other")
_OWN_ACTIONS = ("dribble", "aerial", "duel", "recovery", "interception", "touch")


def _among(vocabulary: pl.Enum) -> AfterValidator:
    words = vocabulary.categories.to_list()

    def check(word: str) -> str:
        if word not in words:
            raise ValueError(f"choose from {', '.join(words)}")
        return word

    return AfterValidator(check)


class Player(BaseModel):
    x: Along
    y: Across
    role: Literal["keeper", "defender", "teammate"]
    position: Annotated[str, _among(schema.POSITION)] | None = None


class Scene(BaseModel):
    """Where the shooter and everyone else stand, and what the ball is struck with."""

    x: Along
    y: Across
    body_part: Annotated[str, _among(schema.BODY_PART)] | None = None
    # A source may place the keeper apart from a full frame.
    players: list[Player] = Field(default=[], max_length=schema.MAX_FRAME_PLAYERS + 1)

    @model_validator(mode="after")
    def _one_keeper(self) -> Self:
        if sum(player.role == "keeper" for player in self.players) > 1:
            raise ValueError("a goal has one keeper")
        return self


def scene_of(shot: Row) -> Row:
    """A recorded shot, in the fields of a `Scene`."""
    players = [
        {
            "x": each["x"],
            "y": each["y"],
            "role": "teammate" if each["teammate"] else "defender",
            "position": each["position"],
        }
        for each in shot["freeze_frame"] or ()
        if each["teammate"] or each["position"] != "keeper"
    ]
    if shot["keeper_x"] is not None:
        players.append({"x": shot["keeper_x"], "y": shot["keeper_y"], "role": "keeper", "position": "keeper"})
    return {"x": shot["x"], "y": shot["y"], "body_part": shot["body_part"], "players": players}


def rearranged(shot: Row, scene: Scene) -> Row:
    """The shot as it would have been recorded in another scene."""
    return shot | _shooter(shot, scene) | _others(shot, scene) | _manner(shot, scene)


def _shooter(shot: Row, scene: Scene) -> Row:
    """What the shooter did moves with them. The key pass starts where it did, and finds them."""
    carried = ["assist_end", "carry", *(["previous"] if shot["previous_action"] in _OWN_ACTIONS else [])]
    changes = {"x": scene.x, "y": scene.y}
    for axis, extent in (("x", PITCH_LENGTH), ("y", PITCH_WIDTH)):
        step = changes[axis] - shot[axis]
        for column in (f"{prefix}_{axis}" for prefix in carried):
            if step and shot[column] is not None:
                changes[column] = min(max(shot[column] + step, 0), extent)
    return changes


def _others(shot: Row, scene: Scene) -> Row:
    keeper = next((player for player in scene.players if player.role == "keeper"), None)
    frame = [
        {
            "x": player.x,
            "y": player.y,
            "teammate": player.role == "teammate",
            "position": "keeper" if player is keeper else player.position,
        }
        for player in scene.players
    ]
    # Placing only a keeper says nothing about the defence, which stays unknown and does not become empty.
    framed = shot["freeze_frame"] is not None or any(player is not keeper for player in scene.players)
    return {
        "freeze_frame": frame if framed else None,
        "keeper_x": keeper.x if keeper else None,
        "keeper_y": keeper.y if keeper else None,
    }


def _manner(shot: Row, scene: Scene) -> Row:
    """Nobody volleys with the head, or heads a free kick or a ball along the ground."""
    changes: Row = {"body_part": scene.body_part}
    headed = scene.body_part in _HEADED
    if headed == (shot["body_part"] in _HEADED):
        return changes
    changes |= dict.fromkeys(("technique", "first_time", "aerial_won"))
    if headed:
        implied = {"shot_type": "open_play", "assist_height": "high"}
        changes |= {column: value for column, value in implied.items() if shot[column] is not None}
    return changes

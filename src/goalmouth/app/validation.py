"""Validation of the shots that the pages post to be scored."""

from collections.abc import Iterable
from typing import Annotated, Self

import polars as pl
from pydantic import AfterValidator, BaseModel, Field, model_validator

from goalmouth.data import schema
from goalmouth.data.pitch import PITCH_LENGTH, PITCH_WIDTH
from goalmouth.evaluation.counterfactual import Player, Role, Scene
from goalmouth.readers.tables.providers.tagged_format import ASSISTS, MAX_MARKED, SITUATIONS

# Recorded players can stand a little beyond the lines.
_MARGIN = 20
X = Annotated[float, Field(ge=-_MARGIN, le=PITCH_LENGTH + _MARGIN)]
Y = Annotated[float, Field(ge=-_MARGIN, le=PITCH_WIDTH + _MARGIN)]


def _one_of(vocabulary: pl.Enum | Iterable[str]) -> AfterValidator:
    words = list(vocabulary.categories if isinstance(vocabulary, pl.Enum) else vocabulary)

    def check(word: str) -> str:
        if word not in words:
            raise ValueError(f"choose from {', '.join(words)}")
        return word

    return AfterValidator(check)


class PlayerRequest(BaseModel):
    x: X
    y: Y
    role: Role
    position: Annotated[str, _one_of(schema.POSITION)] | None = None


class SceneRequest(BaseModel):
    """The fields of a `Scene`, with their limits."""

    x: X
    y: Y
    body_part: Annotated[str, _one_of(schema.BODY_PART)] | None = None
    # A source may place the keeper apart from a full frame.
    players: list[PlayerRequest] = Field(default=[], max_length=schema.MAX_FRAME_PLAYERS + 1)

    @model_validator(mode="after")
    def _one_keeper(self) -> Self:
        if sum(player.role == "keeper" for player in self.players) > 1:
            raise ValueError("a goal has one keeper")
        return self

    def to_scene(self) -> Scene:
        players = [Player(**player.model_dump()) for player in self.players]
        return Scene(self.x, self.y, self.body_part, players)


Centimetres = Annotated[int, Field(ge=-13_000, le=13_000)]
Marked = Annotated[
    list[Annotated[list[Centimetres], Field(min_length=2, max_length=2)]], Field(max_length=MAX_MARKED)
]
_SHOT_COLUMNS = {
    **dict.fromkeys(("out_cm", "left_cm", "keeper_out_cm", "keeper_left_cm"), pl.Int64()),
    **dict.fromkeys(("defenders", "teammates"), pl.List(pl.List(pl.Int64))),
    **dict.fromkeys(("body_part", "gender", "situation", "assist", "assist_player"), schema.TEXT),
}


class ShotRequest(BaseModel):
    """The cells of a tagged shot that its xG depends on, and its match's gender."""

    out_cm: Centimetres | None = None
    left_cm: Centimetres | None = None
    keeper_out_cm: Centimetres | None = None
    keeper_left_cm: Centimetres | None = None
    defenders: Marked | None = None
    teammates: Marked | None = None
    body_part: Annotated[str, _one_of(schema.BODY_PART)] | None = None
    gender: Annotated[str, _one_of(schema.GENDER)] | None = None
    situation: Annotated[str, _one_of(SITUATIONS)] | None = None
    assist: Annotated[str, _one_of(ASSISTS)] | None = None
    assist_player: str | None = None

    def to_frame(self) -> pl.DataFrame:
        return pl.DataFrame([self.model_dump()], _SHOT_COLUMNS)

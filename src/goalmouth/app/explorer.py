"""The explorer's HTTP routes."""

from dataclasses import asdict
from typing import Annotated

import polars as pl
from fastapi import FastAPI, HTTPException, Query

from goalmouth.analysis.timeline import minute_label
from goalmouth.app import lists
from goalmouth.app.lists import Category
from goalmouth.app.site import create_site
from goalmouth.app.validation import SceneRequest
from goalmouth.data import schema
from goalmouth.data.dataset import Dataset
from goalmouth.data.periods import with_half_minutes
from goalmouth.evaluation.counterfactual import Row, key_pass, rescore, scene_of
from goalmouth.models.model import Model

MAX_REQUEST_BYTES = 16_384

Start = Annotated[int, Query(ge=0, lt=2**31)]

_SHOT_FIELDS = (
    "player",
    "team",
    "opponent",
    "outcome",
    "is_goal",
    "shot_type",
    "technique",
    "xg",
    "provider_xg",
)
_NO_MODEL = "This xG came with the shots, and cannot be worked out again. To move players, name a --model."
_PENALTY = "A penalty has a fixed value, wherever anyone stands, so there is nothing to move."


def create_app(data: Dataset, model: Model | None) -> FastAPI:
    """The explorer for scored shots. Without the model that scored them, they can be seen but not changed."""
    app = create_site("explorer", MAX_REQUEST_BYTES)
    tables = lists.build(data)
    shots = with_half_minutes(data.shots, data.matches).with_columns(id=lists.shot_ids(data.shots))
    summary = {
        "credit": data.credit,
        "model": data.model,
        "notices": data.notices,
        "filters": [str(each) for each in data.filters],
        "shots": len(data),
        "players": tables["players"].height,
        "max_players": schema.MAX_FRAME_PLAYERS,
    }

    def read_only_reason(shot: pl.DataFrame) -> str | None:
        return _NO_MODEL if model is None else _PENALTY if shot["shot_type"][0] == "penalty" else None

    def group_of(category: Category, id: str | None) -> pl.DataFrame:
        groups = tables[category]
        return _row_or_404(groups, groups["id"].first() if id is None else id, "match or player")

    @app.get("/api/summary")
    def get_summary() -> Row:
        return summary

    @app.get("/api/shot")
    def get_shot(id: str, category: Category = "matches", group: str | None = None) -> Row:
        shot = _row_or_404(shots, id, "shot")
        record = shot.with_columns(clock=minute_label()).row(0, named=True)
        scene, reason = scene_of(record), read_only_reason(shot)
        return {name: record[name] for name in ("id", *_SHOT_FIELDS, "clock")} | {
            "scene": asdict(scene),
            "key_pass": key_pass(record),
            "parts": None if model is None or reason else rescore(shot, scene, model)["parts"],
            "has_frame": record["freeze_frame"] is not None,
            "read_only_reason": reason,
            **lists.neighbours(group_of(category, group), shots["id"], id),
        }

    @app.post("/api/shot")
    def rescore_shot(id: str, scene: SceneRequest) -> Row:
        shot = _row_or_404(shots, id, "shot")
        if model is None or read_only_reason(shot):
            raise HTTPException(409, read_only_reason(shot))
        return rescore(shot, scene.to_scene(), model)

    @app.get("/api/group")
    def get_group(category: Category = "matches", id: str | None = None, start: Start = 0) -> Row:
        return lists.group_page(group_of(category, id), shots, start)

    @app.get("/api/groups")
    def search_groups(
        category: Category = "matches", search: Annotated[str, Query(max_length=200)] = "", start: Start = 0
    ) -> Row:
        return lists.search(tables[category], search, start)

    return app


def _row_or_404(table: pl.DataFrame, id: object, kind: str) -> pl.DataFrame:
    row = table["id"].index_of(str(id))
    if row is None:
        raise HTTPException(404, f"This data has no such {kind}.")
    return table.slice(row, 1)

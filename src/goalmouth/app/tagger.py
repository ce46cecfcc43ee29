"""The tagger's HTTP routes."""

import hashlib
import os
import threading
from html import escape
from typing import Annotated

import polars as pl
from fastapi import APIRouter, Depends, FastAPI, Header, HTTPException, Response
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel

from goalmouth.app.changes import Change, ConflictError, Entry
from goalmouth.app.logbook import Logbook, Snapshot
from goalmouth.app.site import create_site
from goalmouth.app.validation import ShotRequest
from goalmouth.data import schema
from goalmouth.errors import DataError, GoalmouthError
from goalmouth.models.model import Model
from goalmouth.readers.tables.providers.tagged import pre_shot, read_tagged
from goalmouth.readers.tables.summary import Reading, summarise
from goalmouth.scoring import score

# Enough to put back every entry of a file at its limit.
MAX_REQUEST_BYTES = 32_000_000


class SaveRequest(BaseModel):
    changes: list[Change]
    force: bool = False


def file_key(logbook: Logbook) -> str:
    """Tells one file from another, without giving its path away."""
    return hashlib.sha256(os.fsencode(logbook.path)).hexdigest()[:16]


def create_app(logbook: Logbook, model: Model) -> FastAPI:
    """The tagger for one file. No request names a path."""
    app, key, drawing = create_site("tagger", MAX_REQUEST_BYTES), file_key(logbook), threading.Lock()

    async def same_file(x_goalmouth_file: Annotated[str, Header()]) -> None:
        if x_goalmouth_file != key:
            raise HTTPException(
                423, f"Goalmouth now has {logbook.path.name} open here, not this page's file."
            )

    api = APIRouter(prefix="/api", dependencies=[Depends(same_file)])

    def xg_of(shots: pl.DataFrame) -> list[float]:
        return list(model.predict(schema.conform(pre_shot(shots), schema.SHOTS)).tolist())

    def scores(file: Snapshot, wanted: pl.Expr) -> dict[str, float]:
        genders = file.entries.filter(entry="match").select("match_id", "gender")
        shots = file.entries.filter(wanted, entry="shot").drop("gender").join(genders, on="match_id")
        return dict(zip(shots["id"], xg_of(shots), strict=True)) if shots.height else {}

    @app.get("/api/file")
    def get_file() -> dict[str, str]:
        return {"name": logbook.path.name, "key": key, "model": model.name}

    @api.get("/entries")
    def get_entries(unless: str = "") -> Response:
        file = logbook.read()
        state = {"version": file.version, "lost": list(logbook.lost.values())}
        if file.version == unless:
            return JSONResponse(state)
        return JSONResponse(
            state | {"entries": list(file.records().values()), "xg": scores(file, pl.lit(True))}
        )

    @api.post("/changes")
    def save(request: SaveRequest) -> Response:
        try:
            before, after = logbook.save(request.changes, force=request.force)
        except ConflictError as error:
            raise HTTPException(409, str(error)) from error
        ids = [change.id for change in request.changes]
        saved: dict[str, Entry | None] = dict.fromkeys(ids) | after.records(ids)
        xg = scores(after, pl.col("id").is_in(ids) | pl.col("match_id").is_in(ids))
        return JSONResponse({"before": before.version, "version": after.version, "saved": saved, "xg": xg})

    @api.post("/xg")
    def score_shot(shot: ShotRequest) -> dict[str, float]:
        return {"xg": xg_of(shot.to_frame())[0]}

    @api.post("/forget")
    def forget_lost() -> dict[str, str]:
        logbook.lost = {}
        return {}

    @api.post("/copy")
    def copy_with_changes(requests: list[SaveRequest]) -> Response:
        """The file as it was last read, with changes that could not be saved."""
        file = logbook.last
        for request in requests:
            file = file.with_changes(request.changes, force=True)
        return Response(file.content, media_type="text/csv")

    @app.get("/api/report")
    def get_report(match: str | None = None, team: str | None = None) -> Response:
        from goalmouth.report.page import render_report

        headers = {"Content-Security-Policy": "frame-ancestors 'none'", "Cache-Control": "no-store"}
        try:
            sheet = logbook.read().sheet
            reading = read_tagged(sheet, Reading(sheet.origin))
            if match is not None and match not in reading.data.shots["match_id"]:
                raise DataError("This match has no shots to report on.")
            # One side's shots are that team's report, even if one player took them all.
            for fixture in reading.data.matches.filter(pl.col("match_id").eq_missing(match)).to_dicts():
                team = team or fixture.get(fixture["whole_side"])
            data = score(reading.data.noting(summarise([reading], reading.data)), model=model)
            # Matplotlib's settings are global.
            with drawing:
                return HTMLResponse(render_report(data, match=match, team=team), headers=headers)
        except GoalmouthError as error:
            page = f"<!doctype html><title>No report</title><h1>No report yet</h1><p>{escape(str(error))}"
            return HTMLResponse(page, 422, headers)

    app.include_router(api)
    return app

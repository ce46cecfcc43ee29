"""mplsoccer keeps freeze frames in a table of their own, with a row for each player."""

from dataclasses import replace

import polars as pl

from goalmouth.readers.tables import cells
from goalmouth.readers.tables.table import Column, Table

HEADERS = ("id", "x", "y", "teammate", "position_id", "player_id", "player_name")


def holds_frames(table: Table) -> bool:
    return {"event_freeze_id", *HEADERS} <= set(table.headers)


def with_frames(tables: list[Table]) -> list[Table]:
    """Put any tables of frames into the tables of events that come with them."""
    players = [_players(table) for table in tables if holds_frames(table)]
    events = [table for table in tables if not holds_frames(table)]
    if not players or not events:
        return tables
    frames = (
        pl.concat(players).unique(maintain_order=True).group_by("id").agg(freeze_frame=pl.struct(HEADERS[1:]))
    )

    def joined(table: Table) -> Table:
        if (
            "id" not in table.columns
            or table.columns["id"].dtype != pl.String
            or "freeze_frame" in table.headers
        ):
            return table
        columns = table.columns.join(frames, on="id", how="left", maintain_order="left")
        return replace(table, headers=[*table.headers, "freeze_frame"], columns=columns)

    return list(map(joined, events))


def _players(table: Table) -> pl.DataFrame:
    rows = pl.int_range(table.columns.height, eager=True)
    columns = {name: Column(table.origin, table.columns[name], rows) for name in HEADERS}
    return pl.DataFrame(
        {name: cells.text(columns.pop(name)) for name in ("id", "player_name")}
        | {"teammate": cells.text(columns.pop("teammate")).str.to_lowercase().is_in(["true", "1"])}
        | {name: cells.number(column) for name, column in columns.items()}
    )

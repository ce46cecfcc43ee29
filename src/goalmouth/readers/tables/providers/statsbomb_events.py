"""What led to each shot, where a flat StatsBomb table holds the other events too.

The rows are nested again and given to the reader of StatsBomb's own files, so that both give the same shots.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from goalmouth.data import schema
from goalmouth.data.dataset import Dataset
from goalmouth.readers.statsbomb import structs as sb
from goalmouth.readers.statsbomb import vocabulary
from goalmouth.readers.statsbomb.events import from_extracts
from goalmouth.readers.statsbomb.extract import extract_bytes
from goalmouth.readers.tables import cells
from goalmouth.readers.tables.frames import series_of
from goalmouth.readers.tables.table import Column, Table, key

# The columns that only other events fill, as statsbombpy, StatsBombR and mplsoccer name them.
HEADERS = {
    "pass_end": "pass_end_location",
    "pass_end_x": "pass.end_location.x end_x",
    "pass_end_y": "pass.end_location.y end_y",
    "pass_outcome": "pass_outcome pass.outcome.name outcome_name",
    "pass_type": "pass_type pass.type.name sub_type_name",
    "pass_height": "pass_height pass.height.name",
    "pass_technique": "pass_technique pass.technique.name technique_name",
    "pass_body_part": "pass_body_part pass.body_part.name body_part_name",
    "pass_cross": "pass_cross",
    "pass_cut_back": "pass_cut_back",
    "pass_through_ball": "pass_through_ball",
    "line_up": "tactics tactics.lineup",
    "replacement": "substitution_replacement substitution.replacement.name",
    "replacement_id": "substitution_replacement_id",
    "foul_card": "foul_committed_card foul_committed.card.name",
    "other_card": "bad_behaviour_card bad_behaviour.card.name",
    "permanent": "player_off_permanent",
}
# The columns that hold a record, where nobody has flattened the events.
RECORDS = ("shot", "pass", "substitution", "foul_committed", "bad_behaviour", "player_off", "team", "player")
_MEMBERS = {
    *("id", "outcome", "type", "body_part", "technique", "end_location", "freeze_frame", "key_pass_id"),
    *("statsbomb_xg", "first_time", "one_on_one", "open_goal", "aerial_won", "follows_dribble", "deflected"),
    *("height", "cross", "cut_back", "through_ball", "replacement", "card", "permanent"),
}
_NEEDED = {"event", "match_id", "shot_id", "index", "period", "timestamp", "minute", "move", "team", "player"}
_NEEDED |= {"key_pass_id", "outcome", "shot_type", "pass_height"}
_NUMBERS = ("index", "period", "minute", "second", "move", "duration", "player_id", "replacement_id")
_TYPES = {
    "Ball Recovery": sb.RECOVERY,
    "Dispossessed": sb.DISPOSSESSED,
    "Duel": sb.DUEL,
    "Block": sb.BLOCK,
    "Clearance": sb.CLEARANCE,
    "Interception": sb.INTERCEPTION,
    "Dribble": sb.DRIBBLE,
    "Shot": sb.SHOT,
    "Substitution": sb.SUBSTITUTION,
    "Own Goal Against": sb.OWN_GOAL_AGAINST,
    "Foul Won": sb.FOUL_WON,
    "Foul Committed": sb.FOUL,
    "Goal Keeper": sb.KEEPER_ACTION,
    "Bad Behaviour": sb.BAD_BEHAVIOUR,
    "Player Off": sb.PLAYER_OFF,
    "Pass": sb.PASS,
    "50/50": sb.FIFTY_FIFTY,
    "Half End": sb.HALF_END,
    "Starting XI": sb.STARTING_XI,
    "Tactical Shift": sb.TACTICAL_SHIFT,
    "Miscontrol": sb.MISCONTROL,
    "Carry": sb.CARRY,
}
_CODES = {
    "event": {code: (name, "") for name, code in _TYPES.items()},
    "outcome": vocabulary.OUTCOMES,
    "shot_type": vocabulary.SHOT_TYPES,
    "pass_type": vocabulary.DEAD_BALL_PASSES,
    "pass_height": vocabulary.PASS_HEIGHTS,
    "pass_technique": vocabulary.PASS_TECHNIQUES,
    "pass_body_part": vocabulary.BODY_PARTS,
}
_KEY_PASS = [name for name in schema.SHOTS if name.startswith("assist_")]
_CONTEXT = [name for name in schema.SHOTS if name.startswith(("carry_", "previous_"))]
_CONTEXT += ["keeper_id", "keeper", "lead", "rebound", "possession_seconds", "build_up"]

Row = dict[str, Any]


def flattened(table: Table) -> Table:
    """Give each member of a record its own column, and all the events of one unnamed match an id."""
    frame, added = table.columns, {}
    rows = pl.int_range(frame.height, eager=True)

    def column(header: str) -> Column:
        return Column(table.origin, frame[header], rows)

    for header in (name for name in RECORDS if "shot" in frame and name in frame):
        written = (cell and cells.literal(cell) for cell in cells.text(column(header)))
        records = [each if isinstance(each, dict) else {} for each in written]
        for member in dict.fromkeys(name for record in records for name in record if name in _MEMBERS):
            added[f"{header}_{member}"] = series_of([record.get(member) for record in records])
    if "substitution_replacement" in added:
        added["substitution_replacement_id"] = cells.identifier(
            Column(table.origin, added["substitution_replacement"], rows)
        )
    # Events are numbered from 1 in each match.
    if "match_id" not in frame and {"id", "index"} <= set(frame.columns):
        index = cells.text(column("index")).cast(pl.Float64, strict=False)
        if (index.sort() == rows + 1).fill_null(False).all():
            added["match_id"] = pl.repeat(
                f"from event {cells.text(column('id')).min()!s}", frame.height, eager=True
            )
    added = {name: values for name, values in added.items() if name not in table.headers}
    return replace(table, headers=[*table.headers, *added], columns=frame.with_columns(**added))


def with_lead_up(data: Dataset, columns: Mapping[str, Column]) -> Dataset:
    """Add the key pass where passes are listed, and all the context where a match's events are."""
    if not _NEEDED.issubset(columns) or not {"pass_end", "pass_end_x"} & set(columns):
        return data
    events = _typed(columns)
    extracts, complete = {}, []
    for (match,), rows in events.drop_nulls("match_id").group_by("match_id", maintain_order=True):
        kinds = set(rows["event"])
        if sb.PASS in kinds and not (extract := extract_bytes(_nested(rows), match)).problem:
            extracts[match] = extract
            complete += [match] * ({sb.HALF_END, sb.RECOVERY} <= kinds and rows["team"].n_unique() == 2)
    if not extracts:
        return data
    names = [Path(str(at)) for at in range(len(extracts))]
    raw = from_extracts(names, list(extracts.values()), schema.conform(None, schema.MATCHES))
    is_complete = pl.col("match_id").is_in(complete)
    found = data.shots.select("match_id", "shot_id").join(
        raw.shots.select("match_id", "shot_id", *_KEY_PASS, pl.when(is_complete).then(pl.col(_CONTEXT))),
        on=["match_id", "shot_id"],
        how="left",
        maintain_order="left",
    )
    shots = data.shots.with_columns(pl.coalesce(found[name], name) for name in (*_KEY_PASS, *_CONTEXT))
    sides = pl.concat(
        data.matches.select("match_id", team=side, team_id=f"{side}_id") for side in ("home", "away")
    )
    appearances = raw.appearances.filter(is_complete).drop("team_id")
    appearances = appearances.join(sides, on=["match_id", "team"], maintain_order="left")
    own_goals = pl.when(is_complete).then(pl.col("own_goals").fill_null([])).otherwise("own_goals")
    matches = data.matches.with_columns(own_goals)
    return replace(
        data, shots=shots, matches=matches, appearances=schema.conform(appearances, schema.APPEARANCES)
    )


def _typed(columns: Mapping[str, Column]) -> pl.DataFrame:
    typed = {}
    for name in (_NEEDED | set(HEADERS) | set(_NUMBERS)) & set(columns):
        column = columns[name]
        if name in (*HEADERS, "key_pass_id") and not name.startswith("pass_end"):
            column = cells.without_fillers(column)
        if name in _CODES:
            ids = {key(word): code for code, (label, _) in _CODES[name].items() for word in (label, code)}
            labels = cells.name(column).fill_null("")
            codes = {label: ids.get(key(label), 0) for label in labels.unique()}
            typed[name] = labels.replace_strict(codes, return_dtype=pl.Int64)
        elif name in _NUMBERS:
            typed[name] = cells.number(column) if name == "duration" else cells.number(column).cast(pl.Int64)
        elif not name.startswith("pass_end"):
            typed[name] = (
                cells.identifier if name.endswith("_id") else cells.name if name != "line_up" else cells.text
            )(column)
    for name, x, y in (("location", "x", "y"), ("pass_end", "pass_end_x", "pass_end_y")):
        if name not in columns and y in columns:
            place = pl.DataFrame({"x": cells.number(columns[x]), "y": cells.number(columns[y])})
        else:
            place = cells.point(cells.without_fillers(columns.get(name) or columns[x]))
        typed[name] = place.select(
            pl.when(pl.col("x").is_not_null()).then(pl.concat_list("x", "y"))
        ).to_series()
    return pl.DataFrame(typed)


def _nested(rows: pl.DataFrame) -> bytes:
    teams = {team: at for at, team in enumerate(rows["team"].unique(maintain_order=True), start=1)}
    ids = dict(rows.select("player", "player_id").rows()) if "player_id" in rows else {}
    return msgspec.json.encode([_event(row, teams, ids) for row in rows.iter_rows(named=True)])


def _event(row: Row, teams: Mapping[str, int], ids: Mapping[str, int]) -> Row:
    def code(name: str) -> Row:
        return {"id": row.get(name) or 0}

    def flag(name: str) -> bool:
        return row.get(name) is not None and row[name].lower() not in ("false", "0", "0.0")

    def named(name: str) -> Row | None:
        known_as = row.get(f"{name}_id") or ids.get(row.get(name, ""))
        return {"id": known_as, "name": row.get(name)} if known_as else None

    event = {name: row.get(name) for name in ("index", "period", "minute", "location", "duration")} | {
        "id": row["shot_id"],
        "second": row.get("second") or 0,
        "timestamp": (row["timestamp"] or "").rpartition(" ")[2],
        "possession": row["move"],
        "type": code("event"),
        "team": {"id": teams[row["team"]], "name": row["team"]},
        "player": named("player"),
    }
    if row["event"] == sb.SHOT:
        event["shot"] = {
            "outcome": code("outcome"),
            "type": code("shot_type"),
            "key_pass_id": row["key_pass_id"],
        }
    elif row["event"] == sb.PASS:
        event["pass"] = (
            {"end_location": row["pass_end"], "outcome": row.get("pass_outcome") and {"id": 0}}
            | {name: code(f"pass_{name}") for name in ("type", "height", "technique", "body_part")}
            | {name: flag(f"pass_{name}") for name in ("cross", "cut_back", "through_ball")}
        )
    elif row.get("line_up"):
        event["tactics"] = _tactics(cells.literal(row["line_up"]))
    elif replacement := named("replacement"):
        event["substitution"] = {"replacement": replacement}
    elif card := row.get("foul_card") or row.get("other_card"):
        event["bad_behaviour"] = {"card": {"id": 0, "name": card}}
    elif flag("permanent"):
        event["player_off"] = {"permanent": True}
    return event


def _tactics(written: object) -> Row | None:
    """statsbombpy keeps the whole record; StatsBombR keeps the line-up, with its players flattened."""
    line_up = written.get("lineup") if isinstance(written, dict) else written
    if not isinstance(line_up, list):
        return None
    return {
        "lineup": [
            {"player": {"id": each.get("player.id"), "name": each.get("player.name")}}
            | {"position": {"id": each.get("position.id")}}
            | each
            for each in line_up
            if isinstance(each, dict)
        ]
    }

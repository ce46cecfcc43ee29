"""kloppy's events as actions, in metres from the acting team's side, and as line-up changes."""

from collections.abc import Iterator
from typing import Any

import polars as pl
from kloppy.domain import AttackingDirection, Ground, VerticalOrientation
from kloppy.exceptions import MissingDimensionError, OrientationError

from goalmouth.data import schema
from goalmouth.data.notices import Notice, notice
from goalmouth.data.pitch import CENTRE_Y, PENALTY_SPOT_X, PITCH_LENGTH, PITCH_WIDTH
from goalmouth.errors import ReadError
from goalmouth.readers.decoding import Row, frame_of, match_clock
from goalmouth.readers.kloppy import providers
from goalmouth.readers.kloppy import vocabulary as words

_STATISTICS = {"xG": "provider_xg", "PSxG": "provider_post_shot_xg"}
_COLUMNS = (
    schema.ACTIONS
    | {name: schema.SHOTS[name] for name in ("outcome", "position", "end_z", *_STATISTICS.values())}
    | {"attacks_right": schema.FLAG, "goal_mouth_y": schema.NUMBER}
)


def actions_of(dataset: Any, provider: str) -> tuple[pl.DataFrame, list[Notice]]:
    """The actions, and a notice if the dataset is wrong about who attacks which goal."""
    positions = {row["player_id"]: row["role"] for row in changes_of(dataset) if "role" in row}
    rows = []
    for event in dataset.events:
        if event.team and (row := _action(event, dataset.metadata, provider)):
            rows.append(row | {"position": positions.get(row["player_id"])})
    actions = frame_of(rows, _COLUMNS).sort("period", maintain_order=True)
    is_shot = pl.col("type") == "shot"
    shoots_right = pl.when(is_shot).then(pl.col("x") >= PITCH_LENGTH / 2)
    # Few shots come from a team's own half.
    wrong = actions.select((shoots_right != pl.col("attacks_right")).drop_nulls()).to_series()
    misled = wrong.sum() > max(2, len(wrong) / 4)
    by_shots = (shoots_right.mean() >= 0.5).over("period", "team_id")
    by_shots = by_shots.fill_null(~(shoots_right.mean() >= 0.5).over("period"))
    right = (by_shots if misled else pl.col("attacks_right").fill_null(by_shots)).fill_null(True)
    actions = actions.with_columns(
        *(
            pl.coalesce(name.meta.output_name(), name)
            for name in match_clock(pl.col("period"), pl.col("time_seconds"))
        ),
        *(
            pl.when(right).then(name).otherwise(extent - pl.col(name)).round(6)
            for axis, extent in (("x", PITCH_LENGTH), ("y", PITCH_WIDTH))
            for name in (axis, f"end_{axis}")
        ),
    )
    misplaced = (pl.col("shot_type") == "penalty") & (pl.col("x").fill_null(0) < PITCH_LENGTH / 2)
    actions = actions.with_columns(
        pl.when(~misplaced.fill_null(False)).then("x").otherwise(PENALTY_SPOT_X),
        pl.when(~misplaced.fill_null(False)).then("y").otherwise(CENTRE_Y),
        pl.when(pl.col("goal_mouth_y").is_null()).then("end_x").otherwise(PITCH_LENGTH),
        end_y=pl.coalesce("goal_mouth_y", "end_y"),
    )
    return actions, notice("orientation", misled)


def _who(player: Any, team: Any) -> Row:
    row: Row = {"team_id": str(team.team_id), "team": team.name or None}
    name = player and (player.full_name or "").strip()
    return row | {"player_id": player and str(player.player_id), "player": name or None}


def _when(event: Any) -> Row:
    return {"period": event.period.id, "time_seconds": event.timestamp.total_seconds()}


def _action(event: Any, metadata: Any, provider: str) -> Row | None:
    kind, result = event.event_type.name, getattr(event.result, "name", "")
    own_goal = providers.is_own_goal(event, provider)
    if kind not in words.ACTIONS and not own_goal:
        return None
    end = (getattr(event, f"{name}_coordinates", None) for name in ("receiver", "end", "result"))
    row = _who(event.player, event.team) | _when(event) | _metres("", event.coordinates, metadata)
    row |= _metres("end_", next(filter(None, end), None), metadata) | {
        "event_id": str(event.event_id),
        "type": words.meaning(event, words.SUBTYPES.get(kind, {})) or words.ACTIONS.get(kind),
        "result": words.RESULTS.get(result),
        "body_part": words.meaning(event, words.BODY_PARTS),
        "attacks_right": _attacks_right(event, metadata),
    }
    if any(each.name == "counter_attack" and each.value for each in event.qualifiers or ()):
        row["play_pattern"] = "counter"
    if own_goal:
        return row | {"type": "bad_touch", "result": "own_goal"}
    if kind == "PASS":
        row["pass_height"] = words.meaning(event, words.HIGH_PASSES)
        row["through_ball"] = bool(words.meaning(event, words.THROUGH_BALLS))
    if kind == "SHOT":
        row |= {"shot_type": words.meaning(event, words.SHOT_TYPES) or "open_play"}
        row |= {"outcome": words.OUTCOMES.get(result), "result": "success" if result == "GOAL" else "fail"}
        row |= {_STATISTICS[each.name]: each.value for each in event.statistics if each.name in _STATISTICS}
        if provider in providers.REFINEMENTS and event.raw_event is not None:
            row |= providers.REFINEMENTS[provider](event.raw_event, row)
    return row


def _metres(prefix: str, point: Any, metadata: Any) -> Row:
    if point is None or point.x is None or point.y is None:
        return {}
    try:
        metric = metadata.pitch_dimensions.to_metric_base(point, PITCH_LENGTH, PITCH_WIDTH)
    except MissingDimensionError as error:
        raise ReadError(
            "The kloppy dataset does not know the size of its pitch. Load it with coordinates='kloppy'."
        ) from error
    downwards = metadata.coordinate_system.vertical_orientation == VerticalOrientation.TOP_TO_BOTTOM
    return {f"{prefix}x": metric.x, f"{prefix}y": PITCH_WIDTH - metric.y if downwards else metric.y}


def _attacks_right(event: Any, metadata: Any) -> bool | None:
    """Whether the acting team attacks high x in this event's coordinates. In a shoot-out, nothing says."""
    try:
        home = AttackingDirection.from_orientation(
            metadata.orientation, event.period, event.ball_owning_team, event.team
        )
    except OrientationError:
        return None
    if home == AttackingDirection.NOT_SET:
        return None
    return bool((home == AttackingDirection.LTR) == (event.team.ground == Ground.HOME))


def changes_of(dataset: Any) -> Iterator[Row]:
    """A player who comes on also has the ``role`` taken up: the position as a shot names it."""
    positions: dict[object, Any] = {}

    def enter(player: Any, moment: Row, kind: Any) -> Iterator[Row]:
        row, position = _who(player, player.team) | moment, words.position(kind)
        positions[row["player_id"]] = kind
        listed = words.LINE_UP_POSITIONS.get(getattr(kind, "name", ""), position)
        yield row | {"change": "on", "position": listed, "role": position}
        if position == "keeper":
            yield row | {"change": "in_goal"}

    for player in (player for team in dataset.metadata.teams for player in team.players if player.starting):
        yield from enter(player, {"period": 1, "time_seconds": 0.0}, player.starting_position)
    for event in (event for event in dataset.events if event.player):
        kind, row = event.event_type.name, _who(event.player, event.player.team) | _when(event)
        if kind == "SUBSTITUTION" and event.replacement_player:
            taken_up = event.position if words.position(event.position) else positions.get(row["player_id"])
            yield from enter(event.replacement_player, _when(event), taken_up)
        if kind == "SUBSTITUTION" or (kind == "CARD" and event.card_type.name in ("RED", "SECOND_YELLOW")):
            yield row | {"change": "off"}
    # Some providers' periods have the wrong length in kloppy, and some of their events the wrong time.
    last = {event.period.id: event.timestamp for event in dataset.events}
    for period in (period for period in dataset.metadata.periods if period.id in last):
        end = min(period.duration, last[period.id]).total_seconds()
        yield {"period": period.id, "time_seconds": end, "change": "play"}

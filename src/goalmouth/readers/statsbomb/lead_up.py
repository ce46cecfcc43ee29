"""What led to a shot: the key pass, the carry, the action before it and the passes of the move.

Only earlier events are read, and only those of the same possession or the last `LOOK_BACK_SECONDS`.
"""

from goalmouth.readers.clock import LOOK_BACK_SECONDS, Row
from goalmouth.readers.statsbomb import structs as sb
from goalmouth.readers.statsbomb import vocabulary
from goalmouth.readers.statsbomb.structs import Event, clock, decode_pass, decode_point, decode_team

# "Error" events are left out: collectors add them once they have seen what the mistake led to.
_ACTIONS = {
    sb.PASS: "pass",
    sb.DRIBBLE: "dribble",
    sb.FIFTY_FIFTY: "duel",
    sb.DISPOSSESSED: "duel",
    sb.RECOVERY: "recovery",
    sb.INTERCEPTION: "interception",
    sb.SHOT: "shot",
    sb.CLEARANCE: "clearance",
    sb.BLOCK: "clearance",
    sb.KEEPER_ACTION: "keeper",
    sb.MISCONTROL: "touch",
    sb.FOUL: "dead_ball",
    sb.FOUL_WON: "dead_ball",
}
_TURNOVERS = {sb.PASS, sb.CARRY, sb.DRIBBLE}
_TELLING = {sb.SHOT, *_TURNOVERS}
_THROUGH_BALL, _FREE_KICK, _PENALTY = 108, 62, 88


def lead_up(events: list[Event], at: int, team: int) -> tuple[Row, list[float]]:
    """The context columns of the shot ``events[at]``, in StatsBomb's units and codes, and its build-up.

    The build-up is the five numbers of each pass, end to end, oldest pass first.
    """
    shot = events[at]
    assert shot.shot is not None
    now, key_pass = clock(shot), shot.shot.key_pass_id
    row: Row = {"assisted": key_pass is not None, "carry_seconds": 0.0}
    passes: list[float] = []
    in_sequence = shot.shot.type.id not in (_FREE_KICK, _PENALTY)
    began = shot
    loose_ball = True
    for index in range(at - 1, -1, -1):
        event = events[index]
        if event.period != shot.period:
            break
        if event.possession == shot.possession:
            began = event
        elif now - clock(event) > LOOK_BACK_SECONDS:
            break
        else:
            in_sequence = False
        kind = event.type.id
        if not (loose_ball or kind in _TELLING):
            continue
        if not (loose_ball or in_sequence or kind == sb.SHOT or event.id == key_pass):
            continue
        ours = event.team == shot.team or decode_team(event.team).id == team
        if ours and not loose_ball and kind in (sb.CARRY, sb.DRIBBLE):
            continue
        seconds = max(now - clock(event), 0.0)
        recent = seconds <= LOOK_BACK_SECONDS
        if event.id == key_pass:
            row |= _key_pass(event, seconds)
        if kind == sb.SHOT and ours and recent:
            row.setdefault("seconds_since_shot", seconds)
        loose_ball = loose_ball and recent
        if loose_ball and kind == sb.CARRY and event.player == shot.player:
            row["carry_x"], row["carry_y"] = _place(event, ours)
            row["carry_seconds"] = seconds
        if loose_ball and kind in _ACTIONS:
            row["previous_action"] = "interception" if kind == sb.PASS and not ours else _ACTIONS[kind]
            row["previous_x"], row["previous_y"] = _place(event, ours)
            row["previous_seconds"] = seconds
            # Picking up a loose ball says less than whatever left it loose, so look one action further.
            loose_ball = kind == sb.RECOVERY
        if kind == sb.SHOT or (kind in _TURNOVERS and not ours):
            in_sequence = False
        elif kind == sb.PASS and in_sequence and (start := decode_point(event.location)):
            played = decode_pass(event.pass_)
            if played.outcome is None:
                passes[:0] = start[0], start[1], played.end_location[0], played.end_location[1], seconds
            in_sequence = played.type.id != _FREE_KICK
    row["possession_seconds"] = max(now - clock(began), 0.0)
    return row, passes


def _place(event: Event, ours: bool) -> tuple[float | None, float | None]:
    """Where an event happened, from the shooter's side: each team's events attack left to right."""
    point = decode_point(event.location)
    if point is None:
        return None, None
    return (point[0], point[1]) if ours else (120 - point[0], 80 - point[1])


def _key_pass(event: Event, seconds: float) -> Row:
    played, passer = decode_pass(event.pass_), sb.decode_named(event.player)
    through = played.through_ball or played.technique.id == _THROUGH_BALL
    if played.type.id in vocabulary.DEAD_BALL_PASSES:
        kind = vocabulary.DEAD_BALL_PASSES[played.type.id][1]
    else:
        kind = (
            "cut_back"
            if played.cut_back
            else "through_ball"
            if through
            else "cross"
            if played.cross
            else "pass"
        )
    technique = _THROUGH_BALL if through else played.technique.id
    x, y = _place(event, True)
    return {
        "assist_x": x,
        "assist_y": y,
        "assist_player_id": passer and str(passer.id),
        "assist_player": passer and passer.name,
        "assist_type": kind,
        "assist_height": played.height.id,
        "assist_technique": vocabulary.PASS_TECHNIQUES.get(technique, ("", "normal"))[1],
        "assist_body_part": played.body_part.id,
        "assist_end_x": played.end_location[0],
        "assist_end_y": played.end_location[1],
        "assist_duration": sb.decode_number(event.duration),
        "assist_seconds": seconds,
    }

"""One match's events, boiled down to its shots, own goals and appearances."""

from collections import Counter
from collections.abc import Mapping

from goalmouth.data.schema import SHOOT_OUT_PERIOD
from goalmouth.readers.clock import Row, match_clock
from goalmouth.readers.spells import Spell, minutes, on_the_pitch_at
from goalmouth.readers.wyscout import vocabulary as wy
from goalmouth.readers.wyscout.lead_up import lead_up
from goalmouth.readers.wyscout.line_ups import line_up
from goalmouth.readers.wyscout.structs import Event, Match


def boil_down(
    events: list[Event], listed: Match | None, positions: Mapping[int, str | None]
) -> tuple[list[Row], Row, list[Row]]:
    """The shots, match row and appearances, in Wyscout's units and with ids for names."""
    events.sort(key=lambda event: (wy.PERIODS[event.match_period], event.event_sec))
    last_events = {wy.PERIODS[event.match_period]: event.event_sec for event in events}
    periods = 4 if max(last_events) > 2 or (listed and listed.duration == "ExtraTime") else 2
    sides = sorted(listed.teams_data.values(), key=lambda side: side.side != "home") if listed else []
    teams = [side.team_id for side in sides] or list(dict.fromkeys(event.team_id for event in events))
    rival = dict(zip(teams, reversed(teams), strict=True)) if len(teams) == 2 else {}
    spells = [spell for side in sides for spell in line_up(side, periods)]
    keepers = [spell for spell in spells if positions.get(int(spell.player_id)) == "keeper"]
    in_goal: set[str | None] = {spell.player_id for spell in keepers}
    key: Row = {"match_id": str(events[0].match_id)}
    goals: Counter[int | None] = Counter()
    moves: dict[int, int] = {}
    shots: list[Row] = []
    own_goals = []
    for at, event in enumerate(events):
        if not event.tags and event.sub_event_id not in wy.SHOT_TYPES:
            continue
        tags = [tag.id for tag in event.tags]
        scored = wy.GOAL in tags and event.event_id != wy.SAVE
        if not (scored or wy.OWN_GOAL in tags or event.sub_event_id in wy.SHOT_TYPES):
            continue
        period, other = wy.PERIODS[event.match_period], rival.get(event.team_id)
        when = match_clock(period, event.event_sec)
        if wy.OWN_GOAL in tags:
            own_goals.append(when | {"team_id": _text(other), "player": _text(event.player_id)})
            goals[other] += 1
            continue
        context, same_move = lead_up(events, at)
        if not (same_move and event.team_id in moves):
            moves[event.team_id] = len(shots)
        keeper = _keeper(events, at, other, keepers)
        in_goal.add(keeper)
        shots.append(
            key
            | when
            | context
            | _strike(event, tags)
            | {"keeper_id": keeper, "move": moves[event.team_id]}
            | {"lead": goals[event.team_id] - goals[other], "position": positions.get(event.player_id)}
        )
        goals[event.team_id] += scored and period < SHOOT_OUT_PERIOD
    match = key | {"own_goals": own_goals} | dict(zip(("home_id", "away_id"), map(str, teams), strict=False))
    for end, side in zip(("home", "away"), sides, strict=False):
        # After extra time, `score` is still the score at 90 minutes.
        match[f"{end}_score"] = side.after_extra_time or side.score
    appearances = [
        key
        | {"team_id": spell.team_id, "player_id": spell.player_id, "minutes": length}
        | {"in_goal": spell.player_id in in_goal or (False if positions else None)}
        for spell, length in zip(spells, minutes(spells, last_events, periods), strict=True)
    ]
    return shots, match | (_fixture(listed) if listed else {}), appearances


def _text(key: int | None) -> str | None:
    return str(key) if key else None


def _strike(event: Event, tags: list[int]) -> Row:
    if not event.positions:
        raise ValueError(f"shot {event.id} has no position")
    x, y = event.positions[0].x, event.positions[0].y
    if event.sub_event_id == wy.PENALTY and x < 50:
        x, y = 100 - x, 100 - y
    restart = wy.RESTARTS.get(event.sub_event_id or 0)
    return {
        "shot_id": str(event.id),
        "team_id": str(event.team_id),
        "player_id": _text(event.player_id),
        "x": x,
        "y": y,
        "shot_type": wy.SHOT_TYPES.get(event.sub_event_id or 0)
        or (restart if restart in ("corner", "free_kick") else "open_play"),
        "is_goal": wy.GOAL in tags,
        "outcome": next((name for name, signs in wy.OUTCOMES.items() if not signs.isdisjoint(tags)), None),
    }


def _keeper(events: list[Event], at: int, team: int | None, keepers: list[Spell]) -> str | None:
    """Whoever tried to save the shot, or else the keeper whom the line-ups put on the pitch."""
    shot = events[at]
    for event in events[at + 1 : at + 2]:
        if event.event_id == wy.SAVE and event.team_id != shot.team_id and event.player_id:
            return str(event.player_id)
    return on_the_pitch_at((wy.PERIODS[shot.match_period], shot.event_sec), _text(team), keepers)


def _fixture(listed: Match) -> Row:
    name, international = wy.COMPETITIONS.get(listed.competition_id or 0, (None, None))
    return {
        "competition_id": _text(listed.competition_id),
        "competition": name,
        "season_id": _text(listed.season_id),
        "season": wy.SEASONS.get(listed.season_id or 0),
        "date": listed.dateutc and listed.dateutc[:10],
        "gender": name and "male",
        "international": international,
    }

"""Simulated StatsBomb files, written event by event."""

import json
import uuid

import pytest

HOME, AWAY = {"id": 1, "name": "Reds"}, {"id": 2, "name": "Blues"}
KINDS = {"shot": 16, "sub": 19, "own_goal": 20, "foul": 22, "pass": 30, "end": 34, "start": 35, "carry": 43}
KINDS["shift"] = 36
KINDS |= {"dispossessed": 3, "interception": 10, "receipt": 42}


def _player(key):
    return {"id": key, "name": f"Player {key}"}


class Match:
    """Players 101 to 111 start for the Reds and 201 to 211 for the Blues; 101 and 201 keep goal."""

    def __init__(self, key=1):
        self.key, self.events = key, []
        for first in (101, 201):
            line_up = [{"player": _player(first + each), "position": {"id": each + 1}} for each in range(11)]
            self.add("start", first, 0, tactics={"lineup": line_up})

    def add(self, kind, player, seconds, *, period=1, possession=1, **more):
        team, (minutes, second) = HOME if player < 200 else AWAY, divmod(seconds, 60)
        self.events.append(
            {
                "id": str(uuid.UUID(int=self.key * 10**6 + len(self.events))),
                "index": len(self.events) + 1,
                "period": period,
                "timestamp": f"00:{minutes:02}:{second:02}.000",
                "minute": [0, 45, 90, 105, 120][period - 1] + minutes,
                "second": second,
                "type": {"id": KINDS[kind]},
                "possession": possession,
                "possession_team": team,
                "team": team,
                "player": _player(player),
            }
            | more
        )
        return self

    def shot(self, player, seconds, *, at=(108, 40), outcome=100, period=1, **shot):
        details = {"outcome": {"id": outcome}, "type": {"id": 87}, "body_part": {"id": 40}} | shot
        return self.add("shot", player, seconds, period=period, location=list(at), shot=details)

    def substitute(self, off, on, seconds, period=1):
        return self.add("sub", off, seconds, period=period, substitution={"replacement": _player(on)})

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(self.events), encoding="utf-8")
        return path


@pytest.fixture(scope="session")
def new_match():
    return Match


@pytest.fixture
def clone(tmp_path):
    """Season 7/30 lists matches 1 to 4, each won 1-0 by the Reds. Match 4 has no events file."""
    root = tmp_path / "clone"
    competition = {"competition_id": 7, "competition_name": "Simulated Cup"}
    season = {"season_id": 30, "season_name": "2020/2021"}
    fixture = {
        "competition": competition,
        "season": season,
        "home_team": {"home_team_id": 1, "home_team_name": "Reds"},
        "away_team": {"away_team_id": 2, "away_team_name": "Blues"},
        "home_score": 1,
        "away_score": 0,
    }
    for key in (1, 2, 3):
        Match(key).shot(109, 60, outcome=97).shot(209, 120).save(root / f"events/{key}.json")
    (root / "matches/7").mkdir(parents=True)
    (root / "matches/7/30.json").write_text(json.dumps([fixture | {"match_id": key} for key in (1, 2, 3, 4)]))
    (root / "competitions.json").write_text(json.dumps([competition | season]))
    return root

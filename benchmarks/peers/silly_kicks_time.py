"""Print the seconds that silly-kicks takes from StatsBomb's files to valued actions, with a fitted model.

    python silly_kicks_time.py CLONE JOB.json

This runs in silly-kicks' own environment. It has no reader, so the files are read with plain ``json``.
"""

import json
import sys
import time
import warnings
from pathlib import Path

import pandas as pd
from silly_kicks.spadl.statsbomb import convert_to_actions
from silly_kicks.vaep import VAEP

COMMON = {"id", "index", "period", "timestamp", "minute", "second", "type", "team", "player", "location"}


def load(clone, match_id, home_id):
    rows = [
        {
            "game_id": match_id,
            "event_id": event["id"],
            "period_id": event["period"],
            "timestamp": event["timestamp"],
            "team_id": event["team"]["id"],
            "player_id": event.get("player", {}).get("id"),
            "type_name": event["type"]["name"],
            "location": event.get("location"),
            "extra": {name: part for name, part in event.items() if name not in COMMON},
        }
        for event in json.loads((clone / f"events/{match_id}.json").read_bytes())
    ]
    return pd.Series({"game_id": match_id, "home_team_id": home_id}), convert_to_actions(
        pd.DataFrame(rows), home_id
    )[0]


def main(clone, job):
    vaep, training = VAEP(), [load(clone, *match) for match in job["train"]]
    vaep.fit(
        pd.concat((vaep.compute_features(*match) for match in training), ignore_index=True),
        pd.concat((vaep.compute_labels(*match) for match in training), ignore_index=True),
        fit_params={"verbose": False},
    )
    start = time.perf_counter()
    valued = sum(len(vaep.rate(*load(clone, *match))) for match in job["rate"])
    print(valued, time.perf_counter() - start)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(Path(sys.argv[1]), json.loads(Path(sys.argv[2]).read_bytes()))

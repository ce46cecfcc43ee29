"""Train socceraction's VAEP and xT with their defaults, and write what they say of other matches' actions.

    python socceraction_values.py CLONE JOB.json OUTPUT.csv

This runs in socceraction's own environment. The job lists the matches to ``train`` on and to ``rate``, each
as its id and its home team's.
"""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from socceraction import spadl, xthreat
from socceraction.data.statsbomb import StatsBombLoader
from socceraction.vaep import VAEP


def main(clone, job, output):
    loader, vaep = StatsBombLoader(root=clone, getter="local"), VAEP()

    def load(match_id, home_id):
        game = pd.Series({"game_id": match_id, "home_team_id": home_id})
        actions = spadl.statsbomb.convert_to_actions(loader.events(match_id), home_id)
        return game, actions, vaep.compute_features(game, actions), spadl.play_left_to_right(actions, home_id)

    training = [load(*match) for match in job["train"]]
    np.random.seed(0)
    vaep.fit(
        pd.concat(features for _, _, features, _ in training),
        pd.concat(vaep.compute_labels(game, actions) for game, actions, _, _ in training),
        fit_params={"verbose": False},
    )
    grid = xthreat.ExpectedThreat().fit(pd.concat(attacking for *_, attacking in training))
    rated = []
    for match in job["rate"]:
        game, actions, features, attacking = load(*match)
        across, along = (
            (attacking.end_y / 68 * grid.w).astype(int),
            (attacking.end_x / 105 * grid.l).astype(int),
        )
        columns = {
            "match_id": game.game_id,
            "event_id": actions.original_event_id,
            "team_id": actions.team_id,
            "player_id": actions.player_id.astype("Int64"),
            "vaep_p_score": vaep._estimate_probabilities(features)["scores"],
            "vaep_value": vaep.rate(game, actions, features)["vaep_value"],
            "xt_p_score": grid.xT[grid.w - 1 - across.clip(0, grid.w - 1), along.clip(0, grid.l - 1)],
            "xt_value": np.nan_to_num(grid.rate(attacking)),
        }
        rated.append(pd.DataFrame(columns))
    pd.concat(rated).to_csv(output, index=False)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(sys.argv[1], json.loads(Path(sys.argv[2]).read_bytes()), sys.argv[3])

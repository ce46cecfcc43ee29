"""Measure possession value beside its peers.

    python benchmarks/value.py accuracy CLONE [--socceraction PYTHON] [--train 300]
    python benchmarks/value.py speed CLONE --silly-kicks PYTHON

CLONE holds StatsBomb's whole event files. The peers need older or newer libraries than Goalmouth, so each
gets a virtual environment of its own, named by its Python: one with ``socceraction xgboost statsbombpy
"multimethod<2"``, and one with ``silly-kicks xgboost``.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import goalmouth as gm
from goalmouth.analysis.value import with_values
from goalmouth.data.splits import match_numbers, match_places
from goalmouth.evaluation.metrics import paired_gaps
from goalmouth.models.possession.accuracy import goals_after_passes, pass_scores
from goalmouth.models.regression import expit, logit, ridge_logistic

PEERS = Path(__file__).parent / "peers"
SEASON = {"competition": 37, "season": 90}
HALVINGS, LEAST_MATCHES = 200, 5


def run_peer(python, script, clone, train, rate, *more):
    job = {
        name: matches.select(pl.col("match_id", "home_id").cast(int)).rows()
        for name, matches in (("train", train), ("rate", rate))
    }
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "job.json").write_text(json.dumps(job))
        return subprocess.check_output([python, PEERS / script, clone, path, *more], text=True)


def socceraction(python, clone, count, rated):
    """Its values of the ``rated`` matches, after training on a random ``count`` of the default's matches."""
    matches = gm.read(clone).matches.join(rated, "match_id", "anti")
    matches = matches.filter(pl.col("match_id").is_in(gm.load_value_model().manifest.trained_on["statsbomb"]))
    train = matches[np.argsort(match_places(matches))[:count]]
    print(f"socceraction trains on {train.height} matches.\n")
    with tempfile.TemporaryDirectory() as folder:
        run_peer(python, "socceraction_values.py", clone, train, rated, path := Path(folder) / "values.csv")
        ids = dict.fromkeys(("match_id", "event_id", "team_id", "player_id"), pl.String)
        return pl.read_csv(path, schema_overrides=ids)


def recalibrated(chances, scored):
    inputs = np.stack([np.ones(len(chances)), logit(chances) - logit(chances).mean()], 1)
    return expit(inputs @ ridge_logistic(inputs, scored, 1e-6, logit(scored.mean())) + logit(scored.mean()))


def pass_test(test, peers):
    """The peers do not look 15 s ahead, so they are recalibrated on the test itself, which flatters them."""
    columns = {name: with_values(test, name).actions["p_score"] for name in ("default", "open", "xt")}
    actions = with_values(test).actions
    passes = actions.select(
        "provider", "match_id", "event_id", goals_after_passes(actions), **columns
    ).drop_nulls("scored")
    chances = {}
    if peers is not None:
        theirs = peers.unique("event_id", keep="last", maintain_order=True).select(
            "event_id", "vaep_p_score", "xt_p_score"
        )
        lacking = passes.join(theirs, "event_id", "anti").height
        print(f"{lacking} of {passes.height:,} passes are not in SPADL.\n")
        passes = passes.join(theirs, "event_id", maintain_order="left")
        for name, column in (("socceraction's VAEP", "vaep_p_score"), ("socceraction's xT", "xt_p_score")):
            chances[name] = recalibrated(passes[column].to_numpy(), passes["scored"].to_numpy())
    chances, scored = (
        {name: passes[name].to_numpy() for name in columns} | chances,
        passes["scored"].to_numpy(),
    )
    gaps = paired_gaps(chances, chances["default"], scored, match_numbers(passes), 0, auc=False)
    print(f"{len(scored):,} passes, of which {scored.mean():.2%} led to a goal.\n")
    print("| Model | Explained | Against `default` (95%) | AUC | Predicted / scored |\n|---|--:|--:|--:|--:|")
    for name, each in chances.items():
        scores = pass_scores(each, scored)
        low, high = (
            -gaps[name][f"log_loss_{end}"] * (1 - scores.explained) / scores.log_loss
            for end in ("high", "low")
        )
        print(f"| {name} | {scores.explained:.4f} | {low:+.3f} to {high:+.3f} ", end="")
        print(f"| {scores.auc:.3f} | {scores.predicted_over_scored:.3f} |")


def across_halves(rows, key, first, second, least):
    """The mean correlation of a figure per match in a random half of the matches with another in the rest."""
    rng, matches, found = np.random.default_rng(0), rows["match_id"].unique().sort(), []
    for _ in range(HALVINGS):
        in_half = pl.col("match_id").is_in(rng.permutation(matches.to_list())[: len(matches) // 2].tolist())
        one, other = (
            rows.filter(part)
            .group_by(key)
            .agg(mean=pl.mean(name), count=pl.len())
            .filter(pl.col("count") >= least)
            for part, name in ((in_half, first), (~in_half, second))
        )
        found.append(one.join(other, key).select(pl.corr("mean", "mean_right")).item())
    return f"{np.mean(found):.2f} ± {np.std(found):.2f}"


def halves(season, peers):
    side, played = ["match_id", "team_id"], season.appearances.select("match_id", "player_id")
    default = with_values(season).actions
    figures = {"`value`": (default, "value"), "`change`": (default, "change")}
    figures |= {f"`value`, {name}": (with_values(season, name).actions, "value") for name in ("open", "xt")}
    if peers is not None:
        figures |= {"socceraction's VAEP": (peers, "vaep_value"), "socceraction's xT": (peers, "xt_value")}
    figures |= {"xG": (season.shots, "xg"), "Goals": (season.shots.cast({"is_goal": pl.Float64}), "is_goal")}
    margins = pl.concat(
        season.matches.select(
            "match_id", team_id=f"{own}_id", margin=pl.col(f"{own}_score") - pl.col(f"{other}_score")
        )
        for own, other in (("home", "away"), ("away", "home"))
    )
    print("\n| Figure | Player, with itself | Team, with goal difference | For less against |")
    print("|---|--:|--:|--:|")
    for name, (rows, column) in figures.items():
        players, teams = (
            each.join(rows.group_by(key).agg(own=pl.sum(column)), key, "left").fill_null(0)
            for each, key in ((played, played.columns), (margins, side))
        )
        teams = teams.with_columns(net=pl.col("own") * 2 - pl.sum("own").over("match_id"))
        cells = [across_halves(players, "player_id", "own", "own", LEAST_MATCHES)]
        cells += [across_halves(teams, "team_id", each, "margin", 1) for each in ("own", "net")]
        print(f"| {name} | {' | '.join(cells)} |")


def accuracy(clone, python, count):
    test = gm.score(gm.read(clone, competition=[43, 53], season=106, actions=True))
    season = gm.score(gm.read(clone, **SEASON, actions=True))
    peers = socceraction(python, clone, count, pl.concat([test.matches, season.matches])) if python else None
    pass_test(test, peers)
    halves(season, peers)


def speed(clone, python):
    os.environ["GOALMOUTH_PARSED_CACHE_MB"] = "0"
    times = []
    for _ in range(5):
        start = time.perf_counter()
        data = gm.read(clone, **SEASON, actions=True)
        count = gm.value(data, by="action").height
        times.append(time.perf_counter() - start)
    ours = float(np.median(times))
    valued, seconds = run_peer(python, "silly_kicks_time.py", clone, data.matches[:20], data.matches).split()[
        -2:
    ]
    print("| From files to valued actions | Actions | Seconds | Time, Goalmouth = 1 |\n|---|--:|--:|--:|")
    print(f"| Goalmouth | {count:,} | {ours:.2f} | 1.0 |")
    print(f"| silly-kicks | {int(valued):,} | {float(seconds):.2f} | {float(seconds) / ours:.1f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("job", choices=["accuracy", "speed"])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--socceraction", metavar="PYTHON")
    parser.add_argument("--silly-kicks", metavar="PYTHON")
    parser.add_argument("--train", type=int, default=300, help="how many matches socceraction trains on")
    given = parser.parse_args()
    if given.job == "accuracy":
        accuracy(given.clone, given.socceraction, given.train)
    elif given.silly_kicks:
        speed(given.clone, given.silly_kicks)
    else:
        parser.error("speed needs --silly-kicks")

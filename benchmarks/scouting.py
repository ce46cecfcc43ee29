"""How fast `players` and `chances` are, and how often `chances` marks a difference between identical teams.

python benchmarks/scouting.py speed CLONE_OF_STATSBOMB_OPEN_DATA
python benchmarks/scouting.py marks LEAGUES
"""

import logging
import sys
import time
from dataclasses import replace

import numpy as np
import polars as pl

import goalmouth as gm
from goalmouth.analysis.chances import league_chances
from goalmouth.report import patterns

SPLITS = ("situation", "assist", "flank", "game_state", "match_time", "venue")


def identical_teams(seed: int, teams: int = 12) -> gm.Dataset:
    """A simulated league whose matches are dealt to its fixtures at random, so that no team is better."""
    data = gm.score(gm.demo(seed, teams=teams), model="provider")
    ends = ["home_id", "home", "away_id", "away"]
    dealt = data.matches.select(ends)[np.random.default_rng(seed).permutation(data.matches.height)]
    matches = data.matches.with_columns(dealt, was_home="home_id")

    def renamed(role: str, at_home: pl.Expr) -> dict[str, pl.Expr]:
        return {
            role + end: pl.when(at_home).then(f"home{end}").otherwise(f"away{end}") for end in ("", "_id")
        }

    at_home = pl.col("team_id") == pl.col("was_home")
    shots = data.shots.join(matches.select("match_id", "was_home", *ends), on="match_id")
    shots = shots.with_columns(**renamed("team", at_home), **renamed("opponent", ~at_home))
    own_goals = matches.select("match_id", "was_home", *ends, "own_goals").explode("own_goals").drop_nulls()
    own_goals = own_goals.unnest("own_goals").with_columns(**renamed("team", at_home)).group_by("match_id")
    credited = own_goals.agg(own_goals=pl.struct("team_id", "player", "period", "minute", "second"))
    matches = matches.update(credited, on="match_id").drop("was_home")
    return replace(data, shots=shots.select(data.shots.columns), matches=matches)


def marks(leagues: int, first_seed: int = 0) -> None:
    marked, packs = [], []
    for seed in range(first_seed, first_seed + leagues):
        league = identical_teams(seed)
        marked.append([gm.chances(league, by)["mark"].count() > 0 for by in SPLITS])
        tables = {by: league_chances(league, by) for by in (patterns.OVERALL, *patterns.LABELS)}
        packs.append(any(each["mark"].count() for each in patterns.marked_together(tables).values()))
    for by, share in zip(
        (*SPLITS, "any of them", "any team's pack"),
        [*np.mean(marked, 0), np.any(marked, 1).mean(), np.mean(packs)],
        strict=True,
    ):
        print(f"{by}: {share:.1%} of {leagues} leagues have a mark")


def speed(clone: str) -> None:
    season = gm.score(gm.read(clone, competition=37, season=90, actions=True))
    for copies in (1, 10):
        frames = {
            name: pl.concat(
                frame.with_columns(
                    pl.selectors.by_name("match_id", "season", "season_id", require_all=False).as_expr()
                    + f" {n}"
                )
                for n in range(copies)
            ).rechunk()
            for name, frame in season.frames.items()
        }
        data = gm.Dataset.of(frames)
        for function in (gm.players, gm.chances):
            times = []
            for _ in range(5):
                wall, cpu = time.perf_counter(), time.process_time()
                function(data)
                times.append((time.perf_counter() - wall, time.process_time() - cpu))
            wall, cpu = np.median(times, axis=0)
            print(f"{function.__name__}, {data.matches.height:,} matches: {wall:.3f} s ({cpu:.3f} s of CPU)")


if __name__ == "__main__":
    logging.disable()
    if sys.argv[1] == "speed":
        speed(sys.argv[2])
    else:
        marks(*map(int, sys.argv[2:]))

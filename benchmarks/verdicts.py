"""Time the verdicts, and print a Markdown table.

python benchmarks/verdicts.py FOLDER_OF_UNDERSTAT_SEASONS
"""

import argparse
import timeit
from collections.abc import Callable

import numpy as np
import polars as pl
from scipy.stats import poisson_binom

import goalmouth as gm
from goalmouth.analysis.distribution import Distributions


def seconds(job: Callable[[], object], repeats: int = 3) -> float:
    return min(timeit.repeat(job, number=1, repeat=repeats))


def tails(players: pl.DataFrame) -> np.ndarray:
    goals = players["goals"].to_numpy()
    expected = Distributions.of(players["xg"].explode().to_numpy(), players["shots"].to_numpy())
    return np.c_[expected.at_least(goals), expected.at_most(goals)]


def scipy_tails(players: pl.DataFrame) -> np.ndarray:
    rows = players.select("goals", "xg").iter_rows()
    return np.array([(poisson_binom.sf(goals - 1, xg), poisson_binom.cdf(goals, xg)) for goals, xg in rows])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source")
    read = gm.read(parser.parse_args().source)
    data = gm.score(read)
    players = data.shots.group_by("player_id").agg(
        "xg", goals=pl.sum("is_goal").cast(pl.Int64), shots=pl.len().cast(pl.Int64)
    )
    start = timeit.default_timer()
    theirs = scipy_tails(players)
    loop = timeit.default_timer() - start
    np.testing.assert_allclose(tails(players), theirs, atol=1e-9)

    exact = seconds(lambda: tails(players))
    scoring = seconds(lambda: gm.score(read))
    finishing = seconds(lambda: gm.finishing(data))
    season = gm.score(gm.demo(teams=20), model="provider")
    small, large = (np.resize(data.shots["xg"].to_numpy(), count) for count in (100_000, 1_000_000))
    short, long = seconds(lambda: gm.goal_distribution(small)), seconds(lambda: gm.goal_distribution(large))
    rows = [
        (f"Both tails of {players.height:,} players, looping over `scipy.stats.poisson_binom`", loop, ""),
        ("The same tails in Goalmouth", exact, f"{loop / exact:.0f} times as fast"),
        (f"`score`, {len(data):,} shots, model {data.model}", scoring, ""),
        ("`finishing` of those shots", finishing, f"{finishing / scoring:.2f} times as long as `score`"),
        (f"`matches`, {data.matches.height:,} matches", seconds(lambda: gm.matches(data)), ""),
        ("`replay`, 10,000 times, of 380 simulated matches", seconds(lambda: gm.replay(season)), ""),
        ("`goal_distribution`, 100,000 shots", short, ""),
        ("`goal_distribution`, 1,000,000 shots", long, f"{long / short:.1f} times as long"),
    ]
    print("| Job | Seconds | Comparison |\n|---|---|---|")
    for job, taken, comparison in rows:
        print(f"| {job} | {taken:.3f} | {comparison} |")


if __name__ == "__main__":
    main()

"""How well three estimates of finishing predict a player's next season.

    python benchmarks/shrinkage.py FOLDER_OF_UNDERSTAT_SEASONS [--model provider]

The target is goals over expected per shot. Each season is predicted from earlier ones, prior included.
"""

import argparse

import numpy as np
import polars as pl

import goalmouth as gm

RESAMPLES = 2000
ESTIMATES = {
    "raw": "Raw goals over expected per shot",
    "none": "No skill (zero)",
    "shrunken": "Shrunken estimate",
}


def predictions(data: gm.Dataset, seasons_back: int) -> pl.DataFrame:
    """A row for each player and season that has earlier shots to go on."""
    seasons = data.shots["season"].unique().sort().to_list()
    rows = []
    for index, season in enumerate(seasons[1:], 1):
        before = gm.finishing(data.filter(season=seasons[max(index - seasons_back, 0) : index]))
        after = gm.finishing(data.filter(season=season))
        guesses = before.select(
            "id",
            raw=pl.col("goe") / pl.col("shots"),
            none=0.0,
            shrunken=(pl.col("finishing") - 1) * pl.col("xg_per_shot"),
        )
        rows.append(
            after.select("id", "shots", actual=pl.col("goe") / pl.col("shots")).join(guesses, on="id")
        )
    return pl.concat(rows)


def report(rows: pl.DataFrame) -> None:
    """Mean squared errors weighted by shots, with intervals from resampling whole players."""
    squared = (pl.col(list(ESTIMATES)) - pl.col("actual")) ** 2 * pl.col("shots") * 10_000
    players = rows.group_by("id").agg(squared.sum(), pl.sum("shots")).sort("id").drop("id").to_numpy()
    rng = np.random.default_rng(0)
    sums = np.array(
        [players[rng.integers(len(players), size=len(players))].sum(axis=0) for _ in range(RESAMPLES)]
    )
    resampled = sums[:, :-1] / sums[:, -1:]
    errors = players[:, :-1].sum(axis=0) / players[:, -1].sum()
    print(f"{rows.height:,} player-seasons of {len(players):,} players, {rows['shots'].sum():,} shots.\n")
    print("| Prediction | Mean squared error x 10,000 | Shrunken less this (95% interval) |\n|---|---|---|")
    for column, label in enumerate(ESTIMATES.values()):
        low, high = np.quantile(resampled[:, -1] - resampled[:, column], [0.025, 0.975])
        gap = f"{errors[-1] - errors[column]:+.2f} ({low:+.2f} to {high:+.2f})" if high > low else ""
        print(f"| {label} | {errors[column]:.2f} | {gap} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source")
    parser.add_argument("--model", default="provider")
    arguments = parser.parse_args()
    data = gm.score(gm.read(arguments.source), model=arguments.model)
    for title, seasons_back in (
        ("all earlier seasons", data.shots["season"].n_unique()),
        ("the season before", 1),
    ):
        print(f"\nFrom {title}, with xG by {data.model}: ", end="")
        report(predictions(data, seasons_back))


if __name__ == "__main__":
    main()

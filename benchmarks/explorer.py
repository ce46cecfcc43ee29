"""Time the explorer through its server on loopback, and print a Markdown table.

python benchmarks/explorer.py [SOURCE]

With no source it loads about 200,000 simulated shots.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any

import httpx
import numpy as np
import polars as pl

import goalmouth as gm
from goalmouth.app.server import serving

SHOTS, STEPS = 20, 15


def milliseconds(request: Callable[..., httpx.Response], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    request(*arguments, **options).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def drag(client: httpx.Client, row: int) -> list[float]:
    """Pull the shooter back from goal in steps of 20 cm."""
    scene = client.get(f"/api/shots/{row}").json()["scene"]
    moved = (scene | {"x": scene["x"] - 0.2 * step} for step in range(1, STEPS + 1))
    return [milliseconds(client.post, f"/api/shots/{row}", json=each) for each in moved]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", nargs="?")
    parser.add_argument("--model", default="default")
    given = parser.parse_args()
    data = gm.read(given.source) if given.source else gm.demo(teams=26, rounds=25)
    movable = data.shots.select(pl.col("shot_type").ne_missing("penalty").arg_true()).to_series()
    rows = np.random.default_rng(0).choice(movable, SHOTS)
    with (
        serving(data, model=given.model) as address,
        httpx.Client(base_url=address, trust_env=False) as client,
    ):
        times = {
            "Rescore a drag": [taken for row in rows for taken in drag(client, row)],
            "Search the matches": [milliseconds(client.get, "/api/matches?search=a") for _ in rows],
            "Open a match": [milliseconds(client.get, "/api/matches/0") for _ in rows],
        }
    print(f"| Request, with {len(data):,} shots loaded | Median, ms |\n|---|---|")
    for job, taken in times.items():
        print(f"| {job} | {statistics.median(taken):.1f} |")


if __name__ == "__main__":
    main()

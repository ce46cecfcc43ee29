"""Time the explorer and the tagger through their servers on loopback, and print a Markdown table.

python benchmarks/explorer.py [SOURCE]

With no source the explorer loads about 200,000 simulated shots. The tagger's file has 5,000.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import httpx

import goalmouth as gm
from goalmouth.app.changes import Change
from goalmouth.app.lists import shot_ids
from goalmouth.app.logbook import Logbook
from goalmouth.app.server import serving, tagging

SHOTS, STEPS, TAGGED, SAVES = 20, 15, 5_000, 100

Times = dict[str, list[tuple[float, float]]]


def milliseconds(
    request: Callable[..., httpx.Response], *arguments: Any, **options: Any
) -> tuple[float, float]:
    """The wall time, and the CPU time of client and server together."""
    wall, cpu = time.perf_counter(), time.process_time()
    request(*arguments, **options).raise_for_status()
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


def drag(client: httpx.Client, shot: str) -> Iterator[tuple[float, float]]:
    """Pull the shooter back from goal in steps of 20 cm."""
    scene = client.get("/api/shot", params={"id": shot}).json()["scene"]
    for step in range(1, STEPS + 1):
        yield milliseconds(
            client.post, "/api/shot", params={"id": shot}, json=scene | {"x": scene["x"] - 0.2 * step}
        )


def explorer(data: gm.Dataset, model: str) -> Times:
    shots = shot_ids(data.shots).filter(data.shots["shot_type"].ne_missing("penalty")).sample(SHOTS, seed=0)
    with serving(data, model=model) as address, httpx.Client(base_url=address, trust_env=False) as client:
        return {
            f"Explorer, {len(data):,} shots: rescore a drag": [
                each for shot in shots for each in drag(client, shot)
            ],
            "Explorer: search the matches": [milliseconds(client.get, "/api/groups?search=a") for _ in shots],
            "Explorer: open a match": [milliseconds(client.get, "/api/group") for _ in shots],
        }


def tagged_shot(number: int) -> dict[str, Any]:
    """Each has a keeper and two defenders, and a match has 25."""
    return {
        "entry": "shot",
        "match_id": f"m-{number // 25 % (TAGGED // 25)}",
        "team": "Team A",
        "player": f"Player A{number % 11}",
        "period": 1,
        "minute": number % 45,
        "second": 5,
        "video": "match.mp4",
        "video_ms": 1000 * number,
        "body_part": "right_foot",
        "outcome": "saved",
        "out_cm": 1000 + number % 900,
        "left_cm": 200,
        "keeper_out_cm": 150,
        "keeper_left_cm": 20,
        "defenders": [[600, 100], [800, -50]],
    }


def tagger(model: str) -> Times:
    match = {"entry": "match", "home": "Team A", "away": "Team B", "date": "2030-08-03", "pitch": "100x64"}
    changes = [Change(f"m-{at}", after=match | {"match_id": f"m-{at}"}) for at in range(TAGGED // 25)]
    changes += [Change(f"s-{at}", after=tagged_shot(at)) for at in range(TAGGED)]
    saves = [
        {"changes": [{"id": f"s-{at}", "after": tagged_shot(at)}]} for at in range(TAGGED, TAGGED + SAVES)
    ]
    with tempfile.TemporaryDirectory() as folder:
        Logbook(path := Path(folder, "season.csv")).save(changes)
        with (
            tagging(path, model=model, port=0) as address,
            httpx.Client(base_url=f"{address}api/", trust_env=False) as client,
        ):
            client.headers["X-Goalmouth-File"] = client.get("file").json()["key"]
            return {
                f"Tagger, {TAGGED:,} shots: open the page": [
                    milliseconds(client.get, "entries") for _ in range(3)
                ],
                "Tagger: save a shot": [milliseconds(client.post, "changes", json=each) for each in saves],
                "Tagger: rescore a drag": [
                    milliseconds(client.post, "xg", json=tagged_shot(at)) for at in range(SHOTS * STEPS)
                ],
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", nargs="?")
    parser.add_argument("--model", default="default")
    given = parser.parse_args()
    data = gm.read(given.source) if given.source else gm.demo(teams=26, rounds=25)
    print("| Request | Median, ms | Median CPU time, ms |\n|---|---|---|")
    for job, taken in (explorer(data, given.model) | tagger(given.model)).items():
        print(f"| {job} |", *(f"{statistics.median(each):.1f} |" for each in zip(*taken, strict=True)))


if __name__ == "__main__":
    main()

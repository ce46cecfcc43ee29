"""Time every command, and its library call, on one match, a season (37/90) and ten times that.

python benchmarks/commands.py CLONE [COMMAND ...]

Commands are timed whole, in a fresh process with no parsed cache. Library calls are timed on shots that are
already read and scored, after one call to warm them up. Needs a Unix, for the peak memory.
"""

import argparse
import logging
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl
from reading import LIMIT, copy_season, events_files

import goalmouth as gm

TEAM = "Arsenal"


def draw(data, _):
    gm.plot.save(gm.plot.shot_map(data), "chart.png")


# For each command: its arguments, its library call on (scored data, source), and whether one match will do.
JOBS = {
    "score": (["score", "-o", "out.parquet"], lambda _, source: gm.score(source), True),
    "finishing": (["finishing"], lambda data, _: gm.finishing(data), True),
    "shots": (["shots"], lambda data, _: gm.ranked_shots(data), True),
    "matches": (["matches"], lambda data, _: gm.matches(data), True),
    "table": (["table"], lambda data, _: gm.table(data), True),
    "form": (["form"], lambda data, _: gm.form(data), True),
    "replay": (["replay"], lambda data, _: gm.replay(data), False),
    "explain": (["explain"], lambda data, _: gm.explain(data), True),
    "features": (["features", "-o", "out.parquet"], lambda data, _: gm.features(data), True),
    "train": (
        ["train", "--kind", "logistic", "-o", "out.gmx"],
        lambda data, _: gm.train(data, "logistic"),
        False,
    ),
    "adapt": (["adapt", "-o", "out.gmx"], lambda data, _: gm.recalibrate(data), False),
    "compare": (["compare", "--kind", "logistic"], lambda data, _: gm.compare(data, ["logistic"]), False),
    "importance": (
        ["importance", "--kind", "logistic"],
        lambda data, _: gm.importance(data, kind="logistic"),
        False,
    ),
    "rules": (["rules"], lambda data, _: gm.rules(data), False),
    "players": (["players"], lambda data, _: gm.players(data), True),
    "chances": (["chances"], lambda data, _: gm.chances(data), True),
    "value": (["value"], lambda data, _: gm.value(data), True),
    "train-value": (
        ["train-value", "--kind", "xt", "-o", "out.gmx"],
        lambda data, _: gm.train_value(data, "xt"),
        False,
    ),
    "compare-value": (["compare-value"], lambda data, _: gm.compare_value(data), True),
    "plot": (["plot", "shot-map", "-o", "chart.png"], draw, True),
    "report": (["report"], lambda data, _: gm.write_report(data, "report.html"), True),
    "report --team": (
        ["report", "--team", TEAM],
        lambda data, _: gm.write_report(data.filter(team=TEAM, side="both"), "report.html"),
        False,
    ),
}


def process(*arguments, repeats=1):
    """The best seconds and the peak megabytes of a Python process."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        with tempfile.TemporaryFile() as errors:
            child = subprocess.Popen(
                [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=errors
            )
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = status
            errors.seek(0)
            assert status == 0, errors.read().decode()
        runs.append(
            (time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
        )
    return min(runs)


def command(*arguments, repeats=1):
    seconds, megabytes = process("-m", "goalmouth", *arguments, repeats=repeats)
    return f"{seconds:.2f} s, {megabytes:,.0f} MB"


def call(function, *arguments, repeats=2):
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        function(*arguments)
        runs.append(time.perf_counter() - start)
    return min(runs)


def write_plain_table(rows):
    unit = pl.int_range(rows).hash
    table = pl.select(
        player=pl.format("Player {}", unit(1) % 5000),
        x=(104 - unit(2) % 30_000 / 1000).round(3),
        y=(14 + unit(3) % 40_000 / 1000).round(3),
        body_part=pl.lit(pl.Series(["Right Foot", "Left Foot", "Head"])).gather(unit(4) % 3),
        outcome=pl.when(unit(5) % 10 == 0).then(pl.lit("Goal")).otherwise(pl.lit("Saved")),
    )
    table.write_csv("plain.csv")


def single_jobs(clone, match):
    print("| Job | Whole process |\n|---|--:|")
    print(f"| `import goalmouth` | {process('-c', 'import goalmouth', repeats=5)[0]:.2f} s |")
    for name, arguments in {
        "`--help`": ["--help"],
        "`inspect`, one match": ["inspect", match],
        "`score`, one match": ["score", match],
        "`probe`": ["probe", "--at", "94,34"],
        "`competitions`, a clone": ["competitions", clone],
        "`plot match-card`, one match": ["plot", "match-card", match, "-o", "chart.png"],
        "`report --player`, 37/90": ["report", "season", "--player", "Chloe Kelly", "-o", "report.html"],
        "`words`": ["words"],
        "`demo`": ["demo"],
        "`report`, Women's Euro 2022": ["report", clone, "--competition", 53],
        "`score`, the whole clone": ["score", clone, "-o", "out.parquet"],
    }.items():
        print(f"| {name} | {command(*arguments, repeats=3)} |", flush=True)
    for rows in (500_000, 5_000_000):
        process(__file__, clone, "--plain-table", rows)
        cost = command("score", "plain.csv", "--pitch", "metres", "-o", "out.csv")
        print(f"| `score`, a plain CSV of {rows:,} rows | {cost} |")
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="a clone of StatsBomb's open data that holds 37/90")
    parser.add_argument(
        "commands", nargs="*", help=f"any of {', '.join(JOBS)}, or 'single' for the first table"
    )
    parser.add_argument("--plain-table", type=int, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.plain_table:
        return write_plain_table(given.plain_table)
    clone, wanted = given.clone.resolve(), given.commands or ["single", *JOBS]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {LIMIT: "0", "GOALMOUTH_CACHE": scratch}
        os.chdir(scratch)
        season = copy_season(clone, Path("season"), 1)
        match = events_files(season)[0]
        if "single" in wanted:
            single_jobs(clone, match)
        names = [name for name in JOBS if name in wanted]
        if not names:
            return None
        sources = [match, season, copy_season(clone, Path("large"), 10)]
        # A child inherits its parent's peak memory, so every command runs before this process reads anything.
        cells = {
            name: [
                command(*JOBS[name][0], source) if JOBS[name][2] or source != match else ""
                for source in sources
            ]
            for name in names
        }
        logging.disable()
        scored = [gm.score(source, actions=True) for source in sources]
        print(
            "| Command | 1 match | 131 | 1,310 | Library: 1 match | 131 | 1,310 |"
            "\n|---|--:|--:|--:|--:|--:|--:|"
        )
        for name in names:
            for cell, data, source in zip(list(cells[name]), scored, sources, strict=True):
                cells[name].append(cell and f"{call(JOBS[name][1], data, source):.3f} s")
            print(f"| `{name}` |", " | ".join(cells[name]), "|", flush=True)
    return None


if __name__ == "__main__":
    main()

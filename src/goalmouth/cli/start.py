"""The commands for getting started: demo and competitions."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from goalmouth.cli.help import DOWNLOADS
from goalmouth.cli.options import Output, output_option
from goalmouth.cli.printing import notify, show, show_aligned

SUGGESTIONS = (
    'report {} --team "Team A" -o pack.html',
    'report {} --player "Player A9" -o scouting.html',
    "value {} --top 10",
    "plot momentum {} --match 1",
    'plot top-actions {} --player "Player A9"',
)


def competitions(
    clone: Annotated[Path | None, Argument(metavar="CLONE", help="List a local clone instead.")] = None,
    output: Output = None,
    refresh: Annotated[
        bool, Option("--refresh", rich_help_panel=DOWNLOADS, help="Download the list again.")
    ] = False,
    commit: Annotated[
        str | None,
        Option(metavar="SHA", rich_help_panel=DOWNLOADS, help="List the open data as it was at a commit."),
    ] = None,
    base_url: Annotated[
        str | None, Option(metavar="URL", rich_help_panel=DOWNLOADS, help="Download the list from a mirror.")
    ] = None,
) -> None:
    """List the seasons in StatsBomb's open data."""
    from goalmouth.readers.statsbomb import download

    seasons = download.competitions(clone, refresh=refresh, commit=commit, base_url=base_url)
    if output is None and sys.stdout.isatty():
        # The list is for choosing from, so a terminal gets all of it.
        show_aligned(seasons.drop("competition_id", "season_id", "country", "international"), seasons.height)
    else:
        show(seasons, output)


def demo(
    output: Annotated[Path, output_option("The folder to write to.", "FOLDER")] = Path("goalmouth-demo"),
) -> None:
    """Try Goalmouth on a simulated league, offline.

    It scores the shots, ranks the finishers and writes a report.
    """
    from subprocess import list2cmdline

    import goalmouth as gm
    from goalmouth.files import check_replaceable
    from goalmouth.report.recognise import is_report

    for name in ("shots.csv", "finishing.csv"):
        check_replaceable(output / name, _is_simulated_table)
    check_replaceable(output / "report.html", lambda page: is_report(page) and b"are simulated" in page)
    check_replaceable(output / "league.parquet", _is_simulated_league)
    league = gm.score(gm.demo(actions=True))
    notify(*league.notices)
    verdicts = gm.finishing(league)
    print("\nSimulated league: who scored more than their chances deserved?\n")
    show_aligned(
        verdicts.select(
            "name", "team", "shots", "goals", "xg", "goe", "p_at_least", "q_value", "finishing"
        ).head(10)
    )
    print(
        "\ngoe: goals less xG. p_at_least: the chance that an average player scores as many.\n"
        "q_value: under 0.05 is beyond luck, even among so many players.\n"
        "finishing: the goals to expect in the long run, for each one by an average player.\n",
        flush=True,
    )
    gm.write(league, output / "shots.csv")
    gm.write(league, output / "league.parquet")
    gm.write(verdicts, output / "finishing.csv")
    gm.write_report(league, output / "report.html")
    print(f"Wrote shots.csv, league.parquet, finishing.csv and report.html to {output}.")
    print(f"Every pass, carry and tackle is in {output / 'league.parquet'}, which any command can read.")
    print(f"Open the report in a browser: {(output / 'report.html').expanduser().resolve().as_uri()}")
    path = list2cmdline([output / "league.parquet"])
    print("\nMore to try on it:")
    for command in SUGGESTIONS:
        print(f"  goalmouth {command.format(path)}")
    print("\nNext, real matches (Women's Euro 2022): goalmouth finishing statsbomb:53/106")


def _is_simulated_league(content: bytes) -> bool:
    import polars as pl

    try:
        return pl.read_parquet(content, columns=["provider"])["provider"].unique().to_list() == ["simulated"]
    except pl.exceptions.PolarsError:
        return False


def _is_simulated_table(content: bytes) -> bool:
    header, *rows = content.splitlines() or [b""]
    return b",provider," in header + b"," and bool(rows) and all(b",simulated" in row for row in rows)

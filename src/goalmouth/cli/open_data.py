"""The command that lists StatsBomb's open data."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from goalmouth.cli.options import Output
from goalmouth.cli.printing import show, show_aligned

commands = typer.Typer()


@commands.command()
def competitions(
    clone: Annotated[Path | None, typer.Argument(help="List a local clone instead.")] = None,
    output: Output = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Download the list again.")] = False,
    commit: Annotated[str | None, typer.Option(help="List the open data as it was at a commit.")] = None,
    base_url: Annotated[str | None, typer.Option(help="Download the list from a mirror.")] = None,
) -> None:
    """List the seasons in StatsBomb's open data."""
    from goalmouth.readers.statsbomb import download

    seasons = download.competitions(clone, refresh=refresh, commit=commit, base_url=base_url)
    if output is None and sys.stdout.isatty():
        # The list is for choosing from, so a terminal gets all of it.
        show_aligned(seasons.drop("competition_id", "season_id", "country", "international"), seasons.height)
    else:
        show(seasons, output)

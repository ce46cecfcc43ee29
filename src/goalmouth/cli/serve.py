"""The command that starts the explorer."""

import sys
import time
from contextlib import suppress
from typing import Annotated

import typer

from goalmouth.cli.options import ModelName, Source, with_source
from goalmouth.cli.printing import notify

commands = typer.Typer()


@commands.command()
@with_source
def serve(
    source: Source,
    model: ModelName = "default",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes any free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page, when run from a terminal.")] = True,
) -> None:
    """Explore shots in a browser, and move the players.

    With no SOURCE, it opens simulated matches.
    """
    import webbrowser

    from goalmouth.app.server import serving
    from goalmouth.data.simulation import demo

    data = source.read() if source.sources else source.narrow(demo())
    with suppress(KeyboardInterrupt), serving(data, model=model, port=port) as address:
        print(address, flush=True)
        notify("The explorer is at that address, for this machine only. Press Ctrl+C to stop.")
        if browser and sys.stdout.isatty():
            webbrowser.open(address)
        while True:
            time.sleep(3600)

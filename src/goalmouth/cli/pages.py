"""The commands that open a page in the browser."""

import sys
import time
from contextlib import suppress
from typing import Annotated

from typer import Option

from goalmouth.cli.options import ChosenModel, SourceOptions, expand_options
from goalmouth.cli.printing import notify


@expand_options
def serve(
    source: SourceOptions,
    model: ChosenModel = "auto",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="The port; 0 takes any free one.")] = 0,
    browser: Annotated[bool, Option(help="Open the page, when run from a terminal.")] = True,
) -> None:
    """Explore shots in a browser, and move the players.

    With no SOURCE, it opens simulated matches.
    """
    import webbrowser

    from goalmouth.app.server import serving
    from goalmouth.data.simulation import demo

    data = source.read() if source.sources else source.apply_filters(demo())
    with suppress(KeyboardInterrupt), serving(data, model=model, port=port) as address:
        print(address, flush=True)
        notify("The explorer is at that address, for this machine only. Press Ctrl+C to stop.")
        if browser and sys.stdout.isatty():
            webbrowser.open(address)
        while True:
            time.sleep(3600)

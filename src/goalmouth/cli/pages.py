"""The commands that open a page in the browser."""

import sys
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from goalmouth.cli.options import ChosenModel, SourceOptions, expand_options
from goalmouth.cli.printing import notify

Browser = Annotated[bool, Option(help="Open the page, when run from a terminal.")]


@expand_options
def serve(
    source: SourceOptions,
    model: ChosenModel = "auto",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="The port; 0 takes any free one.")] = 0,
    browser: Browser = True,
) -> None:
    """Explore shots in a browser, and move the players.

    With no SOURCE, it opens simulated matches.
    """
    from goalmouth.app.server import serving
    from goalmouth.data.simulation import demo

    data = source.read() if source.sources else source.apply_filters(demo())
    _until_interrupted(serving(data, model=model, port=port), "explorer", browser=browser)


def tag(
    file: Annotated[Path, Argument(metavar="FILE", help="The .csv file to keep the shots in, new or not.")],
    model: Annotated[
        str, Option("--model", metavar="MODEL", help="A shipped model (default, open) or a model file.")
    ] = "default",
    port: Annotated[
        int | None,
        Option(min=0, max=65535, metavar="N", help="The port. Left out, a file always gets the same one."),
    ] = None,
    browser: Browser = True,
) -> None:
    """Log your own matches' shots, from video or by eye.

    Every other command reads the file.
    """
    from goalmouth.app.server import tagging

    _until_interrupted(tagging(file, model=model, port=port), "tagger", browser=browser)


def _until_interrupted(server: AbstractContextManager[str], name: str, *, browser: bool) -> None:
    import webbrowser

    with suppress(KeyboardInterrupt), server as address:
        print(address, flush=True)
        notify(f"The {name} is at that address, for this machine only. Press Ctrl+C to stop.")
        if browser and sys.stdout.isatty():
            webbrowser.open(address)
        while True:
            time.sleep(3600)

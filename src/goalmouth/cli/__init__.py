"""The ``goalmouth`` command: parse, call the library, print.

Command modules import the library inside their functions, which keeps ``--help`` quick.
"""

import sys
from typing import Annotated

import typer

import goalmouth
from goalmouth.cli import modelling, open_data, score, serve, show, verdicts
from goalmouth.errors import GoalmouthError

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)

for group in (show, serve, score, verdicts, modelling, open_data):
    app.add_typer(group.commands)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"goalmouth {goalmouth.__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Expected goals (xG) for football. Start with: goalmouth demo"""


def main() -> None:
    try:
        app(prog_name="goalmouth")
    except GoalmouthError as error:
        sys.exit(f"Error: {error}")

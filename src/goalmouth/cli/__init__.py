"""The ``goalmouth`` command: parse, call the library, print.

Command modules import the library inside their functions, which keeps ``--help`` quick.
"""

import atexit
import gc
import sys
from collections.abc import Callable
from typing import Annotated

import typer

import goalmouth
from goalmouth.cli import charts, modelling, pages, score, scouting, start, theme, value, verdicts
from goalmouth.cli.help import Command, Group
from goalmouth.cli.printing import checked_output
from goalmouth.errors import GoalmouthError

_COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "Getting started": (start.demo, start.competitions, score.score, score.inspect),
    "Players, matches and seasons": (
        verdicts.finishing,
        verdicts.shots,
        verdicts.matches,
        verdicts.table,
        verdicts.form,
        verdicts.replay,
    ),
    "Scouting": (scouting.players, scouting.chances),
    "Possession value": (value.value, value.train_value, value.compare_value),
    "Charts and pages": (charts.plot, theme.words, charts.report, pages.serve, pages.tag),
    "Training models": (modelling.train, modelling.adapt, modelling.compare, modelling.features),
    "Interpreting models": (modelling.explain, modelling.importance, modelling.rules, modelling.probe),
}

app = typer.Typer(
    cls=Group,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for heading, commands in _COMMANDS.items():
    for command in commands:
        app.command(command.__name__.replace("_", "-"), cls=Command, rich_help_panel=heading)(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"goalmouth {goalmouth.__version__}")
        raise typer.Exit


@app.callback()
def _main_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Expected goals (xG) for football. Start with: goalmouth demo"""


def main() -> None:
    # Imports make many objects and little garbage, so collecting during them, or at exit, is wasted time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Typer builds every option of every command that it knows, which takes longer than scoring a match.
    named = [each for each in app.registered_commands if each.name in sys.argv[1:2]]
    app.registered_commands = named or app.registered_commands
    try:
        with checked_output():
            # The readers expand globs, and pass over the other files that one matches.
            app(prog_name="goalmouth", windows_expand_args=False)
    except GoalmouthError as error:
        sys.exit(f"Error: {error}")

"""Commands that make something to look at."""

import typer

commands = typer.Typer()

"""Commands that judge players, matches and seasons."""

import typer

commands = typer.Typer()

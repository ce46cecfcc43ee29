"""The command that gives every shot an xG."""

import typer

commands = typer.Typer()

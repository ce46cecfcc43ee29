"""The command that lists StatsBomb's open data."""

import typer

commands = typer.Typer()

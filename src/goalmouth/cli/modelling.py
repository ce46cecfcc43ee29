"""Commands that train, compare and question models."""

import typer

commands = typer.Typer()

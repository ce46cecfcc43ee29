"""Results to standard output or a file, and notices to standard error."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

TERMINAL_ROWS = 40


def notify(*notices: str) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)


def show(
    table: "pl.DataFrame", output: Path | None = None, *, brief: Sequence[str] | None = None, digits: int = 3
) -> None:
    """Write the table to a file, or print it: aligned on a terminal, and as CSV in full into a pipe.

    ``brief`` names the columns that a terminal has room for.
    """
    from goalmouth.data.export import write_csv, write_table

    if output is not None:
        write_table(table, output)
        notify(f"Wrote {table.height:,} rows to {output}.")
    elif sys.stdout.isatty():
        show_aligned(
            table.select(name for name in brief or table.columns if name in table.columns), digits=digits
        )
    else:
        sys.stdout.flush()
        write_csv(table, sys.stdout.buffer)


def show_aligned(table: "pl.DataFrame", rows: int = TERMINAL_ROWS, digits: int = 3) -> None:
    """Print the first and last rows for a person to read."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, dtype in table.schema.items():
        numeric = dtype.is_numeric()
        grid.add_column(Text(name), justify="right" if numeric else "left", no_wrap=numeric, overflow="fold")
    hidden = table.height - rows
    shown = table.rows() if hidden <= 0 else [*table.head(rows - 5).rows(), ("...",), *table.tail(5).rows()]
    for row in shown:
        grid.add_row(*(Text(_cell(value, digits)) for value in row))
    Console().print(grid)
    if hidden > 0:
        notify(f"{hidden:,} more rows; -o FILE writes them all.")


def _cell(value: object, digits: int) -> str:
    if isinstance(value, float):
        return (
            f"{value:.1e}"
            if 0 < abs(value) < 0.5 / 10**digits
            else f"{value:.{digits if abs(value) < 10 else 1}f}"
        )
    # Control characters in a name would be commands to the terminal.
    return "" if value is None else "".join(c if c.isprintable() else " " for c in str(value))

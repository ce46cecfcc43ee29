"""The commands that give every shot an xG, and show how a source was read."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from goalmouth.cli.help import OUTPUT
from goalmouth.cli.options import ModelName, Output, SourceOptions, expand_options
from goalmouth.cli.printing import notify, show, show_wrapped
from goalmouth.errors import GoalmouthError

_TERMINAL_COLUMNS = ("team", "player", "minute", "body_part", "is_goal", "xg", "provider_xg")


@expand_options
def score(
    source: SourceOptions,
    model: ModelName = "default",
    output: Output = None,
    keep_columns: Annotated[
        bool,
        Option(
            "--keep-columns",
            rich_help_panel=OUTPUT,
            help="Give back one table's own rows and columns, plus xg and its model.",
        ),
    ] = False,
) -> None:
    """Give every shot an xG."""
    from goalmouth.data import export, names, saving
    from goalmouth.writing import write

    if output is not None:
        export.check_target(output)
    if keep_columns:
        _score_keeping_columns(source, model, output)
        return
    data = source.scored(model, post_shot=True)
    if output is not None:
        write(data, output)
        notify(f"Wrote {names.counted(len(data), 'shot')} to {output}.")
    elif sys.stdout.isatty():
        from goalmouth.analysis.timeline import minute_label
        from goalmouth.data.periods import with_half_minutes

        filled = [name for name in _TERMINAL_COLUMNS if data.shots[name].null_count() < len(data)]
        shots = with_half_minutes(data.shots, data.matches).with_columns(minute=minute_label())
        show(shots, brief=filled if "player" in filled else ["x", "y", *filled])
    else:
        export.write_csv(saving.shot_table(data), sys.stdout.buffer)


@expand_options
def inspect(source: SourceOptions, output: Output = None) -> None:
    """Show how the columns, pitch and rows were understood."""
    from goalmouth.inspection import inspect

    found = inspect(source.sources or (), **source.keywords)
    if output is None and sys.stdout.isatty():
        show_wrapped(found.drop("source") if found["source"].drop_nulls().n_unique() < 2 else found)
    else:
        show(found, output)
    if found["what"][-1] == "error":
        raise GoalmouthError(found["reading"][-1])


def _score_keeping_columns(source: SourceOptions, model: str, output: Path | None) -> None:
    import polars as pl

    from goalmouth.data.saving import with_model_named
    from goalmouth.readers.tables.reader import SUFFIXES, as_saved
    from goalmouth.scoring import add_xg

    paths = [Path(path).expanduser() for path in source.sources or ()]
    if len(paths) != 1 or paths[0].suffix.lower() not in SUFFIXES or not paths[0].is_file():
        raise GoalmouthError(f"--keep-columns takes one table file ({', '.join(SUFFIXES)}).")
    data = source.scored(model, post_shot=True)
    if data.shots["source_row"].has_nulls():
        raise GoalmouthError(f"--keep-columns takes a table, and {paths[0]} holds raw events.")
    as_text = output is None or output.suffix.lower() in (".csv", ".tsv")
    table, notices = add_xg(as_saved(paths[0], source.headers, as_text=as_text), data)
    notify(*notices)
    filled = with_model_named(table, data).filter(pl.any_horizontal(pl.all().is_not_null()))
    show(filled, output, brief=[*table.columns[:-1][:6], "xg"])

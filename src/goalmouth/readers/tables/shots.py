"""One table and its layout, as a `Dataset`."""

import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.assembly import assemble
from goalmouth.data.dataset import Dataset
from goalmouth.errors import ReadError
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.tables import cells, fixtures
from goalmouth.readers.tables.coordinates import System, ask_for_system, to_metres
from goalmouth.readers.tables.fields import find_headers, read_fields
from goalmouth.readers.tables.layout import Layout, known, optional
from goalmouth.readers.tables.table import Column, Origin, Table, key

_TOTALS = ("total", "totals", "grandtotal", "sum", "average")
_NO_POSITION = "with no position"


def read_shots(table: Table, layout: Layout, options: ReadOptions, *, drop_repeats: bool) -> Dataset:
    origin = table.origin
    notices: list[str] = []
    left_out: list[str] = []
    headers = find_headers(table, layout, options)
    columns, source_row = data_columns(table, headers, left_out)
    rows = read_fields(columns, layout, options, notices)
    rows = layout.prepare(rows.with_columns(source_row=source_row, provider=pl.lit(layout.provider)))
    if known(rows, "set_aside"):
        for reason, count in (
            rows["set_aside"].cast(pl.String).drop_nulls().value_counts().sort("set_aside").rows()
        ):
            left_out.append(
                f"{count:,} {reason}"
                if count > 1
                else f"1 {reason}".replace("are not shots", "is not a shot")
            )
        rows = rows.filter(pl.col("set_aside").is_null()).drop("set_aside")
    if (rows["x"].is_null() | rows["y"].is_null()).all():
        raise ReadError(f"{origin.name}: holds no shot with a position.")
    if options.pitch:
        system = System.named(options.pitch, layout.pitch)
    elif layout.pitch:
        system = System.of(
            layout.pitch, schema.CREDITS[layout.provider] if layout.provider != "unknown" else "statsbomb"
        )
    else:
        raise ask_for_system(rows, origin)
    rows = _with_outcome(rows, origin, headers, notices)
    rows = fixtures.with_teams(to_metres(rows, system, origin, headers, notices))
    if layout.provider != "unknown":
        rows = _without_repeats(rows, origin, left_out, notices, drop=drop_repeats)
    rows = layout.finish(fixtures.with_wholeness(rows, layout.provider))
    own_goal = rows.with_columns(optional(rows, "own_goal"))["own_goal"].cast(pl.Boolean).fill_null(False)
    unplaced = (rows["x"].is_null() | rows["y"].is_null()) & ~own_goal
    matches = None
    if known(rows, "match_id"):
        rows, matches = fixtures.matches_of(rows, rows["match_id"].filter(unplaced), origin, notices)
        matches = matches.with_columns(provider=pl.lit(layout.provider))
    if unplaced.any():
        left_out.append(
            f"{unplaced.sum():,} {_NO_POSITION} ({origin.rows(rows['source_row'].filter(unplaced))})"
        )
    rows = rows.select(name for name in rows.columns if name in schema.SHOTS)
    if (own_goal | unplaced).any():
        rows = rows.filter(~(own_goal | unplaced))
    data = assemble(rows, matches)
    title = f"{layout.title}, --pitch {system.name}" if options.pitch else layout.title
    summary = summarise(origin, title, data, int(own_goal.sum()), left_out)
    return Dataset(data.shots, data.matches, data.appearances, data.shoot_outs, (summary, *notices))


def summarise(origin: Origin, title: str, data: Dataset, own_goals: int, left_out: list[str]) -> str:
    """The line that says what was recognised, what was read, and what was set aside and why."""
    outcomes = data.shots["is_goal"]
    found = [names.counted(outcomes.sum(), "goal") if outcomes.null_count() < len(data) else "no outcomes"]
    if 0 < outcomes.null_count() < len(data):
        found.append(f"{outcomes.null_count():,} with no outcome")
    played = f" in {names.counted(data.matches.height, 'match', 'matches')}" if data.matches.height else ""
    apart = ((own_goals, "own goal"), (data.shoot_outs.height, "shoot-out kick"))
    aside = [names.counted(count, thing) for count, thing in apart if count] + left_out
    ending = f"; set aside {', '.join(aside)}" if aside else ""
    return f"{origin.name}: {title}; {names.counted(len(data), 'shot')} ({', '.join(found)}){played}{ending}."


def data_columns(
    table: Table, headers: dict[str, str], left_out: list[str]
) -> tuple[dict[str, Column], pl.Series]:
    """Take the columns out of the table, less rows that are empty, repeat the headers or total the rest."""
    frame, table.columns = table.columns, pl.DataFrame()
    rows = pl.int_range(frame.height, dtype=pl.UInt32, eager=True)
    place = frame[headers.get("x") or headers["location"]]
    # Only rows that lack a position can be empty, and there are few of those.
    suspects = rows.filter(cells.text(Column(table.origin, place, rows)).is_null())
    for name in frame.columns:
        suspects = suspects.filter(
            cells.text(Column(table.origin, frame[name].gather(suspects), suspects)).is_null()
        )
    keep = ~rows.is_in(suspects.implode())
    if place.dtype == pl.String and (again := place.eq_missing(place.name)).any():
        left_out.append(names.counted(again.sum(), "repeated header row"))
        keep &= ~again
    if keep.any() and key(frame[last := keep.arg_true()[-1], 0]) in _TOTALS:
        left_out.append(f"a totals row ({table.origin.rows(rows[last : last + 1])})")
        keep = keep.scatter(last, False)
    if not keep.any():
        raise ReadError(f"{table.origin.name}: has headers but no shots.")
    if not keep.all():
        frame, rows = frame.filter(keep), rows.filter(keep)
    return {name: Column(table.origin, frame[header], rows) for name, header in headers.items()}, rows


def _with_outcome(
    rows: pl.DataFrame, origin: Origin, headers: dict[str, str], notices: list[str]
) -> pl.DataFrame:
    if known(rows, "added_time", "minute"):
        rows = rows.with_columns(pl.col("minute") + pl.col("added_time").fill_null(0))
    if not known(rows, "is_goal"):
        return rows
    scored, outcome = pl.col("is_goal"), optional(rows, "outcome").cast(schema.OUTCOME)
    if (clash := rows.filter(~scored & (outcome == "goal"))).height:
        problem = f"disagrees with column '{headers.get('is_goal')}', which says it was no goal. Correct one."
        raise origin.error(clash["source_row"][0], headers.get("outcome", "outcome"), "goal", problem)
    if rows["is_goal"].any() and rows["is_goal"].all() and rows["is_goal"].null_count():
        own_goal = optional(rows, "own_goal").cast(pl.Boolean).fill_null(False)
        if rows.filter(scored.is_null() & ~own_goal).height:
            notices.append(f"{origin.name}: only goals are marked, so the other shots are read as misses.")
        scored = scored.fill_null(False)
    return rows.with_columns(
        scored, outcome=pl.when(scored).then(pl.lit("goal", schema.OUTCOME)).otherwise(outcome)
    )


def _without_repeats(
    rows: pl.DataFrame, origin: Origin, left_out: list[str], notices: list[str], *, drop: bool
) -> pl.DataFrame:
    """A provider's shot that comes twice counts once. Look-alikes under other ids are only pointed out."""
    alike = [
        name
        for name in ("match_id", "minute", "second", "player", "x", "y", "outcome")
        if name in rows.columns
    ]
    if drop and known(rows, "shot_id"):
        kept = rows.filter(pl.struct("shot_id", *alike).is_first_distinct() | pl.col("shot_id").is_null())
        if kept.height < rows.height:
            left_out.append(names.counted(rows.height - kept.height, "repeated row"))
        rows = kept
    if known(rows, "match_id", "minute", "player"):
        again = rows.filter(~pl.struct(alike).is_first_distinct())["source_row"]
        if again.len():
            notices.append(
                f"{origin.name}: kept {names.counted(len(again), 'shot')} with the same match, time, player, "
                f"place and outcome as an earlier one ({origin.rows(again)})."
            )
    return rows

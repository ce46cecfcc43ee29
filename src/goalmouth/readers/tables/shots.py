"""One table and its layout, as a `Dataset`: first its rows in their own units, then the rest."""

from dataclasses import dataclass
from functools import partial

import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.assembly import assemble
from goalmouth.errors import ReadError
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.tables import fixtures, identifiers, penalties, plausibility, saved
from goalmouth.readers.tables.cells import typed
from goalmouth.readers.tables.coordinates import to_metres, with_distances, with_own_goals
from goalmouth.readers.tables.fields import read_fields
from goalmouth.readers.tables.layout import Layout, flagged, known, optional
from goalmouth.readers.tables.pitch_finding import CLEAR, Choice, choose_system, likeliest
from goalmouth.readers.tables.recognition import Counts, find_columns
from goalmouth.readers.tables.rows import data_columns, with_outcome_rows_joined
from goalmouth.readers.tables.summary import Reading
from goalmouth.readers.tables.systems import FORCE, System
from goalmouth.readers.tables.table import Column, Table, header_key, shown

_LOOK_ALIKE = ("match_id", "minute", "second", "player", "x", "y", "outcome")


@dataclass
class Parsed:
    """A table's shots and own goals under our names, still in its own units. `finish` uses the rows up."""

    reading: Reading
    layout: Layout
    options: ReadOptions
    headers: dict[str, str]
    rows: pl.DataFrame
    every_row: dict[str, Column]
    kept: pl.DataFrame
    sheet: str

    @property
    def book(self) -> str:
        return self.reading.origin.name.removesuffix(f", sheet {self.sheet}")

    @property
    def as_stated(self) -> bool:
        """Whether the user has written the table in our own columns, with an xG for what is a shot."""
        return (
            self.options.own_xg and not self.layout.signs and set(self.headers.values()) <= set(schema.SHOTS)
        )


def parse(
    table: Table, labels: dict[str, Counts], layout: Layout, options: ReadOptions, reading: Reading
) -> Parsed:
    own = {"xg": "xg"} if options.own_xg else {}
    kept = pl.DataFrame([*(() if own else saved.earlier_scores(table)), *kept_columns(table, options.keep)])
    headers = find_columns(table, labels, layout, options, reading)
    columns, source_row = data_columns(table, headers | own, reading, keep_repeats=options.keep_repeats)
    columns.pop("xg", None)
    every_row = dict(columns) if layout.enrich else {}
    rows = read_fields(columns, layout, options, reading)
    rows = rows.with_columns(source_row=source_row, provider=pl.lit(layout.provider))
    rows = layout.prepare(rows.with_columns(optional(rows, axis).cast(schema.NUMBER) for axis in "xy"))
    if (other := flagged(rows, "not_a_shot")).any():
        reading.note("not_a_shot", other.sum())
        rows = rows.filter(~other)
    if not layout.signs:
        # (0, 0) stands for a missing position.
        rows = rows.with_columns(pl.when((pl.col("x") != 0) | (pl.col("y") != 0)).then(pl.col("x", "y")))
        rows = with_outcome_rows_joined(rows, reading) if "event" in headers else rows
    if _unplaced(rows, headers, options).all():
        why = (
            f" Column '{headers['event']}' marks no row as a shot."
            if other.all() and "event" in headers
            else ""
        )
        raise ReadError(f"{table.origin.name}: holds no shot with a position.{why}")
    if not layout.signs:
        unused = [
            header
            for header in table.headers
            if header.strip() and header not in (*headers.values(), *kept.columns, *own)
        ]
        reading.note("unused_columns", len(unused), names=names.listing(map(shown, unused)))
    rows = _with_outcome(rows, headers, reading)
    return Parsed(reading, layout, options, headers, rows, every_row, kept, table.sheet)


def kept_columns(table: Table, wanted: tuple[str, ...]) -> pl.DataFrame:
    """The user's own columns that are to stay with the shots."""
    by_key = {header_key(header): header for header in table.columns.columns}
    if taken := [name for name in wanted if name in schema.SHOTS | schema.SCORES | schema.MATCHES]:
        raise ReadError(f"--keep {taken[0]}: Goalmouth has a column of that name. Rename yours.")
    headers = {name: name if name in table.columns else by_key.get(header_key(name)) for name in wanted}
    return pl.DataFrame(
        typed(table.columns[header]).alias(name) for name, header in headers.items() if header
    )


def usual_system(layout: Layout) -> Choice | None:
    if layout.pitch is None:
        return None
    return Choice(System.of(layout.pitch, layout.title), "they are the provider's, and the shots fit them")


def finish(parsed: Parsed, expected: Choice | None) -> Reading:
    """Convert, check and assemble the rows. The system is the ``expected`` one unless the shots deny it."""
    reading, layout, options, headers = parsed.reading, parsed.layout, parsed.options, parsed.headers
    rows, parsed.rows, system = parsed.rows, pl.DataFrame(), None
    if "x" in headers or "location" in headers:
        rows, system = _on_the_pitch(rows, parsed, expected)
    elif header := headers.get("distance") or headers.get("distance_yards"):
        rows = with_distances(rows, header, reading, yards=layout.yards)
        plausibility.check_places(rows, reading, str)
    elif not options.own_xg:
        reading.note("xg_only", rows.height)
    plain = layout.provider == "unknown"
    rows = identifiers.with_teams(identifiers.filled_down(rows, reading) if plain else rows, reading)
    rows = (
        identifiers.with_matches_apart(rows, reading) if plain else _without_repeats(rows, reading, options)
    )
    rows = fixtures.with_wholeness(penalties.with_shoot_outs(rows, reading), layout.provider)
    if parsed.as_stated:
        # One match may be that of a team that had no shot.
        rows = rows.with_columns(pl.when(optional(rows, "match_id").n_unique() > 1).then("whole"))
    rows = layout.finish(rows)
    if not options.own_xg:
        plausibility.check_counts(rows, headers, reading)
    own_goal = flagged(rows, "own_goal")
    unplaced = _unplaced(rows, headers, options) & ~own_goal
    reading.note("own_goal", own_goal.sum())
    reading.note("no_position", unplaced.sum())
    reading.note("unplaced_goals", (flagged(rows, "is_goal") & unplaced).sum())
    reading.note_rows("unplaced_rows", rows["source_row"].filter(unplaced))
    matches = None
    if known(rows, "match_id"):
        matches = fixtures.matches_of(rows, rows["match_id"].filter(unplaced), reading)
        matches = matches.with_columns(provider=pl.lit(layout.provider))
    rows = rows.select(name for name in rows.columns if name in schema.SHOTS)
    if (own_goal | unplaced).any():
        rows = rows.filter(~(own_goal | unplaced))
    reading.data = assemble(identifiers.with_ids(rows, reading), matches)
    # The other events are read in the layout's own coordinates, so not where the table has others.
    if layout.enrich and system and system.pitch == layout.pitch and not system.twists:
        reading.data = layout.enrich(reading.data, parsed.every_row, options)
    reading.keep(parsed.kept)
    reading.data = saved.with_earlier_scores(reading.data)
    return reading


def _on_the_pitch(
    rows: pl.DataFrame, parsed: Parsed, expected: Choice | None
) -> tuple[pl.DataFrame, System | None]:
    """The rows in metres, and the system that they were in. Shots with their own xG can do without."""
    options = parsed.options
    if options.own_xg:
        expected = expected or Choice(System.named("metres"), "the shots fit them", margin=CLEAR)
    try:
        choice = choose_system(rows, parsed.reading.origin.name, options.pitch, expected)
        return _placed(rows, choice, parsed), choice.system
    except ReadError:
        if not options.own_xg:
            raise
    parsed.reading.note("unplaced_frame")
    return rows.drop(pl.selectors.matches("(^|_)[xyz]$|^freeze_frame$|^build_up$")), None


def _placed(rows: pl.DataFrame, choice: Choice, parsed: Parsed) -> pl.DataFrame:
    system, headers, reading = choice.system, parsed.headers, parsed.reading
    reading.note("pitch", system=system.name, why=choice.why)
    if choice.found:
        reading.note("flanks_unknown", system=system.name)
        rows = rows.with_columns(flank_unknown=True)
    elif system.name != reading.title:
        reading.title += f", --pitch {system.name}"
    placed = to_metres(rows, system, headers, reading)
    if FORCE in system.twists:
        return placed
    plausibility.check_places(placed, reading, partial(likeliest, rows))
    # A provider marks its own goals, unless the column for them was dropped.
    marked = known(rows, "own_goal") or (parsed.layout.signs and "own_goal" not in parsed.layout.headers)
    placed = with_own_goals(placed, reading, marked=bool(marked) or parsed.as_stated)
    return penalties.with_penalties(placed, reading)


def _unplaced(rows: pl.DataFrame, headers: dict[str, str], options: ReadOptions) -> pl.Series:
    """The rows that lack the best that the table has: a position, a distance or an xG."""
    if options.own_xg:
        return pl.repeat(False, rows.height, eager=True)
    if "x" in headers or "location" in headers:
        return rows["x"].is_null() | rows["y"].is_null()
    return rows["distance" if "distance" in rows else "provider_xg"].is_null()


def _with_outcome(rows: pl.DataFrame, headers: dict[str, str], reading: Reading) -> pl.DataFrame:
    """Make ``is_goal`` and ``outcome`` agree."""
    if not known(rows, "is_goal"):
        return rows
    scored, outcome = pl.col("is_goal"), optional(rows, "outcome").cast(schema.OUTCOME)
    if (clash := rows.select(pl.col("source_row").filter(~scored & (outcome == "goal")))).height:
        problem = "is a goal, but another column says that it is not. Correct one of them."
        raise reading.origin.error(clash.item(0, 0), headers.get("outcome", "outcome"), "goal", problem)
    unmarked = rows["is_goal"].is_null() & ~flagged(rows, "own_goal")
    if unmarked.any() and rows["is_goal"].any() and rows["is_goal"].all():
        reading.note("only_goals_marked", unmarked.sum())
        scored = scored.fill_null(False)
    return rows.with_columns(
        scored, outcome=pl.when(scored).then(pl.lit("goal", schema.OUTCOME)).otherwise(outcome)
    )


def _without_repeats(rows: pl.DataFrame, reading: Reading, options: ReadOptions) -> pl.DataFrame:
    """A provider's shot that comes twice counts once. Look-alikes under other ids are only pointed out."""
    alike = [name for name in _LOOK_ALIKE if known(rows, name)]
    if known(rows, "shot_id") and not options.keep_repeats and rows["shot_id"].n_unique() > rows.height / 4:
        kept = rows.filter(pl.struct("shot_id", *alike).is_first_distinct() | pl.col("shot_id").is_null())
        reading.note("repeated_row", rows.height - kept.height)
        rows = kept
    if known(rows, "match_id", "minute", "player") and rows["x"].count():
        reading.note_rows("similar_shots", rows.filter(~pl.struct(alike).is_first_distinct())["source_row"])
    return rows

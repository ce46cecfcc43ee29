"""From a table's headers and cells to typed columns under our names, still in the table's own units."""

from collections.abc import Mapping

import polars as pl

from goalmouth.data import names, schema
from goalmouth.errors import ReadError
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.tables import cells
from goalmouth.readers.tables.freeze_frames import freeze_frames
from goalmouth.readers.tables.layout import Layout
from goalmouth.readers.tables.synonyms import HEADERS, LABELS, MEANINGS, Facts, Labels
from goalmouth.readers.tables.table import Column, Table, header_key, key, shown

MAX_LABELS = 1_000

_TYPES: schema.Columns = (
    schema.MATCHES
    | schema.SHOTS
    | {
        "own_goal": schema.FLAG,
        "for_listed_team": schema.FLAG,
        "is_home": schema.FLAG,
        "added_time": pl.Int16(),
    }
)
# A wrong guess at one of these would change who scored, or which rows are shots.
_STRICT = {"outcome", "is_goal", "own_goal", "shoot_out", "penalty", "event"}


def find_headers(table: Table, layout: Layout, options: ReadOptions) -> dict[str, str]:
    """The header that holds each column."""
    by_key: dict[str, list[str]] = {}
    for header in table.headers:
        by_key.setdefault(header_key(header), []).append(header)
    spellings = layout.spellings()
    chosen = {}
    for name, header in options.columns.items():
        if name not in spellings:
            raise ReadError(f"--column {name}: there is no such column. Choose from {', '.join(HEADERS)}.")
        spellings[name] = []
        if header:
            chosen[name] = header if header in table.headers else by_key[header_key(header)][0]
    taken = set(chosen.values())
    found = {}
    for name, keys in spellings.items():
        if name in chosen:
            found[name] = chosen[name]
        elif name.endswith("location") and name.replace("location", "x") in found:
            continue
        elif fitting := next(
            filter(None, ([h for h in by_key.get(k, []) if h not in taken] for k in keys)), None
        ):
            found[name] = _one_of(table, name, fitting)
        if name == "location" and name in found:
            taken.add(found[name])
    if "location" not in found and not {"x", "y"} <= set(found):
        raise ReadError(
            f"{table.origin.name}: found no position among the headers ({names.listing(map(shown, table.headers))}). "
            "Name them with --column x=HEADER --column y=HEADER."
        )
    return found


def _one_of(table: Table, name: str, headers: list[str]) -> str:
    # Beside a provider's "xG", a plain "xg" is the one that Goalmouth added.
    headers = [header for header in headers if header != "xg"] or headers
    first = table.columns[headers[0]]
    if not all(table.columns[other].equals(first) for other in headers[1:]):
        raise ReadError(
            f"{table.origin.name}: {' and '.join(map(shown, headers))} could each be {name}. "
            f"Say which with --column {name}=HEADER."
        )
    return headers[0]


def read_fields(
    columns: dict[str, Column], layout: Layout, options: ReadOptions, notices: list[str]
) -> pl.DataFrame:
    """Read the columns and use them up. What a column says of itself comes before what others imply."""
    fields: dict[str, pl.Series] = {}
    vocabularies = LABELS | {name: LABELS.get(name, {}) | more for name, more in layout.labels.items()}
    for name in sorted(columns, key=lambda name: name == "freeze_frame"):
        column = columns.pop(name)
        if name in vocabularies:
            given = _given_labels(name, column.cells.name, vocabularies[name], options.labels)
            read = _facts(name, column, vocabularies[name] | given, notices)
        else:
            read = _values(name, column)
        for values in read:
            earlier = fields.get(values.name)
            if earlier is None or name == values.name == "second":
                fields[values.name] = values
            else:
                fields[values.name] = earlier.fill_null(values)
    return pl.DataFrame(fields)


def _values(name: str, column: Column) -> pl.DataFrame:
    if name == "freeze_frame":
        return freeze_frames(column)
    if name == "minute":
        return cells.clock(column)
    if name.endswith("location"):
        place = cells.point(column).rename(lambda axis: name.replace("location", axis))
        return place.select(axis for axis in place.columns if axis in schema.SHOTS)
    dtype = _TYPES.get(name)
    if name in ("date", "move") or dtype is None:
        values = cells.text(column)
    elif name.endswith("_id") or name == "season":
        values = cells.identifier(column)
    elif name.endswith("xg"):
        values = cells.probability(column)
    elif dtype.is_integer():
        values = cells.whole_number(column, dtype)
    else:
        values = cells.number(column) if dtype.is_float() else cells.name(column)
    return (values.rank("dense").cast(pl.Int32) if name == "move" else values).to_frame(name)


def _given_labels(name: str, header: str, usual: Labels, given: Mapping[str, Mapping[str, str]]) -> Labels:
    labels: Labels = {}
    meanings = MEANINGS | usual
    for column, pairs in given.items():
        for label, meaning in pairs.items() if header_key(column) in (key(name), header_key(header)) else ():
            parts = [_label_key(part) for part in str(meaning).split("+")]
            if not all(part in meanings for part in parts):
                raise ReadError(
                    f"--label {column}:{label}={meaning}: that meaning is not known. "
                    f"Choose from {_examples(usual)}, not_a_shot or unknown."
                )
            labels[_label_key(label)] = {
                fact: value for part in parts for fact, value in meanings[part].items()
            }
    return labels


def _label_key(label: object) -> str:
    """The `key` of a label. A number keeps its sign and decimals, so that 1.0 is 1 but neither -1 nor 10."""
    try:
        return f"{float(str(label).replace(',', '.')):g}"
    except ValueError:
        return key(label) or str(label)


def _examples(labels: Labels) -> str:
    values = (value for facts in labels.values() for value in facts.values())
    words = [value for value in dict.fromkeys(values) if isinstance(value, str) and key(value) in labels]
    return ", ".join(words[:8] or list(labels)[:: max(len(labels) // 2, 1)][:2])


def _facts(name: str, column: Column, labels: Labels, notices: list[str]) -> pl.DataFrame:
    """All that a column of labels says. ``labels["*"]``, if there is one, stands for any other label."""
    written = cells.name(column)
    distinct = written.drop_nulls().unique(maintain_order=True).head(MAX_LABELS)
    meanings: list[Facts | None] = [labels.get(_label_key(label), labels.get("*")) for label in distinct]
    at = written.replace_strict(distinct, range(len(distinct)), default=None, return_dtype=pl.UInt16)
    understood = pl.Series([facts is not None for facts in meanings], dtype=pl.Boolean)
    strange = written.is_not_null() & ~understood.gather(at).fill_null(False)
    if strange.any():
        unknown = written.filter(strange).unique(maintain_order=True)
        advice = (
            f"Say what it means with --label {shown(f'{name}:{unknown[0]}=MEANING')} ({_examples(labels)}), "
            f"or leave the column out with --column {name}=."
        )
        # A column that is merely called "type", and names no event that we know, is about something else.
        if name in _STRICT and (name != "event" or understood.any()):
            column.refuse(strange, f"is not a known {name} label. {advice}")
        notices.append(
            f"{column.origin.name}, column '{column.cells.name}': {names.listing(map(shown, unknown.head(MAX_LABELS)))} "
            f"on {names.counted(strange.sum(), 'row')} is not a known {name} label, and is read as unknown. {advice}"
        )
    stated = [facts or {} for facts in meanings]
    # A flag that is empty all the way down was still collected.
    subjects = dict.fromkeys([name] * (name in schema.SHOTS) + [fact for facts in stated for fact in facts])
    return pl.DataFrame(
        pl.Series(fact, [facts.get(fact) for facts in stated], _TYPES.get(fact, pl.Categorical())).gather(at)
        for fact in subjects
    )

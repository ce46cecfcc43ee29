"""What each column of a table is, going by its values as well as its header."""

import re

import polars as pl

from goalmouth.data import names
from goalmouth.errors import ReadError
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.tables import cells, headers
from goalmouth.readers.tables.headers import words
from goalmouth.readers.tables.labels import marked_by, meaning_of
from goalmouth.readers.tables.layout import Layout
from goalmouth.readers.tables.summary import Reading
from goalmouth.readers.tables.synonyms import HEADERS, LABELS, Labels
from goalmouth.readers.tables.table import Table, header_key, key, shown

# A column of labels has at most this many, among the rows that are looked at.
_MOST_LABELS, _LONGEST_LABEL, _SAMPLE_ROWS = 300, 200, 50_000
_MOSTLY = 0.8
_PLACES = ("x", "location", "distance", "distance_yards", "provider_xg")
_ABOUT_A_PLACE = {"zone", "area", "location", "placement", "direction", "side", "position", "goal"}
_POINT = r"\d.*[,;|\s].*\d|^[\[({\s]*((?i)nan?|null|none|[,\s])*[\])}\s]*$"
# "Left" and "right" alone may be feet, flanks or corners of the goal. These can only describe the shot.
_TELLING = {"head", "head_or_other", "penalty", "free_kick", "open_play", "volley"}

# How often each label occurs in a column.
Counts = dict[str, int]
Found = dict[str, str]


def labels_of(table: Table) -> dict[str, Counts]:
    """The labels of each column that has few different values."""
    found = {}
    for column in table.columns.gather_every(table.columns.height // _SAMPLE_ROWS + 1):
        if column.dtype in (pl.String, pl.Boolean, pl.Categorical, pl.Enum) or column.dtype.is_integer():
            counts = column.cast(pl.String).alias("label").value_counts()
            if counts.height <= _MOST_LABELS:
                rows = counts.filter(~cells.blank(counts["label"])).rows()
                found[column.name] = {
                    cells.name_in(text.strip()): n for text, n in rows if len(text) < _LONGEST_LABEL
                }
    return found


def find_columns(
    table: Table, labels: dict[str, Counts], layout: Layout, options: ReadOptions, reading: Reading
) -> Found:
    """The header that holds each of our columns.

    Further columns of labels are each a ``description``, or a ``mark`` if the header is the label.
    """
    usual, chosen = layout.spellings(), _chosen(table, layout, options)
    # A column that the user leaves out stays out.
    barred = {each for name in options.columns if name not in chosen for each in usual[name]}
    free = [
        each
        for each in table.columns.columns
        if each not in chosen.values() and header_key(each) not in barred
    ]
    if options.own_xg:
        free.remove("xg")
    spellings = {name: keys for name, keys in usual.items() if name not in options.columns}
    found = headers.by_spelling(table, free, spellings, providers=bool(layout.signs))
    # A provider's other columns are about other things.
    if not layout.signs:
        loose = headers.by_words(each for each in free if each not in found.values())
        found = {name: header for name, header in loose.items() if spellings.get(name)} | found
    found = {
        name: header
        for name, header in found.items()
        if _suits(name, table.columns[header], labels.get(header))
    }
    found = _one_place(found | chosen, chosen, layout)
    reasons = dict.fromkeys(found.values(), "header") | dict.fromkeys(chosen.values(), "--column")
    for header in (each for each in free if each not in reasons and labels.get(each)):
        role = _role(header, found, labels, layout)
        if role in ("description", "mark") and spellings.get("description"):
            found[f"{role} {len(found)}"] = header
        elif role and spellings.get(role):
            found[role] = header
    if not _has_position(found):
        found |= headers.position_pair(table, (each for each in free if each not in found.values()))
    if options.own_xg and found.get("is_goal") == "is_goal":
        found = _without_unrelated(found, labels)
    found = _without_spare_places(_without_other_results(found, labels, options))
    if not layout.signs and not chosen.keys() & {"x", "location"}:
        first = [table.columns[found[name]] for name in ("outcome", "is_goal") if name in found]
        results = (
            header
            for header, counts in labels.items()
            if header in table.columns
            and _share(counts, LABELS["is_goal"]) >= _MOSTLY
            and not any(table.columns[header].equals(each) for each in first)
        )
        headers.check_one_table(table, found, results)
    for header in filter(None, table.headers):
        roles = ", ".join(name.partition(" ")[0] for name, each in found.items() if each == header)
        reading.note(
            "column", header=header, taken_as=roles or "nothing", why=roles and reasons.get(header, "values")
        )
    if not (options.own_xg or any(name in found for name in _PLACES)):
        raise ReadError(
            f"{table.origin.name}: its shots cannot be scored, as it has no position, distance or xG among "
            f"its columns ({names.listing(map(shown, table.headers))}). If it has positions under other "
            "names, give --column x=HEADER --column y=HEADER."
        )
    return found


def _chosen(table: Table, layout: Layout, options: ReadOptions) -> Found:
    if strange := options.columns.keys() - layout.spellings():
        raise ReadError(
            f"--column {min(strange)}: there is no such column. Choose from {', '.join(HEADERS)}."
        )
    by_key = {header_key(header): header for header in reversed(table.headers)}
    given = ((name, header) for name, header in options.columns.items() if header)
    return {name: header if header in table.headers else by_key[header_key(header)] for name, header in given}


def _suits(name: str, column: pl.Series, counts: Counts | None) -> bool:
    """Whether a column's values could be what its header suggests. "Right Wing" is not a place."""
    if name in ("home", "away") and counts:
        return _share(counts, LABELS["side"]) < 1
    if name == "match_id" and counts and header_key(column.name) == "leg":
        return not _share(counts, LABELS["body_part"])
    if name == "side" and counts:
        return _share(counts, LABELS["side"]) > 0
    if name == "is_goal" and counts:
        # A running tally.
        return not {"2", "3"} <= set(counts)
    if not name.endswith("location") or column.dtype.is_nested() or column.dtype == pl.Object:
        return True
    text = column.drop_nulls().head(1_000).cast(pl.String)
    text = text.filter(~cells.blank(text) & ~text.is_in(cells.FILLERS))
    return 2 * int(text.str.contains(_POINT).sum()) >= len(text)


def _has_position(found: Found) -> bool:
    return "location" in found or {"x", "y"} <= set(found)


def _one_place(found: Found, chosen: Found, layout: Layout) -> Found:
    """Of a point in one cell and the same point in two, keep one."""
    spare = ["position"] if found.get("position") == found.get("location") else []
    for point in (name for name in found if name.endswith("location")):
        axes = [point.replace("location", axis) for axis in "xyz"]
        # A provider's point is its own, while an x beside it is someone's later work.
        keep_point = point in chosen or axes[0] not in found or (layout.signs and axes[0] not in chosen)
        spare += axes if keep_point else [point]
    return {name: header for name, header in found.items() if name not in spare}


def _share(counts: Counts, vocabulary: Labels, fact: str | None = None) -> float:
    """The share of a column's filled cells that a vocabulary knows, or that state one fact."""
    meanings = ((meaning_of(label, vocabulary), count) for label, count in counts.items())
    known = sum(count for facts, count in meanings if facts is not None and (fact is None or fact in facts))
    return known / (sum(counts.values()) or 1)


def _role(header: str, found: Found, labels: dict[str, Counts], layout: Layout) -> str | None:
    """What a column of labels holds, whatever it is called."""
    counts, said = labels[header], set(words(header))

    def is_open(*roles: str) -> bool:
        """Whether no column has one of these roles, with labels to suit."""
        given = ((labels.get(found[role]), LABELS[role]) for role in roles if role in found)
        return not layout.signs and all(each and _share(each, known) <= 0.5 for each, known in given)

    if _is_flag(counts) and marked_by(header):
        return "mark"
    if _is_flag(counts) and len(counts) == 2 and said == {"shot"}:
        return "is_shot" if "is_shot" not in found and not layout.signs else None
    if said == {"side"} and "team" not in found and not layout.signs:
        return None if _share(counts, LABELS["anything"]) or len(counts) < 2 else "team"
    if "home" in said and len(counts) == 2 and _share(counts, LABELS["side"]) == 1:
        return "side" if is_open("side") else None
    if said & {"assist", "key"} and _share(counts, LABELS["assist_type"]) > _MOSTLY:
        return "assist_type" if is_open("assist_type") else None
    worded = {label: count for label, count in counts.items() if len(key(label)) > 2 and not _is_value(label)}
    if headers.is_about_something_else(header) or not worded:
        return None
    events = [meaning_of(label, LABELS["event"]) for label in worded]
    passes = any(key(label) in ("pass", "cross") for label in worded)
    if _share(worded, LABELS["event"], "not_a_shot") and (
        {} in events or (passes and _share(worded, LABELS["event"], "is_goal"))
    ):
        return "event" if is_open("event", "is_shot") else None
    if _share(counts, LABELS["anything"], "is_goal") >= _MOSTLY:
        return "outcome" if len(counts) > 1 and is_open("outcome", "is_goal") else None
    if passes or (said & _ABOUT_A_PLACE and _share(counts, LABELS["description"]) < _MOSTLY):
        return None
    stated = {label: set((meaning_of(label, LABELS["description"]) or {}).values()) for label in worded}
    telling = any(values & _TELLING or (values and "foot" in key(label)) for label, values in stated.items())
    return "description" if telling else None


def _is_flag(counts: Counts) -> bool:
    return _share(counts, LABELS["penalty"]) == 1


def _is_value(label: str) -> bool:
    return bool(re.fullmatch(rf"{cells.NUMBER}|(?i:true|false|yes)", label))


def _without_other_results(found: Found, labels: dict[str, Counts], options: ReadOptions) -> Found:
    """Where events say how shots ended, a "result" may be the match's, or say only if a pass arrived."""
    if options.labels or not _share(labels.get(found.get("event", ""), {}), LABELS["event"], "is_goal"):
        return found
    counts = {name: labels.get(found[name]) for name in ("outcome", "is_goal") if name in found}
    foreign = [name for name, each in counts.items() if each and not _share(each, LABELS[name])]
    return {name: header for name, header in found.items() if name not in foreign}


def _without_unrelated(found: Found, labels: dict[str, Counts]) -> Found:
    """Beside ``xg`` and ``is_goal``, a "result" or an "event" in unknown words is about something else."""
    doubtful = (name for name in ("outcome", "event") if name in found)
    foreign = [name for name in doubtful if _share(labels.get(found[name], {}), LABELS[name]) < 1]
    return {name: header for name, header in found.items() if name not in foreign}


def _without_spare_places(found: Found) -> Found:
    """One distance is read, and only where there is no position."""
    others = {name: header for name, header in found.items() if not name.startswith("distance")}
    if _has_position(found):
        return others
    others = {name: header for name, header in others.items() if name not in ("x", "y")}
    return others | {
        name: found[name] for name in [each for each in ("distance_yards", "distance") if each in found][:1]
    }

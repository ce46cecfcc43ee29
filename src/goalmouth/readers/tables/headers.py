"""Which of our columns a table's headers suggest."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from goalmouth.data import names
from goalmouth.data.pitch import YARD
from goalmouth.errors import ReadError
from goalmouth.readers.tables.synonyms import HEADERS
from goalmouth.readers.tables.table import Table, header_key, shown

# In metres.
LENGTHS = (
    dict.fromkeys(("m", "metre", "metres", "meter", "meters"), 1.0)
    | dict.fromkeys(("yd", "yds", "yard", "yards"), YARD)
    | dict.fromkeys(("ft", "feet"), YARD / 3)
)
# Words that add nothing to a header.
_FILLERS = {"shot", "is", "was", "the", "of", "de", "do", "name", "nome", "nombre", "flag", "bool", "binary"}
# Words that make a column about something other than the strike: the pass, the keeper, where the ball went.
_SOMETHING_ELSE = re.compile(
    r"\b(pass|assist|key|prev|last|next|before|after|sca|gk|keeper|goalkeeper|goalie|pref|strong|dominant"
    r"|weak|end|final\b|direc|target|mouth|net|block|cross|carry|clearance|duel|foul|receiv|recipient|defender|draw"
    r"|restart|led\b|leads?\b|then\b|followed)"
)
# The headers that mark each kind of table that Goalmouth writes about shots which are held elsewhere.
_RESULTS = (
    *("rank probability xg", "xg goe", "p_home p_away", "team xpts", "rolling_xg_for", "mean_position"),
    *("npxg xg_buildup", "side xg league_xg_per_90", "rolling_npxg"),
    *("shot_id zone_sequence", "shot_id xg technique keeper defenders"),
)


@cache
def words(header: str) -> tuple[str, ...]:
    """The words of a header, whether it parts them by spaces, punctuation or capitals."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?:(?<=[XY])|(?<=^[xy]))(?=[A-Z][a-z])", " ", header)
    return tuple(re.findall(r"[^\W_]+", names.fold(spaced)))


def is_about_something_else(header: str) -> bool:
    return bool(_SOMETHING_ELSE.search(" ".join(words(header))))


def is_result(headers: Iterable[str]) -> bool:
    """Whether a table is one that a command of Goalmouth's wrote about shots that are held elsewhere."""
    present = set(headers)
    return any(present.issuperset(sign.split()) for sign in _RESULTS)


def by_spelling(
    table: Table, free: list[str], spellings: dict[str, list[str]], *, providers: bool
) -> dict[str, str]:
    """For each of our columns, the header among the ``free`` ones that has its best spelling.

    In ``providers``' tables, a second column of that spelling is someone's later work.
    """
    by_key: dict[str, list[str]] = {}
    for header in free:
        by_key.setdefault(header_key(header), []).append(header)
    return {
        name: _one_of(table, name, headers, first_wins=providers)
        for name, keys in spellings.items()
        if (headers := next(filter(None, map(by_key.get, keys)), None))
    }


def by_words(free: Iterable[str]) -> dict[str, str]:
    """The headers that have the words of a usual one in any order, but for fillers."""
    found = ((_usual_words().get(frozenset(words(header)) - _FILLERS), header) for header in free)
    return {name: header for name, header in reversed(list(found)) if name}


@cache
def _usual_words() -> dict[frozenset[str], str]:
    spelt = ((name, each) for name, others in reversed(HEADERS.items()) for each in (name, *others.split()))
    return {core: name for name, each in spelt if (core := frozenset(words(each)) - _FILLERS)}


def _one_of(table: Table, name: str, headers: list[str], *, first_wins: bool) -> str:
    # Beside a provider's "xG", a plain "xg" is the one that Goalmouth added.
    headers = [header for header in headers if header != "xg"] or headers
    first = table.columns[headers[0]]
    if not first_wins and not all(table.columns[other].equals(first) for other in headers[1:]):
        raise _which(table, name, headers)
    return headers[0]


def check_one_table(table: Table, found: dict[str, str], results: Iterable[str]) -> None:
    """Refuse a second x, y and outcome whose headers differ from the first in one way, as "x2" from "x".

    ``results`` are the headers of the other columns that hold outcomes.
    """

    def further(header: str, name: str) -> tuple[str, ...]:
        said, first = (
            Counter(re.findall(r"\d+|[^\d ]+", " ".join(words(each)))) for each in (header, found[name])
        )
        return (
            tuple((said - first).elements()) if said > first and not is_about_something_else(header) else ()
        )

    marks = {further(header, name) for header in results for name in ("outcome", "is_goal") if name in found}
    for place in (axes for axes in ("xy", ["location"]) if set(axes) <= set(found)):
        twins = [{further(header, name): header for header in table.headers} for name in place]
        for mark in marks - {()}:
            if all(mark in each for each in twins):
                raise _which(table, place[0], [found[place[0]], twins[0][mark]])


def _which(table: Table, name: str, headers: Iterable[str]) -> ReadError:
    listed = " and ".join(map(shown, headers))
    return ReadError(
        f"{table.origin.name}: {listed} could each be {name}. Say which with --column {name}=HEADER; "
        "or, if two tables stand side by side, put one under the other."
    )


def position_pair(table: Table, free: Iterable[str]) -> dict[str, str]:
    """Two columns whose headers differ only in an x for a y, and that are not about another point."""
    pairs: dict[frozenset[str], dict[str, str]] = {}
    for header in free:
        said = frozenset(words(header))
        if len(axes := said & {"x", "y"}) == 1 and not is_about_something_else(header):
            pairs.setdefault(said - axes, {})[min(axes)] = header
    whole = {
        rest: pair for rest, pair in pairs.items() if len(pair) == 2 and not rest & {"goal", "goals", "2"}
    }
    starts = [pair for rest, pair in whole.items() if rest & {"shot", "start", "origin"}]
    if len(best := starts or list(whole.values())) > 1:
        raise _which(table, "x", (pair["x"] for pair in best))
    return best[0] if best else {}

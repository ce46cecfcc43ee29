"""What a report rests on, from the same records that the terminal prints."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from goalmouth.data.notices import Notice
from goalmouth.plots.scope import ROUTINE
from goalmouth.plots.wording import plain

# The page says these in its heading and its credit, and a cache is no concern of its readers.
_SAID_ELSEWHERE = ("simulated", "scored", "provider_xg", "not_cached")
# These happen to any source and change no total, so they need not come before the findings.
_ROUTINE = (*ROUTINE, "moved_onto_pitch")
# Any table of shots has no actions. The page says so beside the parts that need them.
_WITH_THE_PARTS = "no_actions"
_MAX_OF_A_KIND = 3


def caveats(log: Iterable[Notice]) -> list[str]:
    """Whatever was set aside, left unread, guessed or found not to add up."""
    return _worded(each for each in log if each.kind not in (*_ROUTINE, _WITH_THE_PARTS))


def _worded(log: Iterable[Notice]) -> list[str]:
    log = [each for each in log if each.category not in ("summary", "filter", "info", "detail")]
    aside = ", ".join(map(str, _added_up(each for each in log if each.category == "set_aside")))
    others = _sentences(each for each in log if each.category != "set_aside")
    if not aside:
        return others
    return [f"Set aside from the whole source, and in no count of shots or xG: {aside}.", *others]


def methods(log: Sequence[Notice]) -> list[str]:
    """Whose xG was used, the league's level, the tie-break and the like, and what is always set aside."""
    used = _sentences(each for each in log if each.category == "info" and each.kind not in _SAID_ELSEWHERE)
    return used + _worded(each for each in log if each.kind in _ROUTINE)


def largest_of_each(log: Iterable[Notice]) -> list[Notice]:
    """Parts of a page note the same gap in more or fewer shots. The largest count covers them all."""
    largest: dict[tuple[str, ...], Notice] = {}
    for each in log:
        key = (each.kind,) if each.kind == "league_level" else (each.kind, *each.details.values())
        largest[key] = max(largest.get(key, each), each, key=lambda notice: notice.count)
    return list(largest.values())


def _added_up(log: Iterable[Notice]) -> list[Notice]:
    """One notice for those of several files that differ only in their count."""
    merged: dict[tuple[str, ...], Notice] = {}
    for each in log:
        key = (each.kind, *each.details.values())
        merged[key] = replace(each, count=each.count + merged[key].count) if key in merged else each
    return list(merged.values())


def _sentences(log: Iterable[Notice]) -> list[str]:
    kinds: dict[str, list[str]] = {}
    for each in _added_up(log):
        kinds.setdefault(each.kind, []).append(plain(str(each)))
    lines = []
    for said in kinds.values():
        more = f" There are {len(said) - 1:,} more notes like this." if len(said) > _MAX_OF_A_KIND else ""
        lines += [said[0] + more] if more else said
    return list(dict.fromkeys(filter(None, lines)))

"""Providers' tables whose columns someone has renamed or cut down, known by their exact labels."""

from collections.abc import Iterable
from dataclasses import replace

from goalmouth.data import pitch
from goalmouth.readers.tables.layout import Layout
from goalmouth.readers.tables.providers import (
    fotmob,
    plain,
    sofascore,
    statsbomb,
    statsbomb_events,
    understat,
)
from goalmouth.readers.tables.synonyms import HEADERS, means


def _renamed(layout: Layout) -> Layout:
    """The layout with the usual headers in place of its own, but for columns that only it has."""
    headers = {
        name: spelt
        for name, spelt in layout.headers.items()
        if name not in (*HEADERS, *statsbomb_events.HEADERS)
    }
    labels = {name: each for name, each in layout.labels.items() if name not in ("event", "own_goal")}
    return replace(layout, signs=(), headers=headers, labels=labels, enrich=None)


# Opta calls a blocked shot saved too.
_OPTA_OUTCOMES = means("SavedShot", is_goal=False)
_OPTA = Layout("opta", "Opta", pitch=pitch.OPTA, labels=dict.fromkeys(("event", "outcome"), _OPTA_OUTCOMES))
# Wyscout's newer feed. Its tags for a possession say how that began, and not how the shot was struck.
_WYSCOUT_TAGS = replace(
    plain.PLAIN,
    title="a plain table with Wyscout's tags",
    pitch=pitch.WYSCOUT,
    labels={"description": means("free kick, direct free kick", play_pattern="free_kick")},
)

# A table is the first provider's that has, among its headers and labels, all of any one of its sets.
_SIGNATURES = (
    (
        _renamed(understat.LAYOUT),
        ["MissedShots+BlockedShot", "MissedShots+OpenPlay", "SavedShot+BlockedShot", "SavedShot+OpenPlay"],
    ),
    (_renamed(understat.SOCCERDATA), ["Missed Shot+Blocked Shot+Saved Shot+Open Play+From Corner"]),
    (_renamed(fotmob.LAYOUT), ["AttemptSaved"]),
    (_OPTA, ["MissedShots", "SavedShot"]),
    (
        _renamed(sofascore.LAYOUT),
        ["right-foot+miss", "right-foot+save", "left-foot+miss", "assisted+fast-break"],
    ),
    (
        _renamed(statsbomb.LAYOUT),
        ["Off T", "Wayward", "From Throw In", "From Goal Kick", "statsbomb_xg"],
    ),
    (
        Layout("wyscout", "Wyscout", pitch=pitch.WYSCOUT),
        ["Free kick shot", "head/body"],
    ),
    (_WYSCOUT_TAGS, ["opportunity+touch_in_box"]),
    (
        replace(plain.PLAIN, title="FBref", yards=True),
        [
            "SCA 1_player",
            "SCA 1",
            "sca_1_player",
            "SCA1_Player",
            "Event_SCA_1",
            "Off Target+Woodwork+Half volley",
        ],
    ),
)


def layout_by_labels(texts: Iterable[str]) -> Layout:
    seen = set(texts)
    fitting = (
        layout for layout, sets in _SIGNATURES if any(seen.issuperset(each.split("+")) for each in sets)
    )
    return next(fitting, plain.PLAIN)

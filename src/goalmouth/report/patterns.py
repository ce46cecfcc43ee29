"""Sentences on how a team creates and concedes. Only a row that `chances` marks is set against the league."""

from collections.abc import Mapping

import polars as pl

from goalmouth.analysis.chances import beyond_level, marked
from goalmouth.analysis.significance import MARKED
from goalmouth.data.names import counted
from goalmouth.plots.wording import Row, percent, player_name
from goalmouth.report.findings import Finding

# The label whose one row is all of a team's chances.
OVERALL = "provider"
# The rows that tell a coach something. The other kinds of key pass repeat a situation.
_PHRASES = {
    "situation": {
        "open_play": "in open play",
        "counter": "on the counter-attack",
        "corner": "from corners",
        "indirect_free_kick": "from free kicks played in",
        "direct_free_kick": "from direct free kicks",
        "throw_in": "from throw-ins",
        "set_piece": "from set pieces other than corners and direct free kicks",
        "penalty": "from penalties",
    },
    "assist": {"cross": "from crosses", "cut_back": "from cut-backs", "through_ball": "from through balls"},
    "flank": {"left": "down their left", "centre": "through the middle", "right": "down their right"},
    "match_time": {
        "1-15": "in the first quarter of an hour",
        "16-30": "from minute 16 to 30",
        "31-45": "in the quarter of an hour before half-time",
        "46-60": "in the quarter of an hour after half-time",
        "61-75": "from minute 61 to 75",
        "76-90": "in the last quarter of an hour",
    },
    "game_state": {"ahead": "when ahead", "level": "when level", "behind": "when behind"},
}
LABELS = tuple(_PHRASES)
_KINDS = dict(zip(LABELS, ("situation", "kind of pass", "flank", "time of the match", "score"), strict=True))
_VERBS = {"for": "create", "against": "concede"}
_SET_PIECES = ("corner", "indirect_free_kick", "throw_in", "set_piece")
# Counts by situation would mislead if it were known for less than this share.
_KNOWN = 0.9
_MOST_SENTENCES = 2
# Nobody is a target at set pieces with less of the shots than this.
_FEWEST_SHOTS, _LEAST_SHARE = 5, 1 / 8


def marked_together(leagues: Mapping[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    """`league_chances` by label. Half the error allowed is the totals', and the rest share half."""
    if OVERALL not in leagues:
        return {}
    parts = {by: table for by, table in leagues.items() if by != OVERALL}
    [totals] = marked([leagues[OVERALL]], families=2)
    tables = (beyond_level(table, totals) for table in marked(list(parts.values()), families=2))
    return {OVERALL: totals, **dict(zip(parts, tables, strict=True))}


def of_side(tables: Mapping[str, pl.DataFrame], side: str) -> list[Finding]:
    """What stands out in a team's attack or defence, from its rows of the tables `marked_together`."""
    whole = tables[OVERALL].filter(side=side)
    if whole.is_empty():
        return []
    overall, verb = whole.row(0, named=True), _VERBS[side]
    rows = [
        {**row, "by": by, "phrase": _phrase(by, row[by], side)}
        for by in LABELS
        if by in tables
        for row in tables[by].filter(side=side).iter_rows(named=True)
        if row[by] in _PHRASES[by]
    ]
    if overall["q_value"] is None:
        return _uncompared(rows, verb)
    apart = [row for row in rows if row["mark"]]
    # A team that is far from the league in all is so in most rows. A row has a sentence of its own only if
    # chance does not explain how much further out it is.
    general = [
        row for row in apart if row["mark"] == overall["mark"] and row["p_level"] * len(rows) >= MARKED
    ]
    particular = sorted((row for row in apart if row not in general), key=lambda row: row["q_value"])
    tested = listed([*dict.fromkeys(_KINDS[row["by"]] for row in rows if row["q_value"] is not None)], "or")
    found = []
    if overall["mark"]:
        evidence = _rates(overall)
        if general:
            evidence += f" It shows {listed([row['phrase'] for row in general])}"
            evidence += ", much as it would for any team of that level."
        elif tested and not particular:
            evidence += f" No one {tested} stands out."
        found.append(Finding(f"They {verb} {overall['mark']} than the league.", evidence))
    elif not apart:
        evidence = f"{_rates(overall)} Chance could explain that gap"
        evidence += f", and any gap by {tested}." if tested else "."
        found.append(Finding(f"Nothing stands out in how they {verb}.", evidence))
    for row in particular[:_MOST_SENTENCES]:
        evidence = f"{_rates(row)} That is {counted(row['shots'], 'shot')}"
        evidence += "." if row["goals"] is None else f" and {counted(row['goals'], 'goal')}."
        if row["by"] == "game_state":
            evidence += (
                " Take care: strong teams are ahead most and weak ones behind, which sways that average."
            )
        found.append(Finding(f"They {verb} {row['mark']} than the league {row['phrase']}.", evidence))
    if rest := particular[_MOST_SENTENCES:]:
        also = listed([f"{row['mark']} {row['phrase']}" for row in rest])
        found[-1] = Finding(found[-1].claim, f"{found[-1].evidence} They also {verb} {also}.")
    return found


def threats(squad: pl.DataFrame, shots: pl.DataFrame) -> list[Finding]:
    """Who gets and who makes the chances, from the team's rows of `players` and its shots."""
    figure, aside = ("npxg", "non-penalty ") if squad["npxg"].count() else ("xg", "")
    if squad.height < 2 or not squad[figure].sum():
        return []
    shooter = squad.sort(figure, descending=True, nulls_last=True, maintain_order=True).row(0, named=True)
    in_all = shots.filter(pl.col("shot_type").ne_missing("penalty"))["xg"].sum()
    goals = shooter["np_goals" if aside else "goals"]
    claim = f"{player_name(shooter['name'])} is the main threat"
    evidence = f"{player_name(shooter['name'])} has {percent(shooter[figure] / in_all)} of their {aside}xG"
    evidence += "." if goals is None else f", and {counted(goals, 'goal')} from it."
    passers = squad.filter(pl.col("xg_assisted") > 0).sort(
        "xg_assisted", descending=True, maintain_order=True
    )
    for passer in passers.head(1).iter_rows(named=True):
        same = passer["id"] == shooter["id"]
        claim += (
            " and the main supplier" if same else f", and {player_name(passer['name'])} the main supplier"
        )
        evidence += (
            f" {player_name(passer['name'])} set up {counted(passer['key_passes'], 'shot')}, "
            f"worth {passer['xg_assisted']:.1f} xG."
        )
    return [Finding(f"{claim}.", evidence)]


def set_pieces(shots: pl.DataFrame) -> list[Finding]:
    """Who shoots, and who delivers, when a set piece is played in. The shots need their ``situation``."""
    played_in = shots.filter(pl.col("situation").cast(pl.String).is_in(_SET_PIECES))
    targets = most_often(played_in, "player")
    known = 1 - shots["situation"].null_count() / shots.height
    if not targets or targets[0][1] < max(_FEWEST_SHOTS, _LEAST_SHARE * played_in.height) or known < _KNOWN:
        return []
    # Second place is named only if it is not shared.
    named = [each for each in targets[:2] if len(targets) < 3 or each[1] > targets[2][1]] or targets[:3]
    who = listed([str(player_name(name)) for name, _ in named])
    evidence = (
        f"{'They' if len(named) > 1 else who} took {listed([str(count) for _, count in named])} of the "
        f"{played_in.height:,} shots from corners, throw-ins and free kicks played in."
    )
    for name, count in most_often(played_in, "assist_player")[:1]:
        evidence += f" {player_name(name)} set up {count} of the {played_in.height:,}."
    return [Finding(f"At set pieces, watch {who}.", evidence)]


def recent(form: pl.DataFrame, count: int = 5) -> list[Finding]:
    """The last few results, from a team's `form`."""
    last = form.tail(count)
    figures = last.select("goals_for", "goals_against", "xg_for", "xg_against", "points")
    if form.height <= count or figures.null_count().sum_horizontal().item():
        return []
    margin = (last["goals_for"] - last["goals_against"]).sign().to_list()
    results = [
        f"{word} {margin.count(sign)}"
        for word, sign in (("won", 1), ("drew", 0), ("lost", -1))
        if sign in margin
    ]
    made, allowed = (last[f"xg_{side}"].to_numpy().mean() for side in _VERBS)
    return [
        Finding(
            f"Of their last {count} matches they {listed(results)}.",
            f"Per match they had {made:.2f} xG for and {allowed:.2f} against. "
            "So few matches say little about a change of level.",
        )
    ]


def most_often(shots: pl.DataFrame, role: str) -> list[tuple[str, int]]:
    """The players in a role, with how many of the shots each had it for, the most first."""
    counts = shots.drop_nulls(f"{role}_id").group_by("provider", f"{role}_id").agg(pl.first(role), pl.len())
    return counts.sort("len", role, descending=[True, False]).select(role, "len").rows()


def _phrase(by: str, value: str, side: str) -> str:
    # A flank is the attackers', so their left is the defending team's right.
    if by == "flank" and side == "against":
        value = {"left": "right", "right": "left"}.get(value, value)
    return _PHRASES[by][value]


def _rates(row: Row) -> str:
    return f"{row['xg_per_90']:.2f} xG per 90 minutes, where the average is {row['league_xg_per_90']:.2f}."


def _uncompared(rows: list[dict[str, object]], verb: str) -> list[Finding]:
    situations: list[Row] = [row for row in rows if row["by"] == "situation" and row["share"]]
    if len(situations) < 2 or sum(row["share"] for row in situations) < _KNOWN:
        return []
    first, second, *_ = sorted(situations, key=lambda row: -row["share"])
    return [
        Finding(
            f"They {verb} {percent(first['share'])} of their xG {first['phrase']}, and "
            f"{percent(second['share'])} {second['phrase']}.",
            "The data has no league to show whether that is unusual.",
        )
    ]


def listed(things: list[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))

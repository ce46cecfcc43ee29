"""The sentences at the top of a report, computed from its results."""

import math
from typing import NamedTuple

import polars as pl

from goalmouth.analysis import inputs
from goalmouth.analysis.league import season_name
from goalmouth.analysis.verdicts import TAIL, Tally
from goalmouth.data.dataset import Dataset
from goalmouth.data.names import counted, listing
from goalmouth.data.schema import is_penalty
from goalmouth.plots.wording import (
    Row,
    chance_phrase,
    percent,
    player_name,
    score_line,
    team_name,
    totals_phrase,
)

_FALSE_DISCOVERY_RATE = 0.05
# To be called the best takes this many shots on target, and this share of the busiest keeper's.
_MIN_ON_TARGET, _MIN_WORKLOAD = 10, 0.25
_MIN_MATCHES = 3


class Finding(NamedTuple):
    claim: str
    evidence: str
    unusual: bool = False


def goals_against_xg(who: str, data: Dataset) -> Finding:
    """Goals against xG, with the probability of a count so far out."""
    if data.shots["is_goal"].is_null().all():
        claim = f"{who} took {totals_phrase(data.shots)}."
        return Finding(claim, "Outcomes are missing, so finishing cannot be judged.")
    tally = Tally.of(data)
    claim = f"{who} scored {totals_phrase(tally.shots)}."
    if tally.fixed and len(data) == len(inputs.peers(data)):
        return Finding(claim, _level(tally))
    ahead = tally.ahead
    as_given, at_level = tally.tails(upper=ahead)
    verdict = "That is unusual" if at_level < TAIL else "That is within the reach of luck"
    if at_level < TAIL and not tally.fixed:
        verdict += f", unless the xG runs {'low' if ahead else 'high'} here"
    amount, chance = "many" if ahead else "few", chance_phrase(at_level, as_given)
    evidence = f"{verdict}: with average finishing, the chance of so {amount} is {chance}."
    if tally.fixed:
        evidence += f" The league's average from such shots is {tally.at_level.mean:.1f} goals."
    return Finding(claim, evidence, at_level < TAIL)


def _level(tally: Tally) -> str:
    """A whole league cannot finish better than its own average, so its goals test the xG."""
    ahead = tally.goals >= tally.as_given.mean
    off = tally.tails(upper=ahead)[0] < TAIL
    verdict = f"so the xG runs {'low' if ahead else 'high'} here" if off else "as near to 1 as luck allows"
    return f"That is {tally.goals / tally.as_given.mean:.2f} goals for each xG, {verdict}."


def best_chance(shots: pl.DataFrame) -> list[Finding]:
    non_penalty = shots.filter(~is_penalty())
    aside = ", penalties aside," if non_penalty.height < shots.height else ""
    endings = {True: ", and was scored", False: ", and was not scored", None: ""}
    return [
        Finding(
            f"The best chance{aside} was worth {shot['xg']:.2f} xG{endings[shot['is_goal']]}.", _shooter(shot)
        )
        for shot in _top(non_penalty, pl.col("xg")).iter_rows(named=True)
    ]


def unlikeliest_goal(shots: pl.DataFrame) -> list[Finding]:
    goals = shots.filter("is_goal")
    which = "least likely goal" if goals.height > 1 else "one shot that went in"
    return [
        Finding(f"The {which} came from a chance of {percent(goal['xg'])}.", _shooter(goal))
        for goal in _top(goals, -pl.col("xg")).iter_rows(named=True)
    ]


def extremes(players: pl.DataFrame) -> list[Finding]:
    """The players furthest above and below their xG, from a finishing table."""
    players, found = players.drop_nulls("id"), []
    for sign, side, amount, tail in ((1, "above", "many", "p_at_least"), (-1, "below", "few", "p_at_most")):
        for row in _top(players, pl.col("goe") * sign).iter_rows(named=True):
            if players.height > 1 and row["goe"] * sign >= 0.5:
                record = f"{counted(row['goals'], 'goal')} from {row['xg']:.{2 if row['xg'] < 1 else 1}f}"
                chance = chance_phrase(row[f"league_{tail}"], row[tail])
                claim = f"{player_name(row['name'])} finished furthest {side} xG, with {record}."
                evidence = (
                    f"The chance that an average player scores so {amount} from those shots is {chance}."
                )
                found.append(Finding(claim, evidence))
    return found


def significant_finishers(players: pl.DataFrame) -> list[Finding]:
    """The players whose finishing is significant after the false-discovery correction."""
    players = players.drop_nulls("id")
    if players.height < 5:
        return []
    clear = players.filter(pl.col("q_value") < _FALSE_DISCOVERY_RATE).sort("q_value", maintain_order=True)
    who = listing(
        f"{player_name(name)} ({counted(goals, 'goal')} where an average player scores {xg:.1f})"
        for name, goals, xg in clear.select("name", "goals", "league_xg").rows()
    )
    claim = (
        f"Luck is a poor explanation for {who}." if who else "No player's finishing can be told from luck."
    )
    evidence = "Among so many players some are bound to run hot or cold, and this allows for that."
    if clear["league_level"].has_nulls():
        evidence += " It does not allow for the xG running high or low here."
    return [Finding(claim, evidence)]


def shrunken_estimate(row: Row) -> Finding:
    low, high = round(row["finishing_low"], 2), round(row["finishing_high"], 2)
    verdict = "includes" if low <= 1 <= high else "lies above" if low > 1 else "lies below"
    return Finding(
        f"In the long run, expect {row['finishing']:.2f} goals for each one by an average player.",
        f"The 90% interval, {low:.2f} to {high:.2f}, {verdict} the 1.00 of an average finisher.",
    )


def shot_stopping(keepers: pl.DataFrame) -> list[Finding]:
    """The best of the keepers who faced enough to be compared, or else the busiest, from a table of them."""
    busiest = _top(keepers, pl.col("on_target")).row(0, named=True)
    enough = max(_MIN_ON_TARGET, math.ceil(_MIN_WORKLOAD * busiest["on_target"]))
    regulars = keepers.filter(pl.col("on_target") >= enough)
    keeper, rank = busiest, ""
    if regulars.height > 1:
        keeper = _top(regulars, pl.col("goals_prevented")).row(0, named=True)
        rank = f", the best record of the {regulars.height:,} who faced {enough:,} or more shots on target"
    elif keepers.height > 1 and regulars.is_empty():
        return []
    prevented = keeper["goals_prevented"]
    margin = f"{abs(prevented):.1f} goals {'fewer' if prevented >= 0 else 'more'} than"
    if abs(prevented) < 0.05:
        margin = "as many goals as"
    amount, tail = ("few", "p_prevented") if prevented >= 0 else ("many", "p_conceded")
    claim = f"{player_name(keeper['name'])} conceded {margin} an average keeper would{rank}."
    evidence = (
        f"{counted(keeper['on_target'], 'shot')} on target brought {counted(keeper['conceded'], 'goal')}, "
        f"where an average keeper concedes {keeper['league_post_shot_xg']:.1f}. "
        f"The chance of so {amount} is {percent(keeper[tail])}."
    )
    return [Finding(claim, evidence, keeper[tail] < TAIL)]


def standings(table: pl.DataFrame) -> list[Finding]:
    found = []
    # A side that played once or twice can top any average.
    enough = max(_MIN_MATCHES, math.ceil(table["rated"].to_numpy().max() / 2))
    regulars = table.filter(pl.col("rated") >= enough)
    if regulars.height > 1:
        edge = pl.col("xg_for_per_match") - pl.col("xg_against_per_match")
        best = _top(regulars, edge).row(0, named=True)
        among = f" of the teams with {enough} or more matches" * (regulars.height < table.height)
        found.append(Finding(f"{_team(best, table)} had the best balance of chances{among}.", _balance(best)))
    for sign, word in ((1, "above"), (-1, "below")):
        gap = pl.col("points_over_expected") * sign
        for row in _top(table.filter(gap >= 1), gap).iter_rows(named=True):
            claim = f"{_team(row, table)} ran furthest {word} what the shots deserved."
            found.append(Finding(claim, f"They took {_points(row)}."))
    return found


def team_season(row: Row, table: pl.DataFrame) -> Finding:
    team = _team(row, table)
    if row["points"] is None:
        if row["xpts"] is None:
            return Finding(f"{team} played {counted(row['played'], 'match', 'matches')}.", _balance(row))
        return Finding(
            f"The shots in the matches of {team} were worth {row['xpts']:.1f} points.", _balance(row)
        )
    return Finding(f"{team} took {_points(row)}.", _balance(row))


def upset(results: pl.DataFrame, team_id: str | None = None) -> list[Finding]:
    """The least likely win by anyone, or by one team, among the results that are certain."""
    margin = pl.col("home_score") - pl.col("away_score")
    wins = results.filter(margin != 0, pl.col("score_from") != "shots").with_columns(
        chance=pl.when(margin > 0).then("p_home").otherwise("p_away"),
        winner=pl.when(margin > 0).then("home_id").otherwise("away_id"),
    )
    wins = wins.filter(pl.col("chance") < 1 / 3, (pl.col("winner") == team_id) if team_id else True)
    return [
        Finding(
            f"{'Their' if team_id else 'The'} least likely win was {score_line(match)}.",
            f"The xG was {match['home_xg']:.1f} to {match['away_xg']:.1f}, and those shots give "
            f"the winners a chance of {percent(match['chance'])}.",
        )
        for match in _top(wins, -pl.col("chance")).iter_rows(named=True)
    ]


def result(match: Row) -> list[Finding]:
    match = {**match, **{end: team_name(match[end]) for end in ("home", "away")}}
    more, less = ("home", "away") if match["home_xg"] >= match["away_xg"] else ("away", "home")
    close = match[f"{more}_xg"] - match[f"{less}_xg"] < 0.25
    likeliest = f"{match['likeliest_home']}\N{EN DASH}{match['likeliest_away']}"
    made = [
        f"{match[f'{end}_xg']:.2f} xG from {counted(match[f'{end}_shots'], 'shot')}" for end in (more, less)
    ]
    return [
        Finding(
            "The chances were about even." if close else f"{match[more]} had the better chances.",
            f"{match[more]} made {made[0]}, and {match[less]} {made[1]}.",
        ),
        Finding(
            f"From those shots, {match[more]} would win {percent(match[f'p_{more}'])} of the time.",
            f"{match[less]} would win {percent(match[f'p_{less}'])}, with {percent(match['p_draw'])} drawn. "
            f"The likeliest score is {match['home']} {likeliest} {match['away']}.",
        ),
    ]


def _top(rows: pl.DataFrame, by: pl.Expr) -> pl.DataFrame:
    """The first of the rows with the highest value, if there are any."""
    return rows.sort(by, descending=True, nulls_last=True, maintain_order=True).head(1)


def _shooter(shot: Row) -> str:
    who, against = player_name(shot["player"]), shot["opponent"] and team_name(shot["opponent"])
    who = who or (shot["team"] and team_name(shot["team"]))
    return f"It fell to {who}{f', against {against}' if against else ''}." if who else ""


def _team(row: Row, table: pl.DataFrame) -> str:
    several = table.select("competition", "season").n_unique() > 1
    return team_name(row["team"]) + f" ({season_name(row)})" * several


def _balance(row: Row) -> str:
    averages = {side: row[f"xg_{side}_per_match"] for side in ("for", "against")}
    sides = [f"{xg:.2f} xG {side}" for side, xg in averages.items() if xg is not None]
    played = counted(row["rated"] or row["played"], "match", "matches")
    return f"Over {played} they averaged {' and '.join(sides)}." if sides else ""


def _points(row: Row) -> str:
    points, results = counted(row["points"], "point"), row["won"] + row["drawn"] + row["lost"]
    if results == row["rated"] == row["played"]:
        return f"{points} against an expected {row['xpts']:.1f}"
    taken, gap = f"{points} from {counted(results, 'result')}", row["points_over_expected"]
    if gap is None:
        return taken
    return (
        f"{taken}: {abs(gap):.1f} {'more' if gap >= 0 else 'fewer'} than expected, where the shots are known"
    )

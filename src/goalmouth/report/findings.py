"""Results put into sentences, which claim no more than the figures allow."""

import polars as pl

from goalmouth.analysis.distribution import goal_distribution
from goalmouth.data.names import counted, listing
from goalmouth.plots.wording import Row, percent, score_line, tally

# A tail below this is outside the central 95% of what luck gives.
_RARE = 0.025
_FALSE_DISCOVERIES = 0.05


def record(lead: str, shots: pl.DataFrame) -> str:
    """A tally against its chances, after a lead such as "Team A scored"."""
    if shots["is_goal"].has_nulls():
        return f"There were {tally(shots)}. Not every outcome is known, so finishing cannot be judged."
    goals, expected = int(shots["is_goal"].sum()), goal_distribution(shots["xg"])
    ahead = goals >= expected.mean
    chance = expected.at_least(goals) if ahead else expected.at_most(goals)
    verdict = "which is unusual" if chance < _RARE else "so this is within the reach of luck"
    return (
        f"{lead} {tally(shots)}. Average finishing brings that {'many or more' if ahead else 'few or fewer'} "
        f"{percent(chance)} of the time, {verdict}."
    )


def best_chance(shots: pl.DataFrame) -> list[str]:
    in_play = shots.filter(pl.col("shot_type").ne_missing("penalty"))
    if in_play.is_empty():
        return []
    shot = in_play.top_k(1, by="xg").row(0, named=True)
    aside = ", penalties aside," if in_play.height < shots.height else ""
    ending = {True: ", and was scored", False: ", and was not scored", None: ""}[shot["is_goal"]]
    return [f"The best chance{aside} was worth {shot['xg']:.2f} xG{_whose(shot)}{ending}."]


def unlikeliest_goal(shots: pl.DataFrame) -> list[str]:
    return [
        f"The least likely goal came from a chance of {percent(goal['xg'])}{_whose(goal)}."
        for goal in shots.filter("is_goal").bottom_k(1, by="xg").iter_rows(named=True)
    ]


def extremes(players: pl.DataFrame) -> list[str]:
    """The players furthest above and below their xG, from a finishing table."""
    players = players.drop_nulls("id")
    if players.height < 2:
        return []
    ends = [
        (players.row(0, named=True), "above", "many", 1),
        (players.row(-1, named=True), "below", "few", -1),
    ]
    return [
        f"{row['name']} finished furthest {side} xG, with {counted(row['goals'], 'goal')} from {row['xg']:.1f}. "
        f"An average player scores as {amount} from those shots "
        f"{percent(row['p_at_least' if sign > 0 else 'p_at_most'])} of the time."
        for row, side, amount, sign in ends
        if row["goe"] * sign >= 0.5
    ]


def beyond_luck(players: pl.DataFrame) -> list[str]:
    """Who still stands out once the number of players is allowed for."""
    players = players.drop_nulls("id")
    if players.height < 5:
        return []
    clear = players.filter(pl.col("q_value") < _FALSE_DISCOVERIES)
    lead = f"Among {players.height:,} players, some will run hot or cold by chance. Allowing for that,"
    if clear.is_empty():
        return [f"{lead} nobody's finishing can be told apart from luck."]
    who = listing(f"{name} ({goe:+.1f} goals)" for name, goe in clear.select("name", "goe").rows())
    return [f"{lead} luck is a poor explanation only for {who}."]


def long_run(player: Row) -> str:
    low, high = player["finishing_low"], player["finishing_high"]
    verdict = "cannot be told from" if low <= 1 <= high else "is above" if low > 1 else "is below"
    return (
        f"In the long run, expect {player['finishing']:.2f} goals for each xG (90% interval {low:.2f} to "
        f"{high:.2f}), which {verdict} the 1.00 of an average finisher."
    )


def keeping(keeper: Row, *, best: bool) -> str:
    lead = "prevented the most goals, conceding" if best else "conceded"
    return (
        f"{keeper['name']} {lead} {keeper['conceded']} from {counted(keeper['on_target'], 'shot')} on target "
        f"worth {keeper['post_shot_xg']:.1f} post-shot xG. An average keeper concedes as few "
        f"{percent(keeper['p_prevented'])} of the time."
    )


def standings(table: pl.DataFrame) -> list[str]:
    edge = pl.col("xg_for_per_match") - pl.col("xg_against_per_match")
    # A side that played once or twice can top any average.
    regulars = table.filter(pl.col("played") >= pl.max("played") / 2)
    best = regulars.top_k(1, by=edge).row(0, named=True)
    luck = table.sort("points_over_expected")
    found = [f"{_team(best, table)} had the best balance of chances: {_balance(best)}."]
    for row, word, sign in ((luck.row(-1, named=True), "above", 1), (luck.row(0, named=True), "below", -1)):
        if row["points_over_expected"] * sign >= 1:
            found.append(
                f"{_team(row, table)} ran furthest {word} what the shots deserved, with {_points(row)}."
            )
    return found


def campaign(row: Row, table: pl.DataFrame) -> str:
    played = counted(row["played"], "match", "matches")
    return f"In {played}, {_team(row, table)} averaged {_balance(row)}, and took {_points(row)}."


def upset(results: pl.DataFrame) -> list[str]:
    margin = pl.col("home_score") - pl.col("away_score")
    chance = pl.when(margin > 0).then("p_home").when(margin < 0).then("p_away")
    wins = results.with_columns(chance=chance).filter(pl.col("chance") < 1 / 3)
    return [
        f"The least deserved win was {score_line(match)}, with xG of {match['home_xg']:.1f} to "
        f"{match['away_xg']:.1f}: those shots bring that win {percent(match['chance'])} of the time."
        for match in wins.bottom_k(1, by="chance").iter_rows(named=True)
    ]


def result(match: Row) -> list[str]:
    more, less = ("home", "away") if match["home_xg"] >= match["away_xg"] else ("away", "home")
    close = match[f"{more}_xg"] - match[f"{less}_xg"] < 0.3
    lead = f"The chances were even: {match[more]} made" if close else f"{match[more]} had the better chances:"
    made = [
        f"{match[f'{end}_xg']:.2f} xG from {counted(match[f'{end}_shots'], 'shot')}" for end in (more, less)
    ]
    return [
        f"{lead} {made[0]}, against {made[1]} for {match[less]}.",
        f"If every shot were taken again, {match[more]} would win {percent(match[f'p_{more}'])} of the time and "
        f"{match[less]} {percent(match[f'p_{less}'])}, with {percent(match['p_draw'])} drawn. The likeliest "
        f"score is {match['likeliest_home']}\N{EN DASH}{match['likeliest_away']}.",
    ]


def _whose(shot: Row) -> str:
    who = " ".join(filter(None, [shot["player"], shot["opponent"] and f"against {shot['opponent']}"]))
    return f" ({who})" if who else ""


def _team(row: Row, table: pl.DataFrame) -> str:
    several = table["team_id"].is_duplicated().any()
    when = " ".join(filter(None, [row["competition"], row["season"]]))
    return f"{row['team']} ({when})" if several and when else str(row["team"])


def _balance(row: Row) -> str:
    return f"{row['xg_for_per_match']:.2f} xG for and {row['xg_against_per_match']:.2f} against per match"


def _points(row: Row) -> str:
    return f"{counted(row['points'], 'point')} against an expected {row['xpts']:.1f}"

"""Every sentence of a report is a claim. Over many simulated leagues, each must agree with the shots."""

import re
from collections import Counter

import polars as pl
import pytest
from scipy.stats import poisson_binom

import goalmouth as gm
from goalmouth.analysis import inputs
from goalmouth.analysis.notes import collecting
from goalmouth.plots.layout import offscreen
from goalmouth.plots.wording import percent
from goalmouth.report import findings, patterns
from goalmouth.report.builder import ReportBuilder
from goalmouth.report.kinds import build_report

SCORE = r"(Team \w) (\d+)\u2013(\d+) (Team \w)"
CLAIMS = {}


def claim(pattern):
    def register(check):
        CLAIMS[pattern] = check
        return check

    return register


def tail(xg, goals, amount):
    return poisson_binom.sf(goals - 1, xg) if amount == "many" else poisson_binom.cdf(goals, xg)


def shots_of(data, subject, who):
    if who in ("Their opponents", "Opponents"):
        return data.filter(**subject, side="against").shots
    return data.shots if who == "These players" else data.filter(**subject).shots


@claim(r"(.+) scored (\d+) goals? from (\d+) shots? worth ([\d.]+) xG\. (.*)")
def tally(data, subject, who, goals, count, xg, evidence):
    shots = shots_of(data, subject, who)
    assert (int(goals), int(count)) == (shots["is_goal"].sum(), shots.height)
    assert float(xg) == pytest.approx(shots["xg"].sum(), abs=0.051)
    if ratio := re.match(r"That is ([\d.]+) goals for each xG", evidence):
        assert float(ratio[1]) == pytest.approx(int(goals) / shots["xg"].sum(), abs=0.0051)
        return
    amount, stated = re.search(r"so (many|few) is \D?([\d.]+)%", evidence).groups()
    average = re.search(r"such shots is ([\d.]+) goals", evidence)
    margin = int(goals) - (float(average[1]) if average else shots["xg"].sum())
    assert abs(margin) < 0.06 or (margin > 0) == (amount == "many")
    assert percent(tail(shots["xg"].to_list(), int(goals), amount)) in evidence
    assert float(stated) == 2.5 or ("unusual" in evidence) == (float(stated) < 2.5)


@claim(r"(.+) finished furthest (above|below) xG, with (\d+) goals? from .* so (many|few) (.*)")
def extreme(data, subject, name, side, goals, amount, evidence):
    shots = data.filter(**subject).shots
    gaps = shots.group_by("player").agg(gap=(pl.col("is_goal") - pl.col("xg")).sum()).sort("gap")
    assert (name, amount) == ((gaps["player"][-1], "many") if side == "above" else (gaps["player"][0], "few"))
    own = shots.filter(player=name)
    assert int(goals) == own["is_goal"].sum()
    assert percent(tail(own["xg"].to_list(), int(goals), amount)) in evidence


@claim(r"(No player's finishing can be told from luck|Luck is a poor explanation for .+?)\. Among.*")
def beyond_luck(data, subject, said):
    flagged = gm.finishing(data).filter(pl.col("q_value") < 0.05)["name"]
    assert set(re.findall(r"Player \w+", said)) == set(flagged)


@claim(rf"(The|Their) least likely win was {SCORE}\. .* a chance of (.+)\.")
def upset(data, subject, whose, home, scored, conceded, away, chance):
    assert data.matches.filter(home=home, away=away, home_score=int(scored), away_score=int(conceded)).height
    wins = [
        (match[f"p_{end}"], match[end])
        for match in gm.matches(data).iter_rows(named=True)
        for end, other in (("home", "away"), ("away", "home"))
        if match[f"{end}_score"] > match[f"{other}_score"] and subject.get("team") in (None, match[end])
    ]
    assert (chance, home if int(scored) > int(conceded) else away) == (percent(min(wins)[0]), min(wins)[1])


@claim(
    r"(Player \w+) conceded (.+) an average keeper would(.*?)\. "
    r"(\d+) .* brought (\d+) .* concedes ([\d.]+)\. (.*)"
)
def keeper(data, subject, name, margin, rank, faced, conceded, expected, evidence):
    on_target = data.shots.filter(keeper=name).drop_nulls("post_shot_xg")
    assert (int(faced), int(conceded)) == (on_target.height, on_target["is_goal"].sum())
    saved = float(expected) - int(conceded)
    assert not margin.startswith("0.0")
    if abs(saved) > 0.1:
        assert ("fewer" in margin, "so few" in evidence) == (saved > 0, saved > 0)
        assert float(margin.split()[0]) == pytest.approx(abs(saved), abs=0.101)
    if rank:
        least = int(re.search(r"faced (\d+)", rank)[1])
        rivals = gm.finishing(data, "keeper", team=subject.get("team")).filter(pl.col("on_target") >= least)
        assert least >= 10
        assert (rivals.height > 1, rivals["name"][0]) == (True, name)


@claim(r"(Team \w) had the best balance of chances\. Over \d+ matches they averaged ([\d.]+) xG for .*")
def balance(data, subject, team, made):
    def edge(name):
        return data.shots.filter(team=name)["xg"].sum() - data.shots.filter(opponent=name)["xg"].sum()

    assert team == max(data.shots["team"].unique(), key=edge)
    played = data.filter(team=team).matches.height
    assert float(made) == pytest.approx(data.shots.filter(team=team)["xg"].sum() / played, abs=0.0051)


@claim(
    r"(Team \w) (?:ran furthest (above|below) .* They )?took (\d+) points? against an expected ([\d.]+)\..*"
)
def points(data, subject, team, side, taken, expected):
    table = gm.table(data).sort("points_over_expected")
    assert table.filter(team=team).select("points", "xpts").row(0) == pytest.approx(
        (int(taken), float(expected)), abs=0.051
    )
    assert team == {"above": table["team"][-1], "below": table["team"][0], None: subject.get("team")}[side]


@claim(r"The (?:least likely goal|one shot that went in) came from a chance of (.+?)\. It fell to (.+), .*")
def unlikeliest(data, subject, chance, name):
    goal = data.filter(**subject).shots.filter("is_goal").sort("xg").row(0, named=True)
    assert (chance, name) == (percent(goal["xg"]), goal["player"])


@claim(r"The best chance.* was worth ([\d.]+) xG, and was (not )?scored\. It fell to (.+), .*")
def best_chance(data, subject, xg, missed, name):
    shot = data.filter(**subject, penalties=False).shots.sort("xg").row(-1, named=True)
    assert (xg, not missed, name) == (f"{shot['xg']:.2f}", shot["is_goal"], shot["player"])


@claim(r"In the long run, expect ([\d.]+) .* interval, ([\d.]+) to ([\d.]+), (includes|lies \w+) .*")
def long_run(data, subject, ratio, low, high, verdict):
    assert ratio == f"{gm.finishing(data).filter(name=subject['player'])['finishing'].item():.2f}"
    assert verdict == ("lies above" if float(low) > 1 else "lies below" if float(high) < 1 else "includes")


@claim(
    r"(The chances were about even|Team \w had the better chances)\. "
    r"(Team \w) made ([\d.]+) .* and Team \w ([\d.]+) .*"
)
def better_chances(data, subject, said, team, more, less):
    assert float(more) == pytest.approx(data.filter(**subject, team=team).shots["xg"].sum(), abs=0.0051)
    assert 0 <= float(more) - float(less) <= 0.26 if "even" in said else float(more) - float(less) >= 0.24


@claim(rf"From those shots, (Team \w) would win (\S+) of .* The likeliest score is {SCORE}\.")
def chances_of_winning(data, subject, team, chance, home, scored, conceded, away):
    match = gm.matches(data.filter(**subject)).row(0, named=True)
    assert (home, away, chance) == (
        match["home"],
        match["away"],
        percent(match["p_home" if team == home else "p_away"]),
    )
    assert gm.scorelines(data, subject["match"]).row(0)[:2] == (int(scored), int(conceded))


def chances_of(data, subject, by, side):
    return gm.chances(data, by, team=subject["team"], side="for" if side == "create" else "against")


@claim(
    r"(?:They (create|concede) (more|less) than the league|Nothing stands out in how they (\w+))(.*?)\. (.*)"
)
def against_the_league(data, subject, side, mark, other_side, phrase, evidence):
    tables = {by: chances_of(data, subject, by, side or other_side) for by in ("provider", *patterns.LABELS)}
    if phrase:
        rows = [row for by in patterns.LABELS for row in tables[by].filter(mark=mark).iter_rows(named=True)]
    else:
        rows = tables["provider"].rows(named=True)
        assert rows[0]["mark"] == mark
    stated = re.match(r"([\d.]+) xG per 90 minutes, where the average is ([\d.]+)\.", evidence).groups()
    assert stated in [(f"{row['xg_per_90']:.2f}", f"{row['league_xg_per_90']:.2f}") for row in rows]
    if not mark:
        assert not any(tables[by]["mark"].count() for by in ("situation", "match_time", "game_state"))


@claim(
    r"(Player \w+) is the main threat(?:, and (Player \w+))? (?:and )?the main supplier\. .* has (\S+) of .*"
)
def threats(data, subject, shooter, passer, share):
    shots = data.shots.filter(team=subject["team"])
    own = shots.filter(pl.col("shot_type") != "penalty").group_by("player").agg(pl.sum("xg")).sort("xg")
    assert (shooter, share) == (own["player"][-1], percent(own["xg"][-1] / own["xg"].sum()))
    made = shots.drop_nulls("assist_player").group_by("assist_player").agg(pl.sum("xg")).sort("xg")
    assert (passer or shooter) == made["assist_player"][-1]


@claim(r"At set pieces, watch (Player \w+).*\. (?:They|Player \w+) took (\d+).* of the (\d+) shots .*")
def set_pieces(data, subject, target, count, total):
    shots = data.filter(**subject, situation=["corner", "indirect_free_kick", "throw_in"]).shots
    assert (int(count), int(total)) == (shots.filter(player=target).height, shots.height)
    assert int(count) == shots["player"].value_counts()["count"].max()


@claim(r"Of their last 5 matches they (.+?)\. Per match they had ([\d.]+) xG for .*")
def recent(data, subject, results, made):
    last = gm.form(data, subject["team"]).tail(5)
    worth = {"won": 3, "drew": 1, "lost": 0}
    counts = {word: int(count) for word, count in re.findall(r"(won|drew|lost) (\d)", results)}
    assert sum(counts.values()) == 5
    assert sum(worth[word] * count for word, count in counts.items()) == last["points"].sum()
    assert made == f"{last['xg_for'].mean():.2f}"


@claim(
    r"(?:Player \w+ is in the (top|bottom) fifth of|Nothing sets .* apart from) the (\d+) regular (.*?)\. .*"
)
def standing(data, subject, end, peers, skills):
    row = gm.players(data, **subject).row(0, named=True)
    assert int(peers) == row["peers"]
    for words, name in (("getting chances", "npxg"), ("making chances", "xg_assisted")):
        rank = row[f"{name}_percentile"]
        assert (words in skills) == {"top": rank >= 80, "bottom": rank <= 20, None: not 20 < rank < 80}[end]


@claim(r"(Player \w+) set up (\d+) shots? worth ([\d.]+) xG, with (\d+) assists?\..*")
def set_up(data, subject, name, count, xg, assists):
    shots = data.shots.filter(assist_player=name)
    assert (int(count), xg, int(assists)) == (
        shots.height,
        f"{shots['xg'].sum():.2f}",
        shots["is_goal"].sum(),
    )


def test_every_sentence_agrees_with_the_numbers(monkeypatch):
    monkeypatch.setattr(ReportBuilder, "draw", lambda *arguments, **options: None)
    checked = Counter()
    for seed in range(10):
        data = inputs.with_league(gm.score(gm.demo(seed, teams=4 + seed % 4), model="provider"))
        match = data.matches.filter(pl.col("own_goals").list.len() == 0)["match_id"][0]
        for subject in (
            {},
            {"team": "Team B"},
            {"player": "Player A9"},
            {"player": "Player C1"},
            {"match": match},
        ):
            with collecting():
                chosen = data.filter(match=subject.get("match"))
                report = build_report(chosen, subject.get("team"), subject.get("player"), 0, None)
                for finding in [each for part in (report, *report.sections) for each in part.findings]:
                    sentence = re.sub(r"(?<=\d),(?=\d{3})", "", " ".join(finding[:2]))
                    fits = {pattern: re.fullmatch(pattern, sentence) for pattern in CLAIMS}
                    pattern = next((pattern for pattern, found in fits.items() if found), None)
                    assert pattern, f"Nothing checks this sentence: {sentence}"
                    CLAIMS[pattern](data, subject, *fits[pattern].groups())
                    checked[pattern] += 1
    assert min(checked[pattern] for pattern in CLAIMS) >= 5


@pytest.mark.parametrize("seed", range(4))
def test_the_sentences_on_charts_agree_with_the_numbers(seed):
    data = gm.score(gm.demo(seed, teams=6), model="provider")
    table = gm.finishing(data)
    outside = table.filter(pl.min_horizontal("league_p_at_least", "league_p_at_most") < 0.025).height
    shots = data.shots.filter(team="Team B")
    with offscreen():
        assert (
            f" {outside} of {table.height} players" in gm.plot.funnel(data.filter(team="Team B")).get_label()
        )
        said = gm.plot.goal_distribution(data.filter(team="Team B")).get_label()
    goals, side, chance = re.search(r"chance of (\d+) or (more|fewer) is (\S+%)", said).groups()
    assert int(goals) == shots["is_goal"].sum()
    assert chance == percent(tail(shots["xg"].to_list(), int(goals), "many" if side == "more" else "few"))


def keepers(*rows):
    table = pl.DataFrame(rows, ["name", "on_target", "conceded", "league_post_shot_xg"], orient="row")
    prevented = pl.col("league_post_shot_xg") - pl.col("conceded")
    return table.with_columns(goals_prevented=prevented, p_prevented=0.9, p_conceded=0.2)


def test_a_reserve_does_not_have_the_best_record_and_a_poor_keeper_gets_the_upper_tail():
    [finding] = findings.shot_stopping(keepers(("Reserve", 6, 1, 2.5), ("First", 160, 64, 60.0)))
    assert finding.claim == "First conceded 4.0 goals more than an average keeper would."
    assert finding.evidence.endswith("The chance of so many is 20%.")


def test_a_keeper_on_par_concedes_neither_more_nor_fewer():
    [finding] = findings.shot_stopping(keepers(("Even", 30, 9, 8.98)))
    assert finding.claim == "Even conceded as many goals as an average keeper would."

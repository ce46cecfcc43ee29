import polars as pl
import pytest


@pytest.fixture(scope="module")
def ask(run, real_data):
    """Run a command on a season of the real data, and read what it prints."""

    def command(name, *options, season=(53, 106)):
        source = [real_data / "statsbomb", "--competition", season[0], "--season", season[1]]
        done = run(name, *source, "--model", "provider", *options)
        return done.stderr if done.returncode else pl.read_csv(done.stdout.encode())

    return command


def test_one_players_verdict_still_counts_the_shots_she_set_up(ask):
    mead = ask("finishing", "--player", "mead").row(0, named=True)
    assert [mead[name] for name in ("shots", "goals", "goe", "p_at_least")] == pytest.approx(
        [15, 6, 2.896323, 0.053064], abs=1e-6
    )
    assert mead["xg_assisted"] > 0


def test_the_winners_keeper_conceded_twice(ask):
    keepers = ask("finishing", "--by", "keeper", "--team", "England")
    assert keepers.select("name", "goals").rows() == [("Mary Alexandra Earps", 2)]


def test_a_players_goals_come_least_likely_first(ask):
    goals = ask("shots", "--player", "mead", "--goals")
    assert goals.height == 6
    assert goals["xg"].is_sorted()


def test_a_teams_matches_and_form_keep_both_sides_shots(ask):
    assert ask("matches", "--team", "England").select(pl.len(), pl.min("away_shots") > 0).row(0) == (6, True)
    assert ask("form", "--team", "England")["goals_against"].to_list() == [0, 0, 0, 1, 0, 1]


def test_the_scorelines_of_the_2022_final_add_up_to_its_draw(ask):
    scores = ask("matches", "--match", 3869685, "--scorelines", "--independent-shots", season=(43, 106))
    draws = scores.filter(pl.col("home_score") == pl.col("away_score"))
    assert draws["probability"].sum() == pytest.approx(0.242274, abs=1e-6)


def test_chelsea_won_the_league_in_2021(ask):
    table = ask("table", "--tie-break", "head-to-head", season=(37, 90))
    assert table.select("team", "played", "points").row(0) == ("Chelsea FCW", 22, 57)
    assert ask("replay", "--replays", 200, season=(37, 90))["p_1"].sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("command", "message"),
    [(["matches", "--player", "mead"], "Some shots are missing"), (["replay"], "too incomplete to replay")],
)
def test_a_question_that_the_shots_cannot_answer_gets_one_message(ask, command, message):
    complaint = ask(*command)
    assert message in complaint
    assert "Traceback" not in complaint

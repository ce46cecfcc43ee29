"""The sections on possession value, for data that has whole matches of actions."""

from dataclasses import replace

import polars as pl

from goalmouth import plots
from goalmouth.analysis import inputs
from goalmouth.analysis.notes import collecting, note
from goalmouth.analysis.value import value, with_values
from goalmouth.data.dataset import Dataset, Wanted
from goalmouth.errors import DataError
from goalmouth.models.possession.credit import PARTS
from goalmouth.report.builder import ReportBuilder

_PART, _ROWS = "possession value", 10


def valued(report: ReportBuilder, data: Dataset) -> Dataset | None:
    """The whole matches that ``data`` has a part of, valued once for every chart and table."""
    with report.optional(_PART):
        if inputs.filtered_by(data) & {"condition", *inputs.SHOT_FILTERS}:
            raise DataError("It counts every action, and this report is on some kinds of shot only.")
        with collecting() as notes:
            try:
                play = with_values(data)
            except DataError as error:
                # After the colon come the ids of the matches, which mean nothing to a page's reader.
                raise DataError(str(error).partition(": ")[0]) from error
        note(notes)
        return play
    return None


def sharing(data: Dataset, play: Dataset | None) -> Dataset:
    """The data with the values of ``play``, if that is all of its league, so that nothing values it again."""
    if play is None or play.actions.height != data.league.actions.height:
        return data
    league = replace(data.league, actions=play.actions)
    return league if data.unfiltered is None else replace(data, unfiltered=league)


def of_league(report: ReportBuilder, play: Dataset | None) -> None:
    if play:
        report.section("Possession value")
        report.chart(plots.value_map, play)
        _players(report, play, "The most valuable players")


def of_match(report: ReportBuilder, play: Dataset | None) -> None:
    if play:
        report.section("Possession value")
        report.chart(plots.momentum, play)
        report.chart(plots.top_actions, play)
        _players(report, play, "The most valuable players", rates=False)


def of_team(report: ReportBuilder, play: Dataset | None, team: Wanted) -> None:
    if play:
        report.section("Possession value")
        report.chart(plots.value_map, play, team, added=True)
        report.chart(plots.top_actions, play, team=team)
        _players(report, play, "Their most valuable players", team=team)


def of_player(report: ReportBuilder, play: Dataset | None, team: Wanted, player: Wanted) -> None:
    if play:
        report.section("Possession value")
        report.chart(plots.top_actions, play, player, team)
        _players(report, play, "Where the value came from", team=team, player=player)


def _players(
    report: ReportBuilder,
    play: Dataset,
    heading: str,
    *,
    team: Wanted = None,
    player: Wanted = None,
    rates: bool = True,
) -> None:
    with report.optional(_PART):
        with collecting() as notes:
            rows: pl.DataFrame = value(play, team=team, player=player).head(_ROWS).rename({"name": "player"})
        report.note_gaps(notes)
        clubs = ["team"] * (rows["team"].n_unique() > 1)
        report.table(heading, rows, ["player", "value", *["value_per_90"] * rates, *PARTS, "minutes", *clubs])

"""What was done to a dataset, kept as records, and the one place where they are put into words."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, SupportsInt

from goalmouth.data.names import counted, listing

Category = Literal["summary", "set_aside", "unread", "guess", "mismatch", "filter", "info", "detail"]

# `{count:shot}` gives "1 shot" or "2 shots", and `{count:match|matches}` names an irregular plural.
_TEMPLATES: dict[Category, dict[str, str]] = {
    "summary": {
        "read": "Read {count:shot}{where}",
        "read_tables": "{layout}; {count:shot} ({goals}){where}",
    },
    # These are listed at the end of the summary before them.
    "set_aside": {
        "own_goal": "{count:own goal}",
        "shoot_out_kick": "{count:shoot-out kick}",
        "not_a_shot": "{count:row that is not a shot|rows that are not shots}",
        "no_position": "{count:row with no position|rows with no position}",
        "repeated_row": "{count:repeated row}",
        "outcome_row": "{count:row that repeats a shot|rows that repeat a shot} to give its outcome",
        "repeated_header": "{count:repeated header row}",
        "not_logged": "{count:match|matches} with no shots or score yet",
        "totals_row": "{count:row of totals|rows of totals}",
    },
    "unread": {
        "other_files": "did not read {count:file or folder|files or folders} of another kind: {names}",
        "broken_file": "skipped {error}",
        "repeated_matches": "left out {count:match|matches} already read",
        "repeated_shots": "left out {count:shot} given more than once",
        "unlisted_files": "left out events files that no match list names: {ids}. --match reads one",
        "missing_files": "{count:,} of {listed} listed matches {verb} no events file",
        "missing_lists": "{count:,} of {listed} seasons have no match list",
        "missing_companions": "no list of {lists} lies beside it, so some facts are unknown",
        "no_nicknames": "could not read {names}, so some players may go by their legal names",
        "broken_three_sixty": "could not read {names}, so the 360 frames there are left out",
        "no_three_sixty": "there are no 360 frames for {count:match|matches}: {ids}",
        "unplaced_rows": "no position in {rows}",
        "unknown_code": "found an unknown {column} id ({ids}) on {count:shot}, which is read as not known",
        "unknown_label": "{column} is unknown in {count:row}, where '{header}' says {labels}. {advice}",
        "unknown_match": "the match is unknown in {rows}",
        "ambiguous_dates": "dates such as {example} can be read in no one way, so they are left unknown. "
        "Write them year first, like 2024-02-01",
        "stray_keeper": "a keeper off the pitch or at the far end is read as unknown ({rows})",
        "stated_for_goals": "{column} is given only for goals, which gives them away, so it is not used",
        "other_tables": "did not read {count:sheet or table|sheets or tables} (hidden, without positions, "
        "or Goalmouth's own results): {names}",
        "sheet_names": "no team is named. If each sheet is a team's or a match's, say so with "
        "--column team=sheet or --column match_id=sheet",
        "unused_columns": "did not use {count:column}: {names}. 'goalmouth inspect' shows how each was read",
        "same_match": "left out {count:match|matches} of {later} that {first} also has",
        "penalties_unmarked": "penalties are not marked, and the positions show none, so any that there "
        "are count as ordinary shots",
        "distance_only": "there are no positions, so xG goes by the distance in '{header}', read as {unit}",
        "xg_only": "there are no positions, so only the table's own xG can be used",
        "filtered_events": "the kloppy dataset is filtered, so assists, build-up, the score and minutes "
        "played are unknown",
        "unplaced_frame": "the frame's positions do not look like metres, so they are left out. "
        "To use them, start from gm.read(frame, pitch=...)",
        "no_xg": "left out {count:row} with no xG",
        "no_outcome": "goals are set against xG without {count:shot} whose outcome is not known",
        "no_minutes": "left out {count:player} whose minutes are not all known: {names}",
        "no_keeper": "the keepers' records leave out {count:shot} on target with no keeper named",
        "no_match": "results leave out {count:shot} whose match is not known",
        "no_date": "form leaves out {count:match|matches} with no date",
        "no_result": "there is no result for {count:match|matches}, as the data gives no final score and "
        "may lack goals or own goals",
        "unrated_matches": "there are no chances of winning or expected points for {count:match|matches} "
        "with some shots left out or missing",
        "no_league_level": "{count:shot} cannot be set against a league, which needs a fair part of a season "
        "with several teams' shots, so any error of the model passes for finishing there",
        "partial_season": "the season is not complete: {seasons}. "
        "A position is given only where the missing results could not change it",
        "unlabelled": "the {label} is not known for {count:shot}, so the filter leaves them out",
        "unknown_split": "the {label} is not known for {count:shot}, so it is empty in their rows",
        "unseen_situations": "the source shows no shot from these situations, and may count them under "
        "others: {names}",
        "no_rates": "rates and marks leave out {count:shot} of matches that lack some shots, or whose "
        "minutes in each game state are not known",
        "no_league_average": "there is no league average or mark for a season in which one team plays most "
        "of the matches, or whose matches lack shots",
        "no_shooter": "nobody's row counts {count:shot} with no player named",
        "no_opponent": "nobody is shown to have conceded {count:shot} with no opponent named",
        "no_shot_types": "penalties are not marked, so npxG, xGChain and xGBuildup are left out",
        "no_passers": "key passes, assists and xG assisted are left out for {teams}, as the source lacks "
        "their passers or some of their shots",
        "shared_passer": "key passes, assists and xG assisted are left out for players who share a name, as "
        "the source gives passers by name alone: {names}",
        "no_chains": "there is no xGChain or xGBuildup for those who played in matches with no actions "
        "({count:shot}). They need event data, and in Python gm.read(..., actions=True)",
        "cut_chains": "there is no xGChain or xGBuildup for those who played in {count:match|matches} "
        "whose files keep only the events near shots, and so not whole possessions",
        "players_untimed": "minutes, rates and percentiles are left out for {count:player} whom the line-ups "
        "lack in some match ({names}). --minutes FILE gives them",
        "no_line_ups": "minutes, rates and percentiles are left out, as the source has no line-ups. "
        "--minutes FILE gives them",
        "minutes_not_given": "rates and percentiles are left out for {count:player} with no minutes given "
        "for the row ({names}). A total is not shared among teams, seasons or venues",
        "split_untimed": "minutes, rates and percentiles are left out, as a player's time is not known for "
        "such parts of a match",
        "no_positions": "{count:player has|players have} no position, and so no percentiles",
        "unmatched_minutes": "left out {count:row} of the minutes, for want of just one such player, team "
        "and season in the data: {names}",
        "unknown_positions": "the position is unknown in {count:row} of the minutes, which say {labels}",
        "form_unlisted": "there is no line-up for {count:match|matches}, so those in which the player had no "
        "shot or key pass may be missing, which flatters the averages",
        "unplaced_passes": "left out {count:key pass|key passes} with no position",
        "unordered_actions": "the actions are left out, as the rows have been sorted and many share a "
        "second, so their order is lost. Use the table in its first order",
        "cut_matches": "possession value leaves out {count:match|matches} with events cut out: {matches}",
        "unscored_actions": "there is no xG, and so no value, for {count:shot} among the actions",
        "value_untimed": "minutes and rates are left out for {count:player} whom the line-ups lack in some "
        "match: {names}",
        "no_value": "possession value is left out. {reason}",
        "no_actions": "there are no actions for {count:shot}, whose source has no events to make them from",
    },
    "guess": {
        "moved_onto_pitch": "moved {count:shot} from just off the pitch onto it",
        "orientation": "the dataset's orientation does not fit its shots, so their places decide it",
        "only_goals_marked": "only goals are marked, so the other shots are read as misses",
        "one_match": "there are two teams and no match column or date, so the table is read as one match",
        "clock_restarts": "there is no match column or date, and the minutes start again, so the table is "
        "read as {count:match|matches}",
        "parts_joined": "{names} hold different halves or teams, so they are read as one table",
        "filled_down": "empty cells of {columns} are read as the one above",
        "shared_match_id": "different matches share an id ({ids}), so later ones are numbered, "
        "as in '{example}'",
        "similar_shots": "kept {count:shot} with the same match, time, player, place and outcome as an "
        "earlier one ({rows})",
        "score_from_shots": "the goals from shots stand in for the score of {count:match|matches}, "
        "as the table gives neither final scores nor own goals",
        "flanks_unknown": "the shots fit the coordinates {system}, but cannot tell left from right, so the "
        "flanks may be mirrored and xG is the mean of both. --pitch settles it",
        "penalties_on_spot": "read {count:shot} from the spot itself as unmarked penalties ({rows})",
        "unmarked_shoot_out": "{count:penalty|penalties} that end a match are read as a shoot-out ({rows})",
        "unmarked_own_goals": "{count:goal} from the far end, or alone in having no xG, "
        "read as own goals ({rows})",
        "own_goals_credited": "no final score says who gained from {count:own goal}; credited to {teams}",
        "home_guessed": "the home side of {count:match|matches} is not stated, so the first to shoot "
        "is put first",
        "sparse_events": "most events are missing from {count:match|matches}, so minutes played are too few "
        "and some shots from set pieces count as open play",
        "assumed_chains": "the files of {count:match|matches} keep only the events near shots. xGChain and "
        "xGBuildup take them to hold each shot's whole possession",
        "clubs_columns": "the same {columns} is given for both teams, so it is read as the club's own",
        "namesakes": "a name in more than one team is read as one player: {names}",
        "own_end": "{count:shot} from the team's own end ({rows}) kept as given. "
        "Check for unmarked own goals",
    },
    "mismatch": {
        "score_mismatch": "goals do not add up to the official score in {count:match|matches}: {matches}",
        "unplaced_goals": "{count:goal} had no position, and so no xG. Such goals are in no player's or "
        "team's figures",
        "crowded_match": "more than two teams play in match {ids}. "
        "Check their names, or add a date or opponent",
        "renamed_teams": "{names} never meet, and play one team's matches between them. If they are one "
        "team, give it one name",
        "mostly_goals": "{count:,} of {shots} shots are goals, so misses may be left out",
    },
    # The count is that of the shots which the filter removed.
    "filter": {"filter": "{option}: {values}"},
    "info": {
        "simulated": "these {count:,} matches are simulated (seed {seed}): no team, player or shot is real",
        "unused_label": "--label {column} was not used, as the table has no column of labels by that name",
        "not_cached": "this download is not being kept. {error}",
        "provider_xg": "using the source's own xG",
        "auto": "using {choice}",
        "league_level": "players and teams are judged against their own league and season, whose shots "
        "brought {levels} goals per xG",
        "percentiles": "percentiles are among players of the same position with at least {minutes} minutes, "
        "where there are {fewest} or more",
        "not_a_league": "most teams have not met in {seasons}, so there are no league positions",
        "tie_break": "teams level on points{where} are parted by {rule}",
        "deduction": "positions allow for {count:point} deducted from {team} in {season}",
        "play_offs": "the table of {season} leaves out {count:play-off match|play-off matches}",
        "penalty_free": "the xG and expected points are without penalties, and the scores and points are "
        "the real ones",
        "scored": "scored by the model '{model}'; detail: {levels}",
        "valued": "{count:action} valued by the model '{model}'",
        "stand_in": "{count:shot} lacked inputs that this {model} model needs, so a logistic model in its "
        "file stood in. Train it again, and it will score them itself",
        "pooled_calibration": "{count:shot} got the pooled calibration, as there is none for the source",
    },
    # These are only for `goalmouth.inspect`.
    "detail": {
        "column": "'{header}' is read as {taken_as}",
        "pitch": "the coordinates are {system}, as {why}",
        "unused_labels": "'{header}' also says {labels}, in {count:row}",
    },
}
_CATEGORIES = {kind: category for category, kinds in _TEMPLATES.items() for kind in kinds}


class _Count(int):
    def __format__(self, spec: str) -> str:
        return counted(int(self), *spec.split("|")) if spec[:1].isalpha() else format(int(self), spec)


@dataclass(frozen=True)
class Notice:
    """One thing that was done to a dataset, or found in it.

    Attributes:
        kind: What happened, such as ``"own_goal"``, ``"score_mismatch"`` or ``"filter"``.
        count: To how many rows, shots, matches or files.
        source: The file or frame that it concerns, if there is only one.
        details: The names, ids or rows that its wording quotes.
    """

    kind: str
    count: int = 0
    source: str | None = None
    details: dict[str, str] = field(default_factory=dict)

    @property
    def category(self) -> Category:
        return _CATEGORIES[self.kind]

    def __str__(self) -> str:
        return _TEMPLATES[self.category][self.kind].format(count=_Count(self.count), **self.details)


def notice(kind: str, count: SupportsInt = 1, source: object = None, **details: object) -> list[Notice]:
    """A list of one notice, or of none if the count is 0."""
    quoted = {name: str(value) for name, value in details.items()}
    return [Notice(kind, int(count), None if source is None else str(source), quoted)] if int(count) else []


def set_aside(log: Iterable[Notice]) -> list[Notice]:
    """One notice for each kind of row that was set aside, with the count over all sources."""
    counts: Counter[str] = Counter()
    for each in log:
        if each.category == "set_aside":
            counts[each.kind] += each.count
    return [Notice(kind, count) for kind, count in counts.items()]


def sentences(log: Iterable[Notice]) -> tuple[str, ...]:
    """The notices in words, but for filters and details.

    Rows set aside are added up in the summary before them, and what holds for many files is said once.
    """
    notices = [each for each in log if each.category not in ("filter", "detail")]
    sources = defaultdict(list)
    for each in notices:
        if each.source and each.category not in ("summary", "set_aside"):
            sources[each.kind, each.details.get("column")].append(each)
    lines: list[tuple[Notice, list[Notice]]] = []
    aside: list[Notice] = []
    for each in notices:
        alike = sources.get((each.kind, each.details.get("column")), []) if each.source else []
        if each.category == "set_aside":
            aside.append(each)
        elif each.category == "summary":
            lines.append((each, aside := []))
        elif len(alike) < 2 or each is alike[0]:
            lines.append((_merged(alike) if len(alike) > 1 else each, []))
    return tuple(dict.fromkeys(_sentence(*line) for line in lines))


def _merged(alike: list[Notice]) -> Notice:
    first, files = alike[0], len({each.source for each in alike})
    details = {name: listing(dict.fromkeys(each.details[name] for each in alike)) for name in first.details}
    details |= {name: first.details[name] for name in ("advice", "example") if name in details}
    if "rows" in details:
        details["rows"] = f"the first in {first.source}, {first.details['rows']}"
    many = "sheets" if all(", sheet " in str(each.source) for each in alike) else "files"
    same = first.kind == "unused_columns" and details == first.details
    count = first.count if same else sum(each.count for each in alike)
    return Notice(first.kind, count, first.source if files == 1 else f"{files} {many}", details)


def _sentence(head: Notice, aside: list[Notice]) -> str:
    text = str(head).removesuffix(".")
    if aside:
        *first, last = map(str, set_aside(aside))
        text += f"; set aside {', '.join(first)}{' and ' * bool(first)}{last}"
    return f"{head.source}: {text}." if head.source else f"{text[0].upper()}{text[1:]}."

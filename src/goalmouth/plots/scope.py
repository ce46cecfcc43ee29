"""Which shots a chart or report shows, worded from the dataset's own record of its filters and gaps."""

import polars as pl

from goalmouth.analysis.inputs import filtered_by
from goalmouth.data.dataset import Dataset
from goalmouth.data.names import find
from goalmouth.data.notices import Notice, set_aside
from goalmouth.data.schema import MATCH_KEY
from goalmouth.plots import wording, words
from goalmouth.plots.words import say, term

_WHOSE = {
    "player": "filter.by",
    "keeper": "filter.faced",
    "team": "filter.by",
    "opponent": "filter.against",
    "matches_of": "filter.matches_of",
}
_FIXED = {
    ("penalties", "False"): "filter.no_penalties",
    ("gender", "male"): "filter.male",
    ("gender", "female"): "filter.female",
    ("international", "True"): "filter.international",
    ("international", "False"): "filter.clubs",
}
# `matches_phrase` states these.
_OF_MATCHES = ("competition", "season", "match")
# Rows that are set aside from any source, and whose absence costs no total a shot.
ROUTINE = ("own_goal", "shoot_out_kick", "not_a_shot", "outcome_row", "repeated_header", "totals_row")
# What a picture of the pitch must say of the positions in it.
_ABOUT_POSITIONS = ("flanks_unknown", "distance_only")


def chosen(data: Dataset, option: str) -> str | None:
    """The names that the last filter of this kind kept."""
    found = [_names(each) for each in data.filters if each.details["option"] == option]
    return found[-1] if found else None


def find_player(data: Dataset, wanted: str | int) -> pl.DataFrame:
    """The ``provider``, ``id`` and ``name`` of anyone in a line-up, or with a part in a shot or an action."""
    mentions = [(data.shots, role) for role in ("player", "keeper", "assist_player")]
    mentions += [(data.appearances, "player"), (data.actions, "player")]
    known = pl.concat(
        frame.select("provider", id=f"{role}_id", name=role).unique(maintain_order=True)
        for frame, role in mentions
    ).unique(["provider", "id"], keep="first", maintain_order=True)
    legal = data.appearances.select("provider", "full_name", id="player_id").unique(["provider", "id"])
    return find("player", wanted, known.join(legal, on=["provider", "id"], how="left", maintain_order="left"))


def subject(data: Dataset) -> str:
    """Whose shots these are: as filtered, or else the one player, team or match that the source holds."""
    for option, key in _WHOSE.items():
        if name := chosen(data, option):
            return name if option in ("player", "team") else say(key, name=name)
    source = data.league
    player = wording.player_name(wording.single_name(source.shots, "player"))
    team = wording.single_name(source.shots, "team")
    name = player or (team and wording.team_name(team)) or one_match(source)
    return name or competition_and_season(data) or say("filter.all")


def defence(data: Dataset) -> str | None:
    """The keeper or team that faced these shots, if they were chosen for that or are all the source has."""
    if name := chosen(data, "keeper") or chosen(data, "opponent"):
        return name
    source = data.league.shots
    if wording.single_name(source, "team"):
        return None
    keeper = wording.player_name(wording.single_name(source, "keeper"))
    team = wording.single_name(source, "opponent")
    return keeper or (team and wording.team_name(team))


def competition_and_season(data: Dataset) -> str:
    """The competition and season, as far as they are known."""
    parts: list[str] = []
    for kind in ("competition", "season"):
        found = data.shots[kind].drop_nulls().unique()
        if len(found) > 1:
            return ", ".join([*parts, say(f"count.{kind}", count=len(found))])
        parts += map(words.name, found)
    return " ".join(parts)


def matches_phrase(data: Dataset) -> str:
    """The competition and season, and which of their matches, so that a few are not taken for all."""
    # The matches in which someone shot are not those in which they played.
    options = filtered_by(data)
    count = (data.league if options & {"player", "keeper"} else data).matches.height
    if options & {"player", "keeper"} and "match" not in options and count > 1:
        return competition_and_season(data)
    which = one_match(data) or (say("count.matches", count=count) if count else None)
    return ", ".join(filter(None, [competition_and_season(data), which]))


def filter_phrases(data: Dataset, named: str = "") -> list[str]:
    """A phrase for each filter, but for one that chose the ``named`` subject of a page."""
    phrases = [_filter_phrase(data, each) for each in data.filters if _names(each) != named]
    involved = data.league.matches.join(data.matches, on=MATCH_KEY, how="semi")
    if not involved["whole"].fill_null(True).all():
        phrases.append(say("warning.partial_matches"))
    return list(dict.fromkeys(phrase for phrase in phrases if phrase and phrase != named))


def source_line(data: Dataset, *, pitch: bool = False, matches: bool = True, named: str = "") -> str:
    """The line under a chart: which shots, what is missing from them, whose data and whose xG.

    ``pitch`` adds any doubts about positions. ``matches`` is off for a chart that names its match elsewhere.
    The filter that chose the ``named`` subject is left out.
    """
    known = words.language().words
    lost = [each for each in set_aside(data.log) if each.kind not in ROUTINE]
    rows = [
        say(key, count=each.count) if (key := f"set_aside.{each.kind}") in known else str(each)
        for each in lost
    ]
    kinds = {each.kind for each in data.log}
    return wording.sentences(
        matches_phrase(data) if matches else None,
        *filter_phrases(data, named),
        say("warning.set_aside", rows=", ".join(rows)) if rows else None,
        *(say(f"warning.{kind}") for kind in _ABOUT_POSITIONS if pitch and kind in kinds),
        wording.credit(wording.data_credit(data), data.model),
    )


def match_doubts(data: Dataset) -> list[str]:
    """What a chart or report of one whole match must say of its score."""
    found = data.league.mismatches().select("home_found", "away_found").rows()
    doubts = [say("warning.score_mismatch", score=wording.score(*goals)) for goals in found]
    if data.matches["own_goals"].has_nulls():
        doubts.append(say("warning.no_own_goals"))
    return doubts


def _names(applied: Notice) -> str:
    name_of = wording.player_name if applied.details["option"] in ("player", "keeper") else wording.team_name
    return ", ".join(str(name_of(name)) for name in applied.details["values"].split(", "))


def one_match(data: Dataset) -> str | None:
    if data.matches.height != 1 or not data.matches["away"][0] or data.shots["match_id"].has_nulls():
        return None
    home, away = map(wording.team_name, data.matches.select("home", "away").row(0))
    return f"{home} {say('match.versus')} {away}"


def _filter_phrase(data: Dataset, applied: Notice) -> str | None:
    option, values = applied.details["option"], applied.details["values"]
    if option in _OF_MATCHES or (option == "matches_of" and filtered_by(data) & {"team", "opponent"}):
        return None
    if option in _WHOSE:
        return say(_WHOSE[option], name=_names(applied))
    if option in ("body_part", "shot_type"):
        kinds = [term(kind, "shots") for kind in values.split(", ")]
        return wording.capitalised(say("filter.only", kinds=wording.joined(kinds)))
    if option == "penalties" and not applied.count and data.shots["shot_type"].is_null().all():
        return say("filter.penalties_unmarked")
    if option == "condition":
        return say("filter.selected")
    if (option, values) in _FIXED:
        return say(_FIXED[option, values])
    kinds = [term(kind) for kind in values.split(", ")]
    return wording.capitalised(say("filter.other", option=term(option), values=", ".join(kinds)))

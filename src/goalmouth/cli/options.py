"""The options that commands share."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Option

from goalmouth.cli.help import DOWNLOADS, FILTERS, OUTPUT, READING
from goalmouth.cli.printing import notify
from goalmouth.errors import GoalmouthError

if TYPE_CHECKING:
    from goalmouth.data.dataset import BodyPart, Dataset, Gender, ShotType, Side
    from goalmouth.data.labels import Flank, GameState, Situation, Venue
    from goalmouth.readers.options import ReadKeywords


def output_option(text: str, metavar: str = "FILE") -> Any:
    return Option("--output", "-o", metavar=metavar, rich_help_panel=OUTPUT, help=text)


Output = Annotated[Path | None, output_option("Write every row to a .csv, .parquet, .json or .xlsx file.")]
ModelName = Annotated[
    str,
    Option(
        "--model",
        metavar="MODEL",
        help="A shipped model (default, open), a model file, or 'provider' for the source's own xG.",
    ),
]
OwnModel = Annotated[
    str, Option("--model", metavar="MODEL", help="A shipped model (default, open), or a model file.")
]
ChosenModel = Annotated[
    str,
    Option(
        "--model",
        metavar="MODEL",
        help="Whose xG: default, open, a model file, or provider for the source's own. auto keeps the xG of "
        "a file that Goalmouth scored, and takes the provider's where that is known to be better.",
    ),
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--columns",
        metavar="A,B,...",
        rich_help_panel=OUTPUT,
        help="The columns to show or write, in order; 'all' for every one that fits.",
    ),
]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, metavar="N", help="The random seed.")]
Repeated = list[str] | None


@dataclass(frozen=True)
class SourceOptions:
    """What to read and which shots to keep."""

    sources: Annotated[
        Repeated, Argument(metavar="SOURCE", help="A file, folder, glob or statsbomb:COMPETITION/SEASON.")
    ] = None
    competition: Annotated[
        Repeated, Option(metavar="NAME", rich_help_panel=FILTERS, help="Keep a competition, by id or name.")
    ] = None
    season: Annotated[
        Repeated, Option(metavar="NAME", rich_help_panel=FILTERS, help="Keep a season, by id or name.")
    ] = None
    match: Annotated[Repeated, Option(metavar="ID", rich_help_panel=FILTERS, help="Keep a match, by id.")] = (
        None
    )
    team: Annotated[
        Repeated, Option(metavar="NAME", rich_help_panel=FILTERS, help="Keep a team, by id or name.")
    ] = None
    player: Annotated[
        Repeated, Option(metavar="NAME", rich_help_panel=FILTERS, help="Keep a player, by id or name.")
    ] = None
    gender: Annotated[
        str | None, Option(metavar="GENDER", rich_help_panel=FILTERS, help="Keep male or female football.")
    ] = None
    international: Annotated[
        bool | None,
        Option("--international/--clubs", rich_help_panel=FILTERS, help="Keep national teams, or clubs."),
    ] = None
    body_part: Annotated[
        Repeated,
        Option(
            metavar="PART", rich_help_panel=FILTERS, help="Keep left_foot, right_foot, foot, head or other."
        ),
    ] = None
    shot_type: Annotated[
        Repeated,
        Option(metavar="TYPE", rich_help_panel=FILTERS, help="Keep open_play, free_kick or penalty."),
    ] = None
    situation: Annotated[
        Repeated,
        Option(
            metavar="NAME",
            rich_help_panel=FILTERS,
            help="Keep open_play, counter, corner, indirect_free_kick, direct_free_kick, throw_in "
            "or penalty.",
        ),
    ] = None
    game_state: Annotated[
        Repeated,
        Option(
            metavar="STATE", rich_help_panel=FILTERS, help="Keep shots taken when ahead, level or behind."
        ),
    ] = None
    flank: Annotated[
        Repeated,
        Option(
            metavar="SIDE", rich_help_panel=FILTERS, help="Keep shots set up from the left, centre or right."
        ),
    ] = None
    venue: Annotated[
        str | None,
        Option(metavar="WHERE", rich_help_panel=FILTERS, help="Keep the home or the away sides' shots."),
    ] = None
    since: Annotated[
        str | None,
        Option(metavar="DATE", rich_help_panel=FILTERS, help="Keep matches from a date on: 2024-02-01."),
    ] = None
    until: Annotated[
        str | None, Option(metavar="DATE", rich_help_panel=FILTERS, help="Keep matches up to and on a date.")
    ] = None
    no_penalties: Annotated[
        bool, Option("--no-penalties", rich_help_panel=FILTERS, help="Leave penalties out.")
    ] = False
    pitch: Annotated[
        str | None,
        Option(
            metavar="SYSTEM",
            rich_help_panel=READING,
            help="A table's coordinates, if the shots do not show them: statsbomb, opta, wyscout, metres, "
            "or a size like 110x70.",
        ),
    ] = None
    column: Annotated[
        Repeated,
        Option(
            metavar="NAME=HEADER", rich_help_panel=READING, help="Say which header holds a column: x=shot_x."
        ),
    ] = None
    label: Annotated[
        Repeated,
        Option(
            metavar="COLUMN:LABEL=MEANING",
            rich_help_panel=READING,
            help="Say what a label means: outcome:But=goal.",
        ),
    ] = None
    keep: Annotated[
        Repeated,
        Option(metavar="HEADER", rich_help_panel=READING, help="Keep a table's own column with its shots."),
    ] = None
    skip_broken: Annotated[
        bool,
        Option("--skip-broken", rich_help_panel=READING, help="Go on without files that cannot be read."),
    ] = False
    refresh: Annotated[
        bool,
        Option("--refresh", rich_help_panel=DOWNLOADS, help="Download and read again, whatever is cached."),
    ] = False
    commit: Annotated[
        str | None,
        Option(metavar="SHA", rich_help_panel=DOWNLOADS, help="Pin StatsBomb's open data to a commit."),
    ] = None
    base_url: Annotated[
        str | None,
        Option(
            metavar="URL", rich_help_panel=DOWNLOADS, help="Download StatsBomb's open data from a mirror."
        ),
    ] = None

    @property
    def headers(self) -> dict[str, str]:
        return parse_pairs("--column", self.column, "x=shot_x")

    @property
    def keywords(self) -> "ReadKeywords":
        """The options as `goalmouth.read` takes them."""
        if not self.sources:
            raise GoalmouthError("Name a source: a file, a folder, a glob or statsbomb:COMPETITION/SEASON.")
        labels: dict[str, dict[str, str]] = {}
        for key, meaning in parse_pairs("--label", self.label, "outcome:But=goal").items():
            column, _, label = key.partition(":")
            labels.setdefault(column, {})[label] = meaning
        return {
            "competition": self.competition,
            "season": self.season,
            "match": self.match,
            "pitch": self.pitch,
            "columns": self.headers,
            "labels": labels,
            "keep": self.keep,
            "skip_broken": self.skip_broken,
            "refresh": self.refresh,
            "commit": self.commit,
            "base_url": self.base_url,
        }

    def read(self, side: "Side" = "for", *, actions: bool = False) -> "Dataset":
        """The filtered shots. Notices go to standard error."""
        from goalmouth.readers.sources import read

        keywords = self.keywords
        keywords["actions"] = actions
        data = read(self.sources or (), **keywords)
        notify(*data.notices)
        kept = self.apply_filters(data, side)
        notify(*kept.notices[len(data.notices) :])
        return kept

    def apply_filters(self, data: "Dataset", side: "Side" = "for") -> "Dataset":
        """The shots that pass every filter."""
        return data.filter(
            competition=self.competition,
            season=self.season,
            match=self.match,
            team=self.team,
            player=self.player,
            gender=cast("Gender | None", self.gender),
            international=self.international,
            body_part=cast("list[BodyPart] | None", self.body_part),
            shot_type=cast("list[ShotType] | None", self.shot_type),
            situation=cast("list[Situation] | None", self.situation),
            game_state=cast("list[GameState] | None", self.game_state),
            flank=cast("list[Flank] | None", self.flank),
            venue=cast("Venue | None", self.venue),
            since=self.since,
            until=self.until,
            penalties=not self.no_penalties,
            side=side,
        )

    def scored(self, model: str, side: "Side" = "for", *, post_shot: bool = False) -> "Dataset":
        """The filtered shots with their xG, and their ``post_shot`` xG only if it is asked for."""
        return _with_xg(self.read(side), model, post_shot)

    def in_league(
        self, model: str, side: "Side" = "for", *, actions: bool = False, post_shot: bool = False
    ) -> "Dataset":
        """As `scored`, for a verdict that needs the xG of the shots that the filters remove as well."""
        return self.apply_filters(_with_xg(self.read(side, actions=actions).league, model, post_shot), side)


def _with_xg(data: "Dataset", model: str, post_shot: bool) -> "Dataset":
    from goalmouth.scoring import with_xg

    scored = with_xg(data, model, post_shot=post_shot)
    notify(*scored.notices[len(data.notices) :])
    return scored


def expand_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass parameter as options, and pass the command the dataclass."""
    own, groups = [], {}
    for parameter in inspect.signature(command).parameters.values():
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation):
            groups[parameter.name] = parameter.annotation
        else:
            own.append(parameter)
    shared = [each for group in groups.values() for each in inspect.signature(group).parameters.values()]
    parameters = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in (*own, *shared)]

    @functools.wraps(command)
    def run(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def parse_pairs(option: str, given: Repeated, example: str) -> dict[str, str]:
    pairs = [text.partition("=") for text in given or []]
    for left, equals, _ in pairs:
        if not equals:
            raise GoalmouthError(f"{option} {left}: write it like {option} {example}.")
    return {left: right for left, _, right in pairs}

"""Wyscout v2 events files as a `Dataset`, with whatever match, player and team lists lie beside them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from goalmouth.data import schema
from goalmouth.data.assembly import assemble
from goalmouth.data.dataset import Dataset
from goalmouth.data.pitch import WYSCOUT
from goalmouth.errors import ReadError
from goalmouth.readers.clock import Row
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.rows import frame_of, in_metres, on_the_pitch
from goalmouth.readers.skipping import skippable
from goalmouth.readers.wyscout import vocabulary as wy
from goalmouth.readers.wyscout.layout import companions
from goalmouth.readers.wyscout.match import boil_down
from goalmouth.readers.wyscout.structs import Event, Match, Player, Reply, Team

MAX_FILE_BYTES = 1_000_000_000

_ESCAPE = re.compile(r"\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})")


def read_events(paths: Sequence[Path], options: ReadOptions) -> Dataset:
    """Read events files, each of any number of matches. A match that comes twice counts once."""
    shots: list[Row] = []
    matches: dict[int, Row] = {}
    appearances: list[Row] = []
    notices: list[str] = []
    players: dict[int, Player] = {}
    teams: dict[int, Team] = {}
    opened: set[Path | None] = {None}
    for path in paths:
        lists = companions(path)
        found = {}
        with skippable(notices, allowed=options.skip_broken, alone=len(paths) == 1):
            for kind, known, row in (("players", players, Player), ("teams", teams, Team)):
                if lists.get(kind) not in opened:
                    known.update({each.wy_id: each for each in _decode(lists[kind], list[row])})  # type: ignore[valid-type]
                    opened.add(lists[kind])
            found = _matches(path, lists.get("matches"), players)
        if lacking := [kind for kind in ("matches", "players", "teams") if kind not in lists]:
            notices.append(
                f"{path} has no list of {' or '.join(lacking)} beside it, so some facts are unknown."
            )
        if again := len(found.keys() & matches.keys()):
            notices.append(f"{path} repeats matches already read ({again:,}), which count once.")
        for key, (taken, match, played) in found.items():
            if key not in matches:
                shots += taken
                matches[key] = match
                appearances += played
    return _dataset(shots, list(matches.values()), appearances, players, teams, notices)


def _decode(path: Path, shape: object) -> Any:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ReadError(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6:,} MB. Split it by match.")
        return msgspec.json.decode(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), type=shape)
    except OSError as error:
        raise ReadError(f"{path} cannot be opened ({error.strerror}).") from error
    except msgspec.ValidationError as error:
        raise ReadError(f"{path} is not in Wyscout's v2 layout ({error}).") from error
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise ReadError(f"{path} is cut short or damaged ({error}).") from error


def _matches(
    path: Path, match_list: Path | None, players: dict[int, Player]
) -> dict[int, tuple[list[Row], Row, list[Row]]]:
    listed = {each.wy_id: each for each in _decode(match_list, list[Match])} if match_list else {}
    positions = {key: wy.POSITIONS.get(each.role.code2 or "") for key, each in players.items() if each.role}
    content = _decode(path, list[Event] | Reply)
    by_match: dict[int, list[Event]] = defaultdict(list)
    for event in content.events if isinstance(content, Reply) else content:
        by_match[event.match_id].append(event)
    try:
        return {key: boil_down(events, listed.get(key), positions) for key, events in by_match.items()}
    except ValueError as error:
        raise ReadError(f"{path} is damaged ({error}).") from error


def _name(*parts: str | None) -> str | None:
    """The public files escape accented letters twice."""
    text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), " ".join(filter(None, parts)))
    return " ".join(text.replace("\N{SOFT HYPHEN}", "").split()) or None


def _dataset(
    shots: list[Row],
    matches: list[Row],
    appearances: list[Row],
    players: dict[int, Player],
    teams: dict[int, Team],
    notices: list[str],
) -> Dataset:
    people = {str(key): _name(each.first_name, each.last_name) for key, each in players.items()}
    clubs = {str(key): _name(each.name) for key, each in teams.items()}

    def named(frame: pl.DataFrame, **roles: dict[str, str | None]) -> pl.DataFrame:
        return frame.with_columns(
            provider=pl.lit("wyscout"),
            **{
                role: pl.col(f"{role}_id").replace_strict(known, default=None, return_dtype=pl.String)
                for role, known in roles.items()
                if known
            },
        )

    placed, moved = on_the_pitch(in_metres(frame_of(shots, schema.SHOTS), WYSCOUT))
    scorer = pl.field("player").replace({key: name for key, name in people.items() if name})
    fixtures = frame_of(matches, schema.MATCHES).with_columns(
        pl.col("own_goals").list.eval(pl.element().struct.with_fields(scorer)), whole=pl.lit(True)
    )
    return assemble(
        named(placed, team=clubs, player=people, keeper=people, assist_player=people),
        named(fixtures, home=clubs, away=clubs),
        named(frame_of(appearances, schema.APPEARANCES), team=clubs, player=people),
        notices=[*notices, *moved],
    )

"""The names that players go by, which only StatsBomb's line-ups files have. Events give the legal name."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from goalmouth.data import names
from goalmouth.data.notices import Notice, notice
from goalmouth.errors import ReadError
from goalmouth.files import StrPath
from goalmouth.readers import json_files

_MAX_BYTES = 5_000_000


class _Player(msgspec.Struct, gc=False):
    player_id: int
    player_nickname: str | None = None


class _Team(msgspec.Struct, gc=False):
    lineup: list[_Player]


def decode(text: bytes, name: object) -> dict[int, str]:
    teams: list[_Team] = json_files.decode(text, list[_Team], name, "a StatsBomb line-ups file")
    return {
        each.player_id: each.player_nickname for team in teams for each in team.lineup if each.player_nickname
    }


def read_nicknames(paths: Iterable[StrPath]) -> tuple[dict[int, str], list[Notice]]:
    """Nicknames by player id. A broken file costs only those that it holds."""
    found: dict[int, str] = {}
    broken = []
    for path in map(Path, paths):
        try:
            found |= decode(json_files.file_bytes(path, _MAX_BYTES), path)
        except ReadError:
            broken.append(f"lineups/{path.name}")
    return found, notice("no_nicknames", len(broken), names=names.listing(broken))

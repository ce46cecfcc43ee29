"""The names that players go by, which only StatsBomb's line-ups files have. Events give the legal name."""

import codecs
from collections.abc import Iterable
from pathlib import Path

import msgspec

from goalmouth.data import names
from goalmouth.data.notices import Notice, notice
from goalmouth.files import StrPath

_MAX_BYTES = 5_000_000


class _Player(msgspec.Struct, gc=False):
    player_id: int
    player_nickname: str | None = None


class _Team(msgspec.Struct, gc=False):
    lineup: list[_Player]


_decode = msgspec.json.Decoder(list[_Team]).decode


def _nicknames(text: bytes) -> dict[int, str]:
    players = (player for team in _decode(text.removeprefix(codecs.BOM_UTF8)) for player in team.lineup)
    return {each.player_id: each.player_nickname for each in players if each.player_nickname}


def fault(text: bytes) -> str | None:
    """What is wrong with a downloaded line-ups file, if anything."""
    try:
        _nicknames(text)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        return f"is not a StatsBomb line-ups file ({error})"
    return None


def read_nicknames(paths: Iterable[StrPath]) -> tuple[dict[int, str], list[Notice]]:
    """Nicknames by player id. A broken file costs only those that it holds."""
    found: dict[int, str] = {}
    broken = []
    for path in map(Path, paths):
        try:
            with path.open("rb") as file:
                found |= _nicknames(file.read(min(path.stat().st_size, _MAX_BYTES)))
        except (OSError, msgspec.DecodeError, ValueError, RecursionError):
            broken.append(f"lineups/{path.name}")
    return found, notice("no_nicknames", len(broken), names=names.listing(broken))

"""Opening and decoding the JSON files of any provider, with one wording for each way in which that fails.

StatsBomb's worker processes import this module, so it must import neither Polars nor NumPy.
"""

import codecs
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from goalmouth.errors import ReadError


def file_bytes(path: Path, limit: int) -> bytes:
    """A file's content without any byte order mark, unless it is over ``limit`` bytes."""
    try:
        if path.stat().st_size > limit:
            raise ReadError(f"{path} is over the limit of {limit // 10**6:,} MB. Split it by match.")
        return without_mark(path.read_bytes())
    except OSError as error:
        raise ReadError(f"{path} cannot be opened ({error.strerror}).") from error


def without_mark(text: bytes) -> bytes:
    return text.removeprefix(codecs.BOM_UTF8)


@contextmanager
def checked(name: object, expected: str) -> Iterator[None]:
    """Around the decoding of a file, and any use of its values. ``expected`` follows "is not"."""
    try:
        yield
    except msgspec.ValidationError as error:
        raise ReadError(f"{name} is not {expected} ({error}).") from error
    except (msgspec.DecodeError, ValueError, OverflowError, RecursionError, struct.error) as error:
        raise ReadError(f"{name} is cut short or damaged ({error}).") from error


def decode(text: bytes, shape: Any, name: object, expected: str, *, strict: bool = True) -> Any:
    with checked(name, expected):
        return msgspec.json.decode(text, type=shape, strict=strict)

"""A broken file among several stops the run, unless the user asks to go on without it."""

from collections.abc import Iterator
from contextlib import contextmanager

from goalmouth.errors import ReadError


@contextmanager
def skippable(notices: list[str], *, allowed: bool, alone: bool) -> Iterator[None]:
    """Around the reading of one file. If it is skipped, ``notices`` gains the reason."""
    try:
        yield
    except ReadError as error:
        if alone:
            raise
        if not allowed:
            raise ReadError(f"{error} Use --skip-broken to go on without it.") from error
        notices.append(f"Skipped {error}")

"""What a caller can tell the readers."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReadOptions:
    """The keyword arguments of `goalmouth.read`, which documents them."""

    competition: tuple[str, ...] = ()
    season: tuple[str, ...] = ()
    match: tuple[str, ...] = ()
    pitch: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    skip_broken: bool = False
    refresh: bool = False
    commit: str | None = None
    base_url: str | None = None

"""What a caller can give the readers: sources and options."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias, TypedDict

from goalmouth.data.dataset import Dataset, Wanted, as_list
from goalmouth.errors import OptionError
from goalmouth.files import StrPath


class DataFrameLike(Protocol):
    """A pandas, Polars or Arrow frame."""

    @property
    def columns(self) -> Any: ...


class KloppyDataset(Protocol):
    """A kloppy event dataset."""

    @property
    def events(self) -> Any: ...
    @property
    def metadata(self) -> Any: ...


# Anything that `goalmouth.read` takes. A mapping is a record decoded from JSON.
Source: TypeAlias = Dataset | StrPath | DataFrameLike | KloppyDataset | Mapping[str, Any] | Iterable["Source"]


class ReadKeywords(TypedDict, total=False):
    """The keyword arguments of `goalmouth.read`, for functions that pass them on."""

    competition: Wanted
    season: Wanted
    match: Wanted
    actions: bool
    three_sixty: bool
    pitch: str | None
    columns: Mapping[str, str] | None
    labels: Mapping[str, Mapping[str, str]] | None
    keep: Sequence[str] | None
    skip_broken: bool
    refresh: bool
    commit: str | None
    base_url: str | None


@dataclass(frozen=True)
class ReadOptions:
    """`ReadKeywords` as the readers get them, with defaults filled in."""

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
    actions: bool = False
    three_sixty: bool = False
    keep: tuple[str, ...] = ()
    # A frame that is scored row by row keeps its repeated rows.
    keep_repeats: bool = False
    # The table's ``xg`` column is the user's own, so a row is a shot whether or not it can be placed.
    own_xg: bool = False

    @classmethod
    def of(cls, given: ReadKeywords) -> "ReadOptions":
        if unknown := given.keys() - ReadKeywords.__annotations__:
            known = ", ".join(ReadKeywords.__annotations__)
            raise OptionError(f"There is no option '{min(unknown)}'. Choose from {known}.")
        stated: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        for name in {"competition", "season", "match", "keep"} & set(stated):
            stated[name] = tuple(map(str, as_list(stated[name])))
        if stated.get("three_sixty"):
            stated["actions"] = True
        columns = stated.pop("columns", {}).items()
        return cls(
            **stated, columns={name: "" if header is None else str(header) for name, header in columns}
        )

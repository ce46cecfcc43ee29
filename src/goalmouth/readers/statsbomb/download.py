"""StatsBomb's open data by name: ``statsbomb:COMPETITION/SEASON``, and the list of what there is."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from goalmouth.data import names
from goalmouth.data.dataset import Dataset
from goalmouth.data.notices import Notice, notice
from goalmouth.errors import DataError, ReadError
from goalmouth.files import StrPath, keep_sources
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.statsbomb import clone, index, nicknames, three_sixty
from goalmouth.readers.statsbomb.extract import extract_bytes
from goalmouth.readers.statsbomb.index import CATALOGUE, Fixture, Season
from goalmouth.readers.statsbomb.mirror import Mirror
from goalmouth.readers.statsbomb.reader import read_events

_COLUMNS = {
    "source": pl.String(),
    "competition_id": pl.String(),
    "competition": pl.String(),
    "season_id": pl.String(),
    "season": pl.String(),
    "country": pl.String(),
    "gender": pl.String(),
    "international": pl.Boolean(),
}


@dataclass(frozen=True)
class Download:
    """The files of some seasons, on disk."""

    catalogue: Path
    lists: list[Path]
    events: list[Path]
    line_ups: list[Path]
    three_sixty: list[Path]
    log: list[Notice]

    @property
    def files(self) -> list[Path]:
        return [self.catalogue, *self.lists, *self.events, *self.line_ups, *self.three_sixty]

    def read(self, options: ReadOptions) -> Dataset:
        fixtures = index.fixtures_of(self.lists, self.catalogue)
        return read_events(self.events, fixtures, options, self.line_ups, self.three_sixty)


def competitions(
    folder: StrPath | None = None,
    *,
    refresh: bool = False,
    commit: str | None = None,
    base_url: str | None = None,
) -> pl.DataFrame:
    """A row for each season in StatsBomb's open data, with the ``source`` that reads it.

    Args:
        folder: A local clone to list, in place of the published data. This adds the columns ``matches``
            (how many are listed) and ``files`` (how many of those the clone has).
        refresh: Download the list again, whatever is cached.
        commit: The commit of the open data to list, in place of the latest.
        base_url: A mirror: the address of the folder with ``competitions.json``.
    """
    if folder is None:
        with ExitStack() as cleanup:
            return _seasons(_catalogue(Mirror(base_url, commit, cleanup), refresh))
    roots = (Path(folder).expanduser() / inner for inner in (".", "data"))
    root = next((root for root in roots if (root / CATALOGUE).is_file()), None)
    if root is None:
        raise ReadError(f"{folder} is not a clone of StatsBomb's open data: it has no {CATALOGUE}.")
    keep_sources(clone.files_of(root, ReadOptions()))
    held = pl.col("match_id").is_in(list(clone.by_match(root / "events")))
    key = ["competition_id", "season_id"]
    counts = index.read_fixtures(root).group_by(key).agg(matches=pl.len(), files=held.sum())
    seasons = _seasons(root / CATALOGUE).join(counts, on=key, how="left", maintain_order="left")
    return seasons.with_columns(pl.col("matches", "files").fill_null(0))


def download(source: str, options: ReadOptions, cleanup: ExitStack, *, alone: bool = True) -> Download:
    """Fetch whatever the cache lacks of a season, or of every season of a competition."""
    competition, slash, season = (part.strip() for part in source.partition(":")[2].partition("/"))
    if not competition or (slash and not season):
        raise ReadError(f"{source}: write it like statsbomb:53/106. 'goalmouth competitions' lists them all.")
    mirror = Mirror(options.base_url, options.commit, cleanup)
    wanted = [season] if season else options.season if alone else ()
    catalogue, chosen = _choose(mirror, competition, wanted, options.refresh)
    places = [f"matches/{key}.json" for key in chosen["source"].str.strip_prefix("statsbomb:")]
    lists = list(mirror.files(places, partial(index.check, row=Fixture), refresh=options.refresh).values())
    if not lists:
        raise ReadError(f"{source}: {mirror.shown} has no {places[0]}.")
    listed = index.match_ids(lists)
    if options.match:
        if alone and (strange := [key for key in options.match if key not in listed]):
            raise DataError(f"{source} has no match '{strange[0]}'. It has: {names.listing(listed)}.")
        listed = [key for key in listed if key in options.match]
    events = mirror.files(
        [f"events/{key}.json" for key in listed],
        partial(extract_bytes, all_actions=options.actions),
        refresh=options.refresh,
        skip_broken=options.skip_broken,
    )
    if listed and not events:
        raise ReadError(f"{source}: {mirror.shown} has no events file for the matches asked for.")
    wanted = [f"lineups/{path.name}" for path in events.values()]
    line_ups, failed = mirror.optional_files(wanted, nicknames.decode, refresh=options.refresh)
    wanted = [f"{three_sixty.FOLDER}/{path.name}" for path in events.values() if options.three_sixty]
    frames, broken = mirror.optional_files(wanted, three_sixty.decode, refresh=options.refresh)
    log = mirror.log + clone.missing_files(len(events), len(listed))
    log += notice("missing_lists", len(places) - len(lists), listed=len(places))
    log += notice("no_nicknames", len(failed), names=names.listing(failed))
    log += notice("broken_three_sixty", len(broken), names=names.listing(broken))
    return Download(catalogue, lists, list(events.values()), line_ups, frames, log)


def _catalogue(mirror: Mirror, refresh: bool) -> Path:
    found = mirror.files([CATALOGUE], partial(index.check, row=Season), refresh=refresh)
    if not found:
        raise ReadError(f"{mirror.shown} has no {CATALOGUE} (HTTP 404). Check the base URL and the commit.")
    return found[CATALOGUE]


def _seasons(catalogue: Path) -> pl.DataFrame:
    rows = [
        (
            f"statsbomb:{each.competition_id}/{each.season_id}",
            *(str(each.competition_id), each.competition_name, str(each.season_id), each.season_name),
            *(each.country_name, each.competition_gender, each.competition_international),
        )
        for each in index.read_list(catalogue, Season)
    ]
    return pl.DataFrame(rows, schema=_COLUMNS, orient="row").unique("source").sort("competition", "season")


def _choose(
    mirror: Mirror, competition: str, seasons: Sequence[str], refresh: bool
) -> tuple[Path, pl.DataFrame]:
    catalogue = _catalogue(mirror, refresh)
    try:
        return catalogue, _pick(_seasons(catalogue), competition, seasons)
    except DataError:
        # The season may have been published since the list was cached.
        with suppress(ReadError):
            catalogue = _catalogue(mirror, refresh=True)
        return catalogue, _pick(_seasons(catalogue), competition, seasons)


def _pick(every: pl.DataFrame, competition: str, seasons: Sequence[str]) -> pl.DataFrame:
    def ids(kind: str, wanted: str, among: pl.DataFrame) -> list[str]:
        known = among.select(provider=pl.lit("statsbomb"), id=f"{kind}_id", name=kind)
        return names.find(kind, wanted, known)["id"].to_list()

    own = every.filter(pl.col("competition_id").is_in(ids("competition", competition, every)))
    try:
        keys = [key for season in seasons for key in ids("season", season, own)]
    except DataError as error:
        choices = ", ".join(f"{name} ({key})" for name, key in own.select("season", "source").iter_rows())
        cause = str(error).partition(" Nearest:")[0].partition(" The data has:")[0]
        raise DataError(f"{cause} The seasons of {own['competition'][0]} are: {choices}.") from error
    return own.filter(pl.col("season_id").is_in(keys)) if seasons else own

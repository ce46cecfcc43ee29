"""`read`: from whatever the user points at to one `Dataset`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace

from goalmouth.data import names
from goalmouth.data.dataset import Dataset, Wanted
from goalmouth.data.deduplicate import combine
from goalmouth.data.notices import Notice, notice
from goalmouth.data.schema import MATCH_KEY
from goalmouth.errors import ReadError
from goalmouth.files import keep_sources
from goalmouth.forks import refuse_if_forked
from goalmouth.readers import cache
from goalmouth.readers.dispatch import DATASET, TABLES, Job, fetch, plan, unpacked
from goalmouth.readers.options import ReadKeywords, ReadOptions, Source


def read(
    source: Source,
    *more: Source,
    competition: Wanted = None,
    season: Wanted = None,
    match: Wanted = None,
    actions: bool = False,
    three_sixty: bool = False,
    pitch: str | None = None,
    columns: Mapping[str, str] | None = None,
    labels: Mapping[str, Mapping[str, str]] | None = None,
    keep: Sequence[str] | None = None,
    skip_broken: bool = False,
    refresh: bool = False,
    commit: str | None = None,
    base_url: str | None = None,
) -> Dataset:
    """Read shots from one source or several. A match given twice counts once.

    Args:
        source: A file, a folder, a glob, a clone of StatsBomb's open data, ``"statsbomb:53/106"`` (ids or
            names, downloaded once), a pandas, Polars or Arrow frame, records decoded from JSON, a kloppy
            event dataset, a `Dataset`, or a list of these.
        more: Further sources.
        competition: Keep these competitions, by id or name. Other StatsBomb matches are not opened.
        season: Keep these seasons, by id or name.
        match: Keep these matches, by id.
        actions: Also keep every on-ball action, as ``actions``, from the sources that list them.
        three_sixty: Also keep the actions and StatsBomb's 360 frames of them, as ``three_sixty``.
        pitch: A table's coordinate system, such as ``"opta"``, or its size, such as ``"110x70"``.
            Without it, the system is the provider's or is found from the shots.
        columns: For a table, the header that holds each of our columns: ``{"x": "shot_x"}``.
        labels: For a table, what its labels mean: ``{"outcome": {"But": "goal"}}``.
        keep: Further columns of a table to keep with its shots, under their own names.
        skip_broken: Go on without files that cannot be read, and name them in a notice.
        refresh: Download and parse again, whatever is cached.
        commit: The commit of StatsBomb's open data to download, in place of the latest.
        base_url: A mirror of StatsBomb's open data: the address of the folder with ``competitions.json``.

    Returns:
        The shots, matches and appearances. ``notices`` says what was read and what was set aside.

    Raises:
        GoalmouthError: A source is missing, damaged or ambiguous, or a filter matches nothing.

    Example:
        >>> import goalmouth as gm
        >>> data = gm.read([{"x": 88.5, "y": 50, "result": "Goal"}], pitch="opta")
        >>> data.shots.select("x", "y", "is_goal").row(0)
        (94.0, 34.0, True)
    """
    given = ReadKeywords(competition=competition, season=season, match=match, actions=actions, pitch=pitch)
    given |= ReadKeywords(columns=columns, labels=labels, keep=keep, skip_broken=skip_broken)
    given |= ReadKeywords(refresh=refresh, commit=commit, base_url=base_url, three_sixty=three_sixty)
    return read_with([*_listed(source), *more], ReadOptions.of(given))


def read_with(sources: list[object], options: ReadOptions) -> Dataset:
    """As `read`, for a list of sources."""
    refuse_if_forked()
    with ExitStack() as cleanup:
        sources, log = fetch(sources, options, cleanup)
        planned = plan(sources, options)
        files = [file for job in planned.jobs for file in job.files]
        keep_sources(files)

        def parse() -> Dataset:
            if not planned.packed:
                return _run(planned.jobs, options)
            inner = unpacked(sources, options, cleanup)
            return _run(inner.jobs, options).noting(inner.log)

        # With archives, the notices of the plan are known only from the entry.
        kept, log = (planned.log, log) if planned.packed else ([], log + planned.log)
        request = repr(([job.name for job in planned.jobs], kept, replace(options, refresh=False)))
        if any(job.in_memory for job in planned.jobs):
            data = parse()
        else:
            data = cache.cached(
                parse, files=[*files, *planned.packed], request=request, refresh=options.refresh
            )
    if options.actions:
        with_actions = data.actions.select(MATCH_KEY).unique()
        log += notice("no_actions", data.shots.select(MATCH_KEY).join(with_actions, MATCH_KEY, "anti").height)
    if options.three_sixty:
        bare = data.matches.join(data.three_sixty, MATCH_KEY, "anti", maintain_order="left")["match_id"]
        log += notice("no_three_sixty", len(bare), ids=names.listing(bare))
    return data.noting(log)


def as_dataset(source: Source) -> Dataset:
    """A `Dataset` as it is, and any other source as `read` gives it."""
    refuse_if_forked()
    return source if isinstance(source, Dataset) else read(source)


def _listed(source: object) -> list[object]:
    items = list(source) if isinstance(source, list | tuple | Iterator) else [source]
    # A list of records is one table.
    return [items] if items and isinstance(items[0], dict) and items[0] is not source else items


def _run(jobs: list[Job], options: ReadOptions) -> Dataset:
    datasets, failures = [], []
    for job in jobs:
        try:
            datasets.append(job.read())
        except ReadError as error:
            failures.append(error)
            if not options.skip_broken:
                raise
    if not datasets:
        raise failures[0]
    data = combine(datasets).filter(
        competition=options.competition, season=options.season, match=options.match
    )
    if all(job.name == DATASET for job in jobs):
        return data
    log = [*data.log, *(each for error in failures for each in notice("broken_file", error=error))]
    # Tables sum themselves up.
    if [job.name for job in jobs] != [TABLES]:
        totals = ("own_goal", "shoot_out_kick")
        log = _summary(data) + [each for each in log if each.kind not in totals]
    return replace(data, log=(*log, *_reconciliation(data)))


def _summary(data: Dataset) -> list[Notice]:
    where = f" in {names.counted(data.matches.height, 'match', 'matches')}" if data.matches.height else ""
    where += f" from {data.credit}" if len(data) else ""
    return [
        Notice("read", len(data), details={"where": where}),
        *notice("own_goal", data.matches["own_goals"].list.len().sum()),
        *notice("shoot_out_kick", data.shoot_outs.height),
    ]


def _reconciliation(data: Dataset) -> list[Notice]:
    if data.matches["home_score"].null_count() == data.matches.height:
        return []
    shown = "{match_id} ({home} {home_score}-{away_score} {away}, found {home_found}-{away_found})"
    wrong = [shown.format_map(row) for row in data.mismatches().iter_rows(named=True)]
    return notice("score_mismatch", len(wrong), matches=names.listing(wrong))

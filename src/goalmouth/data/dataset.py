"""`Dataset`: shots, the matches they belong to, who played, and every action."""

import datetime
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from html import escape
from typing import Literal

import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.labels import Flank, GameState, Situation, Venue, fixture_label, labels_of
from goalmouth.data.notices import Notice, notice, sentences
from goalmouth.data.schema import MATCH_KEY, Frames, is_penalty
from goalmouth.errors import DataError, OptionError, check_choice

Wanted = str | int | Sequence[str | int] | None
Side = Literal["for", "against", "both"]
Gender = Literal["male", "female", "men", "women"]
BodyPart = Literal["left_foot", "right_foot", "foot", "head", "other", "head_or_other"]
ShotType = Literal["open_play", "free_kick", "penalty", "corner", "kick_off"]

_BODY_PART_GROUPS = {"foot": ["left_foot", "right_foot", "foot"], "head": ["head", "head_or_other"]}
_LABEL_CHOICES = {"situation": Situation, "game_state": GameState, "flank": Flank, "venue": Venue}
_GENDERS = {"men": "male", "women": "female"}
# The filters that choose whole matches, and so a league, with the columns that they look at.
_OF_MATCHES = {"match": MATCH_KEY} | {
    name: [name] for name in ("competition", "season", "gender", "international")
}


@dataclass(frozen=True, eq=False)
class Dataset:
    """Polars frames with the columns of `goalmouth.data.schema`.

    Attributes:
        shots: A row per shot, without own goals or shoot-out kicks.
        matches: A row per match, with the official score and own goals. Shots whose match is not known
            have a null ``match_id`` and no row here.
        appearances: A row per player per match, where the source has line-ups.
        shoot_outs: Shoot-out kicks, with the columns of ``shots``. They are in no total.
        actions: A row per on-ball action, if read with ``actions=True`` from a source that has them.
        three_sixty: A row per 360 frame of an action, if read with ``three_sixty=True``.
        log: A record of each thing that was read, set aside, guessed, found wanting or filtered out.
        model: The name of the model that filled the ``xg`` column, once the shots are scored.
        unfiltered: The data before it was narrowed to some teams, players or kinds of shot. Verdicts set
            the shots against it, so that such a filter changes nobody's standing.
        scorer: Gives ``unfiltered`` the same xG, if the shots were scored after they were filtered.
    """

    shots: pl.DataFrame
    matches: pl.DataFrame = field(default_factory=partial(schema.conform, None, schema.MATCHES))
    appearances: pl.DataFrame = field(default_factory=partial(schema.conform, None, schema.APPEARANCES))
    shoot_outs: pl.DataFrame = field(default_factory=partial(schema.conform, None, schema.SHOTS))
    actions: pl.DataFrame = field(default_factory=partial(schema.conform, None, schema.ACTIONS))
    three_sixty: pl.DataFrame = field(default_factory=partial(schema.conform, None, schema.THREE_SIXTY))
    log: tuple[Notice, ...] = ()
    model: str | None = None
    unfiltered: "Dataset | None" = None
    scorer: "Callable[[Dataset], Dataset] | None" = None

    @classmethod
    def of(cls, frames: Frames, log: Iterable[Notice] = (), model: str | None = None) -> "Dataset":
        """A dataset from its `frames`."""
        return cls(**frames, log=tuple(log), model=model, unfiltered=None, scorer=None)

    def __len__(self) -> int:
        return self.shots.height

    def __repr__(self) -> str:
        return f"<Dataset: {self._summary()}>"

    def _repr_html_(self) -> str:
        sizes = ", ".join(f"{name} ({frame.height:,})" for name, frame in self.frames.items())
        lines = [f"Frames: {sizes}.", *(f"Filtered by {each}." for each in self.filters), *self.notices]
        items = "".join(f"<li>{escape(line)}</li>" for line in lines)
        return f"<p><b>Dataset:</b> {escape(self._summary())}</p><ul>{items}</ul>"

    def _summary(self) -> str:
        scored = f", scored by {self.model}" if self.model else ""
        matches = names.counted(self.matches.height, "match", "matches")
        return f"{names.counted(len(self), 'shot')} in {matches}{scored}"

    @property
    def frames(self) -> Frames:
        """Every frame, by name."""
        return {name: getattr(self, name) for name in schema.FRAMES}

    @property
    def notices(self) -> tuple[str, ...]:
        """The ``log`` in sentences, but for the filters."""
        return sentences(self.log)

    @property
    def filters(self) -> tuple[Notice, ...]:
        """The filters in the ``log``. The details of each are its ``option`` and the ``values`` kept."""
        return tuple(each for each in self.log if each.category == "filter")

    @property
    def league(self) -> "Dataset":
        """Every shot of the competitions, seasons or matches that were chosen."""
        return self if self.unfiltered is None else self.unfiltered

    @property
    def credit(self) -> str:
        """Whose data this is, for a caption."""
        providers = self.shots["provider"].unique().sort()
        return ", ".join(schema.CREDITS.get(provider, provider) for provider in providers)

    def noting(self, log: Iterable[Notice]) -> "Dataset":
        """The dataset with more in its ``log``."""
        return replace(self, log=(*self.log, *log))

    def with_labels(self, *names: str) -> "Dataset":
        """The dataset with some labels as columns of ``shots``, unless they have columns of those names.

        The labels are ``situation``, ``game_state``, ``venue``, ``date``, ``assist``, ``flank``, ``pair`` and
        ``match_time``. Other names are passed over.
        """
        lacking = [name for name in names if name not in self.shots.columns]
        return replace(self, shots=self.shots.with_columns(self._labels(lacking)))

    def where(self, condition: pl.Expr) -> "Dataset":
        """The shots that meet a Polars ``condition``, which may name the labels of `with_labels`.

        Matches that lose a shot are no longer whole.
        """
        met = self.with_labels(*condition.meta.root_names()).shots.select(condition).to_series()
        return self._filtered(self._where(pl.lit(met)), "condition", [condition])

    def only_matches(self, matches: pl.DataFrame) -> "Dataset":
        """Everything that belongs to some ``matches``, named by a frame's ``provider`` and ``match_id``."""
        data = self._within(matches)
        return self._filtered(data, "match", data.matches["match_id"])

    def filter(
        self,
        *,
        competition: Wanted = None,
        season: Wanted = None,
        match: Wanted = None,
        team: Wanted = None,
        player: Wanted = None,
        gender: Gender | None = None,
        international: bool | None = None,
        body_part: BodyPart | Sequence[BodyPart] | None = None,
        shot_type: ShotType | Sequence[ShotType] | None = None,
        situation: Situation | Sequence[Situation] | None = None,
        game_state: GameState | Sequence[GameState] | None = None,
        flank: Flank | Sequence[Flank] | None = None,
        venue: Venue | None = None,
        since: datetime.date | str | None = None,
        until: datetime.date | str | None = None,
        penalties: bool = True,
        side: Side = "for",
    ) -> "Dataset":
        """Narrow the data by id or by name, blind to case and accents. A list means any of them.

        Args:
            competition: Keep these competitions' matches.
            season: Keep these seasons' matches.
            match: Keep these matches, by id.
            team: Keep these teams' shots and actions.
            player: Keep these players' shots and actions.
            gender: Keep men's or women's football.
            international: Keep national teams' matches, or clubs'.
            body_part: Keep shots with these parts. ``"foot"`` covers both feet.
            shot_type: Keep shots of these types.
            situation: Keep shots from these situations.
            game_state: Keep shots taken while the shooting team was ahead, level or behind.
            flank: Keep shots whose key pass came from these thirds of the pitch, as the attackers see it.
            venue: Keep the shots of the home sides, or of the away sides.
            since: Keep matches on or after a date, written like ``2024-02-01``.
            until: Keep matches on or before a date.
            penalties: False leaves penalties out.
            side: Keep what ``team`` did, what was done against it, or both. With ``"against"``,
                ``player`` names a keeper.

        Example:
            >>> import goalmouth as gm
            >>> faced = gm.demo(teams=4).filter(team="team a", side="against")
            >>> [str(each) for each in faced.filters]
            ['opponent: Team A']
        """
        check_choice("side", side, Side)
        check_choice("penalties", penalties, Literal[True, False])
        data = self
        for kind, wanted in (("competition", competition), ("season", season)):
            if as_list(wanted):
                data = data._of_fixture(kind, as_list(wanted))
        if as_list(match):
            data = data._of_matches([str(key) for key in as_list(match)])
        if gender is not None:
            [chosen] = (_GENDERS.get(each, each) for each in _choices("gender", gender, Gender))
            # Shots with no match have a gender too.
            kept = data._within(data.matches.filter(gender=chosen), shots=data.shots.filter(gender=chosen))
            data = data._filtered(kept, "gender", [chosen])
        if international is not None:
            kept = data._within(data.matches.filter(international=international))
            data = data._filtered(kept, "international", [international])
        for option, day in (("since", since), ("until", until)):
            if day is not None:
                data = data._of_dates(option, _as_date(option, day))
        if as_list(team):
            data = data._of_teams(as_list(team), side)
        if as_list(player):
            data = data._of_players(as_list(player), "keeper" if side == "against" else "player")
        if parts := _choices("body_part", body_part, BodyPart):
            covered = [each for part in parts for each in _BODY_PART_GROUPS.get(part, [part])]
            data = data._filtered(data._where(pl.col("body_part").is_in(covered)), "body_part", parts)
        if types := _choices("shot_type", shot_type, ShotType):
            data = data._filtered(data._where(pl.col("shot_type").is_in(types)), "shot_type", types)
        labels = {"situation": situation, "game_state": game_state, "flank": flank, "venue": venue}
        for name, wanted in labels.items():
            if values := _choices(name, wanted, _LABEL_CHOICES[name]):
                data = data._of_label(name, values)
        if not penalties:
            data = data._filtered(data._where(~is_penalty()), "penalties", [False])
        if len(self) and not (len(data) or (as_list(player) and data.actions.height)):
            raise DataError(f"No shot passes these filters: {'; '.join(map(str, data.filters))}.")
        return data

    def find_players(
        self, wanted: Wanted, *, roles: Sequence[str] = ("player", "keeper", "assist_player")
    ) -> pl.DataFrame:
        """The ``provider``, ``id`` and ``name`` of each player given by id, known name or legal name.

        Args:
            wanted: One player or several, as `filter` takes them.
            roles: The columns of ``shots`` to look in. ``"player"`` also covers the actions.
        """
        mentions = [(self.shots, role) for role in roles] + [(self.actions, "player")] * ("player" in roles)
        known = pl.concat(
            frame.select("provider", id=f"{role}_id", name=role).unique(maintain_order=True)
            for frame, role in mentions
        )
        legal = self.appearances.select("provider", "full_name", id="player_id").unique()
        known = known.join(legal, on=["provider", "id"], how="left", maintain_order="left")
        found = _find("player", as_list(wanted), known) if as_list(wanted) else known.clear()
        return found.drop("full_name")

    def mismatches(self) -> pl.DataFrame:
        """The whole matches whose goals and own goals do not add up to the official score."""
        own_goals = self.matches.select(*MATCH_KEY, "own_goals").explode("own_goals").unnest("own_goals")
        key = [*MATCH_KEY, "team_id"]
        scored = self.shots.select(*key, "is_goal").filter("is_goal").select(key)
        goals = pl.concat([scored, own_goals.select(key)]).group_by(key).len()
        result = self.matches.filter(pl.col("whole").fill_null(True))
        for side in ("home", "away"):
            counted = goals.rename({"team_id": f"{side}_id", "len": f"{side}_found"})
            result = result.join(counted, on=[*MATCH_KEY, f"{side}_id"], how="left", maintain_order="left")
        return (
            result.with_columns(pl.col("home_found", "away_found").fill_null(0))
            .filter(
                (pl.col("home_found") != pl.col("home_score"))
                | (pl.col("away_found") != pl.col("away_score"))
            )
            .select(*MATCH_KEY, "home", "away", "home_score", "away_score", "home_found", "away_found")
        )

    def _filtered(self, kept: "Dataset", option: str, values: Iterable[object], **more: str) -> "Dataset":
        """What a filter has ``kept``, with a record of it unless the same one was applied before."""
        kept = replace(kept, unfiltered=self._league_after(option, kept), scorer=self.scorer)
        if kept.actions.height < self.actions.height:
            kept = replace(kept, three_sixty=frames_of_actions(kept.three_sixty, kept.actions))
        details = {"option": option, "values": names.listing(dict.fromkeys(map(str, values))), **more}
        if len(kept) == len(self) and any(each.details == details for each in self.filters):
            return kept
        return kept.noting([Notice("filter", len(self) - len(kept), details=details)])

    def _league_after(self, option: str, kept: "Dataset") -> "Dataset | None":
        if option not in _OF_MATCHES:
            return self.league
        if self.unfiltered is None or kept.shots["match_id"].has_nulls():
            return None
        chosen = self.unfiltered.matches.join(kept.matches, on=_OF_MATCHES[option], how="semi")
        return self.unfiltered._within(chosen)

    def _where(self, condition: pl.Expr) -> "Dataset":
        keep = self.shots.select(condition.fill_null(False)).to_series()
        cut = self.shots.select(MATCH_KEY).filter(~keep).unique().with_columns(cut=True)
        whole = pl.when("cut").then(False).otherwise("whole")
        whole_side = pl.when(pl.col("cut").is_null()).then("whole_side")
        matches = self.matches.join(cut, on=MATCH_KEY, how="left", maintain_order="left")
        return replace(
            self,
            shots=self.shots.filter(keep),
            matches=matches.with_columns(whole_side, whole=whole).drop("cut"),
        )

    def _within(self, matches: pl.DataFrame, **given: pl.DataFrame) -> "Dataset":
        """Every frame cut down to some matches, but for those ``given``."""
        keys = matches.select(MATCH_KEY)
        cut = {
            name: frame.join(keys, on=MATCH_KEY, how="semi", maintain_order="left")
            for name, frame in self.frames.items()
            if name not in given
        }
        return Dataset.of(cut | given, self.log, self.model)

    def _of_fixture(self, kind: str, wanted: list[str | int]) -> "Dataset":
        listed = self.matches.select("provider", id=f"{kind}_id", name=kind)
        loose = self.shots.select("provider", "match_id", kind).filter(pl.col("match_id").is_null())
        found = _find(kind, wanted, pl.concat([listed, loose.select("provider", id=kind, name=kind)]))
        matches = self.matches.filter(_among(f"{kind}_id", found))
        data = self if matches.height == self.matches.height and loose.is_empty() else self._within(matches)
        if loose.height:
            unmatched = pl.col("match_id").is_null() & pl.col(kind).is_in(found["name"].to_list())
            data = replace(data, shots=pl.concat([data.shots, self.shots.filter(unmatched)]))
        return self._filtered(data, kind, found["name"])

    def _labels(self, names: Iterable[str]) -> list[pl.Series]:
        return labels_of(names, self.shots, self.league.shots, self.league.matches)

    def _of_label(self, name: str, values: list[str]) -> "Dataset":
        [label] = self._labels([name])
        if len(self) and not label.count():
            raise DataError(
                f"The source does not give the {name} of these shots, so it cannot choose among them."
            )
        kept = self._where(pl.lit(label.is_in(values)))
        if name == "venue":
            there = fixture_label(name, self.appearances, self.matches).is_in(values)
            kept = replace(kept, appearances=self.appearances.filter(there))
        return self._filtered(kept.noting(notice("unlabelled", label.null_count(), label=name)), name, values)

    def _of_dates(self, option: str, day: datetime.date) -> "Dataset":
        if not self.matches["date"].count():
            raise DataError(
                "These matches have no dates. If a table has them, say where: --column date=HEADER."
            )
        within = pl.col("date") >= day if option == "since" else pl.col("date") <= day
        kept, league = (each._within(each.matches.filter(within)) for each in (self, self.league))
        undated = len(self) - self._within(self.matches.drop_nulls("date")).shots.height
        kept = self._filtered(kept.noting(notice("unlabelled", undated, label="date")), option, [day])
        return replace(kept, unfiltered=None if self.unfiltered is None else league)

    def _of_matches(self, wanted: list[str]) -> "Dataset":
        known = self.matches["match_id"].to_list()
        if strange := [key for key in wanted if key not in known]:
            listed = names.listing(known) or "none"
            raise DataError(f"No match has the id '{strange[0]}'. The data has: {listed}.")
        return self.only_matches(self.matches.filter(pl.col("match_id").is_in(wanted)))

    def _of_teams(self, wanted: list[str | int], side: Side) -> "Dataset":
        sides = [self.matches.select("provider", id=f"{end}_id", name=end) for end in ("home", "away")]
        found = _find(
            "team", wanted, pl.concat([self.shots.select("provider", id="team_id", name="team"), *sides])
        )
        took, faced = _among("team_id", found), _among("opponent_id", found)
        shots = self.shots.filter(took | faced)
        at_home, away = _among("home_id", found), _among("away_id", found)
        played = self.matches.filter(at_home | away)
        data = self._within(pl.concat([played.select(MATCH_KEY), shots.select(MATCH_KEY)]), shots=shots)
        if side != "both":
            # Where two of the teams meet, every action is against one of them.
            derbies = self.matches.filter(at_home & away)["match_id"].implode()
            actions = data.actions.filter(
                took if side == "for" else ~took | pl.col("match_id").is_in(derbies)
            )
            data = replace(data, appearances=data.appearances.filter(took), actions=actions)
            data = data._where(took if side == "for" else faced)
        option = {"for": "team", "against": "opponent", "both": "matches_of"}[side]
        return self._filtered(data, option, found["name"], ids=_ids(found))

    def _of_players(self, wanted: list[str | int], role: str) -> "Dataset":
        found = self.find_players(wanted, roles=[role])
        data, theirs = self._where(_among(f"{role}_id", found)), _among("player_id", found)
        kept = {name: data.frames[name].filter(theirs) for name in ("appearances", "actions")}
        kept["shots"] = data.shots
        if role == "keeper":
            faced = data.shots.select(*MATCH_KEY, event_id="shot_id")
            kept["actions"] = data.actions.join(faced, on=faced.columns, how="semi", maintain_order="left")
        involved = pl.concat(frame.select(MATCH_KEY) for frame in kept.values())
        return self._filtered(data._within(involved, **kept), role, found["name"], ids=_ids(found))


def frames_of_actions(three_sixty: pl.DataFrame, actions: pl.DataFrame) -> pl.DataFrame:
    """The 360 frames that belong to some actions."""
    if three_sixty.is_empty():
        return three_sixty
    return three_sixty.join(actions, on=[*MATCH_KEY, "event_id"], how="semi", maintain_order="left")


def as_list(wanted: Wanted) -> list[str | int]:
    return [] if wanted is None else [wanted] if isinstance(wanted, str | int) else list(wanted)


def _ids(found: pl.DataFrame) -> str:
    return "\n".join(found["provider"] + ":" + found["id"])


def _as_date(option: str, day: datetime.date | str) -> datetime.date:
    try:
        return datetime.datetime.fromisoformat(str(day).strip()).date()
    except ValueError as error:
        raise OptionError(
            f"{option} cannot be '{day}'. Write the date year first, like 2024-02-01."
        ) from error


def _choices(option: str, wanted: Wanted, choices: object) -> list[str]:
    chosen = [names.fold(str(each)).replace(" ", "_").replace("-", "_") for each in as_list(wanted)]
    for each in chosen:
        check_choice(option, each, choices)
    return chosen


def _find(kind: str, wanted: list[str | int], known: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(names.find(kind, each, known) for each in wanted)


def _among(column: str, found: pl.DataFrame) -> pl.Expr:
    return pl.any_horizontal(
        (pl.col("provider") == provider) & (pl.col(column) == key)
        for provider, key in found.select("provider", "id").iter_rows()
    )

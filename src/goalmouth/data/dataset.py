"""`Dataset`: shots, the matches they belong to, and who played."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.schema import MATCH_KEY
from goalmouth.errors import DataError

Wanted = str | int | Sequence[str | int] | None
Side = Literal["for", "against", "both"]

_BODY_PART_GROUPS = {"foot": ["left_foot", "right_foot", "foot"], "head": ["head", "head_or_other"]}
_GENDERS = {"male": "male", "men": "male", "female": "female", "women": "female"}


@dataclass(frozen=True, eq=False)
class Dataset:
    """Polars frames with the columns of `goalmouth.data.schema`.

    Attributes:
        shots: A row per shot, without own goals or shoot-out kicks.
        matches: A row per match, with the official score and own goals. Shots whose match is not known
            have a null ``match_id`` and no row here.
        appearances: A row per player per match, where the source has line-ups.
        shoot_outs: Shoot-out kicks, with the columns of ``shots``. They are in no total.
        notices: What was recognised, set aside or found wanting, in sentences for the user.
        model: The name of the model that filled the ``xg`` column, once the shots are scored.
    """

    shots: pl.DataFrame
    matches: pl.DataFrame = field(default_factory=lambda: schema.conform(None, schema.MATCHES))
    appearances: pl.DataFrame = field(default_factory=lambda: schema.conform(None, schema.APPEARANCES))
    shoot_outs: pl.DataFrame = field(default_factory=lambda: schema.conform(None, schema.SHOTS))
    notices: tuple[str, ...] = ()
    model: str | None = None

    def __len__(self) -> int:
        return self.shots.height

    def __repr__(self) -> str:
        scored = f", scored by {self.model}" if self.model else ""
        matches = names.counted(self.matches.height, "match", "matches")
        return f"<Dataset: {names.counted(len(self), 'shot')} in {matches}{scored}>"

    @property
    def credit(self) -> str:
        """Whose data this is, for a caption."""
        providers = self.shots["provider"].unique().sort()
        return ", ".join(schema.CREDITS.get(provider, provider) for provider in providers)

    def where(self, condition: pl.Expr) -> "Dataset":
        """The shots that meet a condition. Matches that lose a shot are no longer whole."""
        keep = self.shots.select(condition.fill_null(False)).to_series()
        cut = self.shots.select(MATCH_KEY).filter(~keep).unique().with_columns(cut=True)
        whole = pl.when("cut").then(False).otherwise("whole")
        matches = self.matches.join(cut, on=MATCH_KEY, how="left", maintain_order="left")
        matches = matches.with_columns(whole=whole).drop("cut")
        return replace(self, shots=self.shots.filter(keep), matches=matches)

    def only_matches(self, matches: pl.DataFrame) -> "Dataset":
        """Everything that belongs to the matches named by a frame's ``provider`` and ``match_id``."""
        keys = matches.select(MATCH_KEY)

        def within(frame: pl.DataFrame) -> pl.DataFrame:
            return frame.join(keys, on=MATCH_KEY, how="semi", maintain_order="left")

        return replace(
            self,
            shots=within(self.shots),
            matches=within(self.matches),
            appearances=within(self.appearances),
            shoot_outs=within(self.shoot_outs),
        )

    def filter(
        self,
        *,
        competition: Wanted = None,
        season: Wanted = None,
        match: Wanted = None,
        team: Wanted = None,
        player: Wanted = None,
        gender: str | None = None,
        international: bool | None = None,
        body_part: Wanted = None,
        shot_type: Wanted = None,
        penalties: bool = True,
        side: Side = "for",
    ) -> "Dataset":
        """Narrow the data by id or by name, blind to case and accents. A list means any of them.

        ``side`` says which of a team's shots to keep: those it took, those it faced, or both. With
        ``"against"``, ``player`` names a keeper. The body part ``"foot"`` covers both feet.
        """
        data = self
        if as_list(competition):
            data = data._of_fixture("competition", as_list(competition))
        if as_list(season):
            data = data._of_fixture("season", as_list(season))
        if as_list(match):
            data = data._of_matches([str(key) for key in as_list(match)])
        if gender is not None:
            chosen = _GENDERS[_choice("gender", gender, list(_GENDERS))]
            data = data._of_kind(pl.col("gender") == chosen)
        if international is not None:
            data = data.only_matches(data.matches.filter(international=international))
        if as_list(team):
            data = data._of_teams(as_list(team), side)
        if as_list(player):
            data = data._of_players(as_list(player), "keeper" if side == "against" else "player")
        if as_list(body_part):
            parts = [
                _choice("body part", part, schema.BODY_PART.categories.to_list())
                for part in as_list(body_part)
            ]
            covered = [each for part in parts for each in _BODY_PART_GROUPS.get(part, [part])]
            data = data.where(pl.col("body_part").is_in(covered))
        if as_list(shot_type):
            kinds = schema.SHOT_TYPE.categories.to_list()
            data = data.where(
                pl.col("shot_type").is_in([_choice("shot type", each, kinds) for each in as_list(shot_type)])
            )
        if not penalties:
            data = data.where(pl.col("shot_type").ne_missing("penalty"))
        if data is not self and len(self) and not len(data):
            given = {"gender": gender, "international": international, "body part": body_part}
            given |= {"competition": competition, "season": season, "match": match}
            given |= {
                "shot type": shot_type,
                "team": team,
                "player": player,
                "penalties": None if penalties else False,
            }
            shown = (f"{name} {value}" for name, value in given.items() if value not in (None, [], ()))
            raise DataError(f"No shot passes these filters: {'; '.join(shown)}.")
        return data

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

    def _of_kind(self, condition: pl.Expr) -> "Dataset":
        """Filter on a column that shots share with their match, keeping shots that have no match too."""
        return replace(self.only_matches(self.matches.filter(condition)), shots=self.shots.filter(condition))

    def _of_fixture(self, kind: str, wanted: list[str | int]) -> "Dataset":
        listed = self.matches.select("provider", id=f"{kind}_id", name=kind)
        loose = self.shots.select("provider", "match_id", kind).filter(pl.col("match_id").is_null())
        known = pl.concat([listed, loose.select("provider", id=kind, name=kind)])
        found = _find(kind, wanted, known)
        matches = self.matches.filter(_among(f"{kind}_id", found))
        if matches.height == self.matches.height and loose.is_empty():
            return self
        data = self.only_matches(matches)
        if loose.height:
            unmatched = self.shots.filter(
                pl.col("match_id").is_null() & pl.col(kind).is_in(found["name"].to_list())
            )
            data = replace(data, shots=pl.concat([data.shots, unmatched]))
        return data

    def _of_matches(self, wanted: list[str]) -> "Dataset":
        known = self.matches["match_id"].to_list()
        for key in wanted:
            if key not in known:
                raise DataError(
                    f"No match has the id '{key}'. The data has: {names.listing(known) or 'none'}."
                )
        return self.only_matches(self.matches.filter(pl.col("match_id").is_in(wanted)))

    def _of_teams(self, wanted: list[str | int], side: Side) -> "Dataset":
        sides = [self.matches.select("provider", id=f"{end}_id", name=end) for end in ("home", "away")]
        found = _find(
            "team", wanted, pl.concat([self.shots.select("provider", id="team_id", name="team"), *sides])
        )
        took, faced = _among("team_id", found), _among("opponent_id", found)
        played = self.matches.filter(_among("home_id", found) | _among("away_id", found))
        involved = pl.concat([played.select(MATCH_KEY), self.shots.filter(took | faced).select(MATCH_KEY)])
        data = replace(self.only_matches(involved), shots=self.shots.filter(took | faced))
        if side == "both":
            return data
        data = replace(data, appearances=data.appearances.filter(took))
        return data.where(took if side == "for" else faced)

    def _of_players(self, wanted: list[str | int], role: str) -> "Dataset":
        found = _find("player", wanted, self.shots.select("provider", id=f"{role}_id", name=role))
        data = self.where(_among(f"{role}_id", found))
        appearances = self.appearances.filter(_among("player_id", found))
        involved = pl.concat([data.shots.select(MATCH_KEY), appearances.select(MATCH_KEY)])
        return replace(data.only_matches(involved), shots=data.shots, appearances=appearances)


def as_list(wanted: Wanted) -> list[str | int]:
    return [] if wanted is None else [wanted] if isinstance(wanted, str | int) else list(wanted)


def _choice(kind: str, wanted: str | int, choices: list[str]) -> str:
    choice = names.fold(str(wanted)).replace(" ", "_").replace("-", "_")
    if choice not in choices:
        raise DataError(f"'{wanted}' is not a {kind}. Choose from {', '.join(choices)}.")
    return choice


def _find(kind: str, wanted: list[str | int], known: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(names.find(kind, each, known) for each in wanted)


def _among(column: str, found: pl.DataFrame) -> pl.Expr:
    return pl.any_horizontal(
        (pl.col("provider") == provider) & (pl.col(column) == key)
        for provider, key in found.select("provider", "id").iter_rows()
    )

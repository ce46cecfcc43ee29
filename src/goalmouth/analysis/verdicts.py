"""The statistics of groups of shots: against the xG as it is, and against the rest of their league."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from goalmouth.analysis import inputs
from goalmouth.analysis.distribution import Distributions, Floats, GoalDistribution, goal_distribution
from goalmouth.analysis.levels import SEASON, Levels
from goalmouth.analysis.shrinkage import Prior, Totals
from goalmouth.analysis.significance import q_values
from goalmouth.analysis.sums import total, total_or_null
from goalmouth.data.dataset import Dataset

UNKNOWN = "(unknown)"
TEAM_OF = {"player": "team", "keeper": "opponent"}
DEFENDING = ("opponent", "keeper")
# A tail below this is outside the central 95% of the distribution.
TAIL = 0.025


@dataclass(frozen=True, eq=False)
class Tally:
    """The goals from some shots taken together, and how many they might have brought.

    Attributes:
        shots: Those with an outcome.
        as_given: The distribution of goals by their xG.
        at_level: The same at their league's level, where that is ``fixed``.
    """

    shots: pl.DataFrame
    goals: int
    as_given: GoalDistribution
    at_level: GoalDistribution
    fixed: bool

    @classmethod
    def of(cls, data: Dataset) -> "Tally":
        """From a dataset that `inputs.with_league` gave."""
        shots = inputs.with_outcomes(_rescaled(data.shots, _levels(inputs.peers(data), post_shot=False)))
        as_given, at_level = (goal_distribution(shots[column]) for column in ("xg", "league_xg"))
        return cls(shots, int(shots["is_goal"].sum()), as_given, at_level, shots["fixed"].any())

    @property
    def ahead(self) -> bool:
        """Whether there were as many goals as the league's average finishing brings."""
        return self.goals >= self.at_level.mean

    def tails(self, *, upper: bool) -> tuple[float, float]:
        """The chance of so many goals, or of so few: by the xG as given, and at the league's level."""
        tail = GoalDistribution.at_least if upper else GoalDistribution.at_most
        return tail(self.as_given, self.goals), tail(self.at_level, self.goals)


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Groups of shots, and the league that they are set against.

    Attributes:
        rows: A row per group, with its sums, its tails and a list of its shots' chances.
        league: The same for everyone, whatever team or player the shots were filtered to.
        shots: The shots behind ``rows``, with ``league_xg`` and whether their league's level is ``fixed``.
            Where it is not, that is the xG as given.
        league_shots: The same for ``league``.
        keys: The columns that tell one group from another.
    """

    rows: pl.DataFrame
    league: pl.DataFrame
    shots: pl.DataFrame
    league_shots: pl.DataFrame
    keys: list[str]

    @classmethod
    def of(
        cls, data: Dataset, by: str, split: Sequence[str] = (), extras: Sequence[pl.Series] = ()
    ) -> "Verdicts":
        """``extras`` hold, for each shot, a figure of its whole group."""
        peers = inputs.peers(data)
        levels = _levels(peers, post_shot=by in DEFENDING)
        shots = inputs.with_outcomes(_rescaled(data.shots, levels).with_columns(extras))
        rows = _with_league_tails(_aggregate(shots, by, split, [each.name for each in extras]))
        keys = ["provider", "id", *(f"split:{name}" for name in split)]
        if len(peers) == len(data) or not {by, *split} <= set(peers.shots.columns):
            return cls(rows, rows, shots, shots, keys)
        everyone = _rescaled(peers.shots.drop_nulls("is_goal"), levels)
        return cls(rows, _with_league_tails(_aggregate(everyone, by, split, [])), shots, everyone, keys)

    def season_levels(self) -> list[float]:
        """The goals per xG of each of the shots' seasons that can fix its level."""
        seasons = self.shots.filter("fixed").select(SEASON).unique()
        shots = self.league_shots.filter("fixed").join(seasons, on=SEASON, how="semi", nulls_equal=True)
        return shots.group_by(SEASON).agg(level=total("league_xg") / total("xg"))["level"].to_list()

    def table(self, level: float) -> pl.DataFrame:
        """The ``rows``, with the exact tails of the xG as given, ``q_value`` and ``finishing``."""
        goals, expected = self.rows["goals"].to_numpy(), distributions(self.rows["chances"])
        low, high = expected.likely_range(level)
        prior = Prior.fit(_shrinkage_inputs(self.league.drop_nulls("id")))
        estimates = prior.estimate(_shrinkage_inputs(self.rows), level)
        ratios = zip(("finishing", "finishing_low", "finishing_high"), estimates, strict=True)
        # Nobody can score more often than they shoot.
        most = pl.col("shots") / pl.col("league_xg")
        return self.rows.with_columns(
            *(pl.min_horizontal(pl.Series(ratio), most).alias(name) for name, ratio in ratios),
            goe=pl.col("goals") - pl.col("xg"),
            xg_per_shot=pl.col("xg") / pl.col("shots"),
            p_at_least=expected.at_least(goals),
            p_at_most=expected.at_most(goals),
            goals_low=low,
            goals_high=high,
            q_value=self._q_values(),
            league_level=pl.when("fixed", pl.col("xg") > 0).then(pl.col("league_xg") / pl.col("xg")),
        )

    def _q_values(self) -> Floats:
        """The rows that a filter hid still count among those tested."""
        two_sided = (2 * pl.min_horizontal("league_p_at_least", "league_p_at_most")).clip(upper_bound=1)
        hidden = self.league.join(self.rows.select(self.keys), on=self.keys, how="anti", nulls_equal=True)
        tested = pl.concat([self.rows.select(two_sided), hidden.select(two_sided)]).to_series()
        return q_values(tested.to_numpy())[: self.rows.height]


def goals_prevented(rows: pl.DataFrame, level: float) -> pl.DataFrame:
    """What the league's average keeper would concede, less goals, over the shots with a post-shot xG."""
    expected, conceded = distributions(rows["placements"]), rows["conceded"].to_numpy()
    low, high = expected.likely_range(level)
    columns = rows.select(
        on_target=pl.col("placements").list.len().cast(pl.Int64),
        conceded="conceded",
        post_shot_xg="post_shot_xg",
        goals_prevented=pl.col("league_post_shot_xg") - pl.col("conceded"),
        conceded_low=low,
        conceded_high=high,
        p_prevented=expected.at_most(conceded),
        p_conceded=expected.at_least(conceded),
        league_post_shot_xg="league_post_shot_xg",
    )
    return columns.select(pl.when(pl.col("on_target") > 0).then(pl.all()))


def distributions(chances: pl.Series) -> Distributions:
    """The distribution of goals for each list of chances."""
    flat = chances.explode().drop_nulls().to_numpy()
    return Distributions.of(flat, chances.list.len().cast(pl.Int64).to_numpy())


def _levels(peers: Dataset, *, post_shot: bool) -> list[Levels]:
    """From shots of the kinds being judged, or from all of a season's where those are too few."""
    levels = [Levels.fit(peers.shots, column) for column in ["xg", *["post_shot_xg"] * post_shot]]
    if peers.unfiltered is None:
        return levels
    return [each.or_else(Levels.fit(peers.league.shots, each.column)) for each in levels]


def _rescaled(shots: pl.DataFrame, levels: list[Levels]) -> pl.DataFrame:
    return shots.with_columns(each.rescaled(shots) for each in levels).with_columns(
        *(pl.coalesce(f"league_{each.column}", each.column) for each in levels),
        fixed=pl.col("league_xg").is_not_null(),
    )


def _aggregate(shots: pl.DataFrame, by: str, split: Sequence[str], extras: list[str]) -> pl.DataFrame:
    """A row for each group, with its sums and lists of its shots' chances."""
    has_id = by in (*TEAM_OF, "team", "opponent", "assist_player")
    xg, goal, on_target = pl.col("xg"), pl.col("is_goal"), pl.col("post_shot_xg").is_not_null()
    not_penalty = pl.col("shot_type").cast(pl.String) != "penalty"
    sums = ["xg", "league_xg", *["post_shot_xg", "league_post_shot_xg"] * (by in DEFENDING)]
    placements = [pl.col("league_post_shot_xg").drop_nulls().alias("placements")] * (by in DEFENDING)
    keys = {
        "provider": pl.col("provider") if has_id else pl.lit(None, pl.String),
        "id": pl.col(f"{by}_id" if has_id else by).cast(pl.String),
        **{f"split:{name}": pl.col(name) for name in split},
    }
    return (
        shots.select(
            *("is_goal", "provider_xg", "fixed", *sums, *extras),
            **keys,
            name=pl.col(by).cast(pl.String).fill_null(UNKNOWN),
            teams=TEAM_OF.get(by, "team"),
            variance=pl.col("league_xg") * (1 - pl.col("league_xg")),
            np_goals=goal.cast(pl.Int64) * not_penalty,
            npxg=xg * not_penalty,
            conceded=goal & on_target,
        )
        .group_by(list(keys), maintain_order=True)
        .agg(
            pl.first("name"),
            pl.sum("conceded"),
            pl.any("fixed"),
            *map(total, (*sums, "variance")),
            *map(total_or_null, ("provider_xg", "npxg", "np_goals")),
            *(pl.when(pl.col(name).null_count() == 0).then(pl.first(name)) for name in extras),
            pl.col("teams").drop_nulls().unique(maintain_order=True),
            *placements,
            shots=pl.len(),
            goals=goal.sum(),
            chances=xg,
            league_chances="league_xg",
        )
        .with_columns(
            pl.col("shots", "goals", "np_goals", "conceded").cast(pl.Int64),
            pl.col("teams").list.join(" / ").replace("", None),
        )
    )


def _with_league_tails(rows: pl.DataFrame) -> pl.DataFrame:
    goals, expected = rows["goals"].to_numpy(), distributions(rows["league_chances"])
    return rows.with_columns(
        league_p_at_least=expected.at_least(goals), league_p_at_most=expected.at_most(goals)
    )


def _shrinkage_inputs(rows: pl.DataFrame) -> Totals:
    return Totals(*(rows[name].cast(pl.Float64).to_numpy() for name in ("goals", "league_xg", "variance")))

"""The exact distribution of goals from independent shots: the Poisson-binomial.

Only sums and products of non-negative numbers are used, so a tail of 1e-200 has as many right digits as one
of 0.5. Taking a tail from 1, or convolving by Fourier transform, would lose everything below 1e-16.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from goalmouth.errors import DataError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

MAX_REPLAYS = 1_000_000
_BLOCK = 32
# BLAS hands longer dot products to threads, which costs far more than it saves.
_PIECE = 2048
# Products of far tails are lifted clear of the subnormal numbers, on which processors are very slow.
_LIFT = 2.0**511


@dataclass(frozen=True, eq=False)
class Distributions:
    """The goal distributions of many groups of shots, laid end to end.

    Attributes:
        probabilities: For each group in turn, the chance of 0, 1, ... goals, up to its number of shots.
        shots: The number of shots in each group.
    """

    probabilities: Floats
    shots: Integers

    @classmethod
    def of(cls, xg: Floats, shots: Integers) -> "Distributions":
        """From the xG of each group's shots in turn, and how many shots each group has."""
        blocks = np.maximum(-(-shots // _BLOCK), 1)
        first = np.cumsum(blocks) - blocks
        group, place = _places(shots)
        chances = np.zeros((_BLOCK, blocks.sum()))
        chances[place % _BLOCK, first[group] + place // _BLOCK] = xg
        # Every block of every group takes its next shot at once. A block is padded with shots of no chance.
        tallies = np.zeros((_BLOCK + 1, blocks.sum()))
        tallies[0] = 1
        for taken, chance in enumerate(chances[: shots.max(initial=0)], 1):
            scored = tallies[:taken] * chance
            tallies[:taken] *= 1 - chance
            tallies[1 : taken + 1] += scored
        tallies = np.ascontiguousarray(tallies.T)

        group, goals = _places(shots + 1)
        probabilities = np.where(blocks[group] == 1, tallies[first[group], np.minimum(goals, _BLOCK)], 0.0)
        starts = np.flatnonzero(goals == 0)
        for long in np.flatnonzero(blocks > 1):
            fewest, merged = _merge(tallies[first[long] : first[long] + blocks[long]])
            merged = merged[: shots[long] + 1 - fewest]
            probabilities[starts[long] + fewest :][: len(merged)] = merged
        return cls(probabilities, shots)

    def at_least(self, goals: Integers) -> Floats:
        group, tally = self._index
        return self._chance(tally >= goals[group], certain=goals <= 0)

    def at_most(self, goals: Integers) -> Floats:
        group, tally = self._index
        return self._chance(tally <= goals[group], certain=goals >= self.shots)

    def likely_range(self, level: float) -> tuple[Integers, Integers]:
        """The fewest and most goals that leave at most ``(1 - level) / 2`` outside on each side."""
        check_level(level)
        group, _ = self._index
        running = np.cumsum(self.probabilities)
        running -= (running - self.probabilities)[self._starts][group]
        low, high = (
            np.minimum(np.add.reduceat(running < share, self._starts, dtype=np.int64), self.shots)
            for share in ((1 - level) / 2, (1 + level) / 2)
        )
        return low, high

    def padded(self) -> Floats:
        """A row for each group and a column for each number of goals."""
        table = np.zeros((len(self.shots), self.shots.max() + 1))
        table[self._index] = self.probabilities
        return table

    @cached_property
    def _index(self) -> tuple[Integers, Integers]:
        return _places(self.shots + 1)

    @cached_property
    def _starts(self) -> Integers:
        return np.flatnonzero(self._index[1] == 0)

    def _chance(self, counted: NDArray[np.bool], certain: NDArray[np.bool]) -> Floats:
        return np.where(certain, 1.0, np.add.reduceat(self.probabilities * counted, self._starts).clip(max=1))


@dataclass(frozen=True, eq=False)
class GoalDistribution:
    """How many goals an average player would score from some shots.

    Attributes:
        xg: The chance of each shot.
        probabilities: The chance of 0, 1, 2, ... goals, up to one for every shot.
    """

    xg: Floats
    probabilities: Floats

    def __repr__(self) -> str:
        return f"<GoalDistribution: {self.mean:.2f} goals expected from {len(self.xg):,} shots>"

    @property
    def mean(self) -> float:
        return float(self.xg.sum())

    def exactly(self, goals: int) -> float:
        return float(self.probabilities[np.arange(len(self.probabilities)) == goals].sum())

    def at_least(self, goals: int) -> float:
        return float(self._alone.at_least(np.array([goals]))[0])

    def at_most(self, goals: int) -> float:
        return float(self._alone.at_most(np.array([goals]))[0])

    def likely_range(self, level: float = 0.9) -> tuple[int, int]:
        """The fewest and most goals of the central range that holds at least ``level`` of the chance."""
        low, high = self._alone.likely_range(level)
        return int(low[0]), int(high[0])

    def simulate(self, replays: int = 10_000, *, seed: int = 0) -> Integers:
        """Take every shot again ``replays`` times, and give the goals scored each time."""
        rng = replay_generator(replays, seed)
        goals = np.zeros(replays, dtype=np.int64)
        for chance in self.xg:
            goals += rng.random(replays) < chance
        return goals

    def to_frame(self, replays: int | None = None, *, seed: int = 0) -> pl.DataFrame:
        """A row for each number of goals. ``replays`` adds the share of simulations that ended on it."""
        chance = pl.col("probability")
        table = pl.DataFrame({"probability": self.probabilities}).select(
            goals=pl.int_range(pl.len()),
            probability=chance,
            p_at_least=chance.cum_sum(reverse=True).clip(upper_bound=1),
            p_at_most=chance.cum_sum().clip(upper_bound=1),
        )
        if replays is None:
            return table
        counts = np.bincount(self.simulate(replays, seed=seed), minlength=table.height)
        return table.with_columns(simulated=counts / replays)

    @property
    def _alone(self) -> Distributions:
        return Distributions(self.probabilities, np.array([len(self.xg)]))


def goal_distribution(xg: ArrayLike) -> GoalDistribution:
    """The exact distribution of goals from shots with these chances, given as a list, array or column."""
    try:
        chances = np.array(xg, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise DataError("Give one xG for each shot, as a list, array or column of numbers.") from error
    if chances.ndim != 1:
        raise DataError("Give one xG for each shot, as a flat list, array or column of numbers.")
    check_chances(chances, "xG")
    return GoalDistribution(chances, Distributions.of(chances, np.array([len(chances)])).probabilities)


def check_chances(chances: Floats, label: str) -> None:
    wrong = np.flatnonzero(~((chances >= 0) & (chances <= 1)))
    if len(wrong):
        value = chances[wrong[0]]
        cause = f"has no {label}" if math.isnan(value) else f"has {label} {value:g}"
        more = f", and {len(wrong) - 1:,} more are missing or out of range" if len(wrong) > 1 else ""
        raise DataError(
            f"Shot {wrong[0] + 1:,} of {len(chances):,} {cause}{more}. Each needs a number from 0 to 1."
        )


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise DataError(f"The level must lie between 0 and 1, such as 0.9, not {level}.")


def replay_generator(replays: int, seed: int) -> np.random.Generator:
    if not 1 <= replays <= MAX_REPLAYS or seed < 0:
        raise DataError(
            f"Ask for 1 to {MAX_REPLAYS:,} replays and a seed of 0 or more, not {replays:,} and {seed}."
        )
    return np.random.default_rng(seed)


def _places(sizes: Integers) -> tuple[Integers, Integers]:
    """For groups of these sizes laid end to end: the group of each item, and its place in that group."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    return group, np.arange(len(group)) - (np.cumsum(sizes) - sizes)[group]


def _merge(blocks: Floats) -> tuple[int, Floats]:
    """The distribution of the blocks' total: the fewest goals that it covers, and the chances from there."""
    if len(blocks) == 1:
        return 0, blocks[0]
    (fewest, left), (more, right) = _merge(blocks[: len(blocks) // 2]), _merge(blocks[len(blocks) // 2 :])
    if len(blocks) < 8:
        return fewest + more, np.convolve(left, right)
    merged = np.zeros(len(left) + len(right) - 1)
    for start in range(0, len(left), _PIECE):
        piece = np.convolve(left[start : start + _PIECE] * _LIFT, right * _LIFT)
        merged[start : start + len(piece)] += piece
    # Dropping the tails that have underflowed keeps a million shots from costing a million squared.
    held = np.flatnonzero(merged >= 1)
    return fewest + more + int(held[0]), merged[held[0] : held[-1] + 1] / _LIFT**2

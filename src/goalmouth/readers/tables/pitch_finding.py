"""Finding a table's coordinate system, by how likely its positions would be under each candidate."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import polars as pl
from numpy.typing import NDArray

from goalmouth.data import shot_density
from goalmouth.data.pitch import CENTRE_Y, PENALTY_SPOT_X, PITCH_LENGTH
from goalmouth.data.shot_density import Floats
from goalmouth.errors import ReadError
from goalmouth.readers.tables.layout import flagged, marked_penalty, optional
from goalmouth.readers.tables.systems import FORCE, System

# Log-likelihoods. A system is chosen when it beats all that differ from it by CLEAR, and one that was
# expected is given up when another beats it by CONTRADICTED.
CLEAR, CONTRADICTED = 7.0, 15.0
# A few shots fit anything. No league is quite like the map, so very many add no more weight either.
_FEWEST, _MOST_EVIDENCE, _SAMPLE = 8, 300, 1_000
# The mean log-density of real shots is about -6.6, and that of points spread over the final third -8.5.
_LIKE_SHOTS = -7.9
# Systems that put shots within these mean distances of each other, in metres, hardly or clearly differ.
_ALIKE, _APART = 1.3, 2.5
_PENALTY_SPREAD = 0.8

# What each choice costs, in log-likelihood, for being less usual. An even grid lies between Opta's and
# Wyscout's, so it is the least wrong where the shots cannot tell them apart.
_BASES = {"percent": 0, "opta": 2, "wyscout": 2, "fraction": 0, "understat": 2, "metres": 0, "statsbomb": 0}
# This one is so like StatsBomb's that it takes penalties, or many shots, to show it.
_BASES["opta-120x80"] = 10
# StatsBomb gives tenths of a yard, and Opta's places fall between those once they are multiplied up.
_IN_TENTHS = {"opta-120x80": 60}
# Too many sizes lie close together for one to be chosen. These only cast doubt on the others.
_SIZES = ("110x70", "100x64", "115x74yd", "130x90yd")
_BASES |= dict.fromkeys(_SIZES, 5)
_HALVED = ("percent", "fraction", "metres", "statsbomb")
_TWISTS: tuple[dict[tuple[str, ...], int], ...] = (
    {(): 0, ("swapped",): 2},
    {(): 0, ("flip-x",): 1, ("both-ends",): 1},
    {(): 0, ("centred",): 1, ("centred-y",): 2, ("half",): 7},
)


@dataclass(frozen=True)
class Choice:
    """A system, and how it came to be used. It is given up when another beats it by ``margin``."""

    system: System
    why: str
    found: bool = False
    margin: float = CONTRADICTED


@dataclass(frozen=True)
class _Shots:
    x: Floats
    y: Floats
    kind: NDArray[np.integer]
    penalty: NDArray[np.bool_]
    weight: float

    @classmethod
    def of(cls, rows: pl.DataFrame) -> "_Shots":
        head = optional(rows, "body_part").cast(pl.String) == "head"
        goal = optional(rows, "is_goal").cast(pl.Boolean)
        kind = pl.when(head).then(shot_density.HEADER).when(goal).then(shot_density.GOAL)
        shots = rows.gather_every(step := rows.height // (10 * _SAMPLE) + 1).select(
            "x",
            "y",
            kind=kind.otherwise(shot_density.ANY),
            penalty=marked_penalty(rows),
        )
        shots = shots.filter(~flagged(rows, "own_goal").gather_every(step)).drop_nulls()
        sample = shots.sample(min(shots.height, _SAMPLE), seed=0)
        x, y, kinds, penalty = (column.to_numpy() for column in sample)
        return cls(x, y, kinds, penalty, min(sample.select("x", "y").n_unique(), _MOST_EVIDENCE))

    def log_density(self, x: Floats, y: Floats) -> Floats:
        anywhere = shot_density.density(x, y, self.kind)
        off_spot = ((x - PENALTY_SPOT_X) ** 2 + (y - CENTRE_Y) ** 2) / _PENALTY_SPREAD**2
        on_spot = np.exp(-0.5 * off_spot) / (2 * np.pi * _PENALTY_SPREAD**2)
        # Some taggers put a penalty wherever they like, and some leave it unmarked.
        share = np.where(self.penalty, 0.9, 0.01)
        return np.asarray(np.log(share * on_spot + (1 - share) * anywhere))


@dataclass(frozen=True)
class _Fit:
    system: System
    x: Floats
    y: Floats
    log_density: float
    log_likelihood: float

    @classmethod
    def of(cls, shots: _Shots, system: System, cost: float = 0.0) -> "_Fit":
        def placed(x: Floats, y: Floats) -> Floats:
            here, there = np.array(system.in_metres(x, y)), np.array(system.other_end.in_metres(x, y))
            return np.where(there[0] > here[0], there, here) if "both-ends" in system.twists else here

        x, y = placed(shots.x, shots.y)
        step = (system.along[1] - system.along[0]) / 1e3
        area = np.abs((placed(shots.x + step, shots.y + step) - [x, y]).prod(0)) / step**2
        ends = 2 if "both-ends" in system.twists else 1
        each = shots.log_density(x, y)
        mean = (each + np.log(np.median(area) / ends)).mean()
        return cls(system, x, y, each.mean(), shots.weight * mean - cost)

    @property
    def is_half(self) -> bool:
        return "half" in self.system.twists

    def distance_from(self, other: "_Fit") -> float:
        """Positions cannot tell left from right, so a mirror image is no distance away."""
        aside = np.abs(self.y - CENTRE_Y) - np.abs(other.y - CENTRE_Y)
        return float(np.hypot(self.x - other.x, aside).mean())

    def differs_from(self, other: "_Fit") -> bool:
        one_grid = all(
            getattr(self.system, part) == getattr(other.system, part) for part in ("along", "twists")
        )
        return not one_grid and self.distance_from(other) > _ALIKE

    def contradicts(self, other: "_Fit", margin: float) -> bool:
        better = self.log_likelihood - other.log_likelihood > margin
        return better and self.log_density > _LIKE_SHOTS and self.distance_from(other) > _APART


def choose_system(rows: pl.DataFrame, source: str, named: str | None, expected: Choice | None) -> Choice:
    """The system that the user names; or else the one expected, if the shots allow; or else the likeliest."""
    shots = _Shots.of(rows)
    if named:
        expected = Choice(
            System.named(named, expected.system if expected else None), "it was named with --pitch"
        )
    if expected and (FORCE in expected.system.twists or not shots.weight):
        return expected
    # No provider gives half a pitch, but a user may name the right grid and forget that it is a half.
    halved = [
        each
        for each in _HALVED
        if not expected or (named and System.named(each).along == expected.system.along)
    ]
    fits = _ranked(shots, halved)
    if expected:
        fit = _Fit.of(shots, expected.system)
        usual = next((each for each in fits if each.system.base not in _SIZES), None)
        if not (usual and usual.contradicts(fit, expected.margin)) and (
            named or _within(shots, expected.system)
        ):
            return expected
        if named:
            raise ReadError(
                f"{source}: with --pitch {named} the shots are not where footballers shoot from: "
                f"they would be {fit.distance_from(fits[0]):.0f} m out of place on average. {_advice(fits)}"
            )
    if not fits or fits[0].log_density < _LIKE_SHOTS or _fits_better_elsewhere(shots, fits[0]):
        raise ReadError(
            f"{source}: {_spans(rows)}, which fits no usual coordinate system. Give the size of the pitch, "
            "as in --pitch 110x70 or --pitch 115x74yd, with ',swapped', ',flip-x', ',both-ends' or ',half' "
            "if need be."
        )
    # A few long shots always look much like ordinary ones on half a pitch, so that is no rival.
    best, rivals = fits[0], [fit for fit in fits if fit.differs_from(fits[0]) and not fit.is_half]
    close = bool(rivals) and best.log_likelihood - rivals[0].log_likelihood < CLEAR
    if close or shots.weight < _FEWEST or best.system.base in _SIZES or best.is_half:
        raise ReadError(
            f"{source}: {_spans(rows)}, which leaves the coordinate system in doubt. {_advice(fits)}"
        )
    beaten = f", and far better than {rivals[0].system.name}" if rivals else ""
    return Choice(best.system, f"the shots fit it{beaten}", found=True)


def likeliest(rows: pl.DataFrame) -> str:
    """Advice on which systems a table may be in, if it looks like shots in any."""
    fits = _ranked(_Shots.of(rows))
    return _advice(fits) if fits and fits[0].log_density > _LIKE_SHOTS else ""


def _within(shots: _Shots, system: System) -> bool:
    """Whether nine shots in ten are on the pitch, or nearly."""
    places = zip(system.upright(shots.x, shots.y), (system.along, system.across), strict=True)
    return bool(shots.weight) and all(
        (np.abs(axis - sum(span) / 2) < 0.53 * (span[1] - span[0])).mean() >= 0.9 for axis, span in places
    )


def _ranked(shots: _Shots, halved: Sequence[str] = _HALVED) -> list[_Fit]:
    fits: list[_Fit] = []
    places = np.r_[shots.x, shots.y]
    costs = _BASES | _IN_TENTHS if np.allclose(places, places.round(1), rtol=0, atol=1e-3) else _BASES
    for turns in product(*(each.items() for each in _TWISTS)):
        twists, cost = [word for words, _ in turns for word in words], sum(cost for _, cost in turns)
        bases = _BASES if "half" not in twists else () if "both-ends" in twists else halved
        systems = (System.named(base).turned(*twists) for base in bases)
        fits += [_Fit.of(shots, each, cost + costs[each.base]) for each in systems if _within(shots, each)]
    return sorted(fits, key=lambda fit: -fit.log_likelihood)


def _fits_better_elsewhere(shots: _Shots, fit: _Fit) -> bool:
    """Whether the goal is clearly somewhere else, as it is on a pitch of a size that was not tried."""
    depth, aside, here = PITCH_LENGTH - fit.x, fit.y - CENTRE_Y, fit.log_density
    for shift, scale in product(np.arange(-12, 13, 1.5), (0.6, 1.0, 1.6)):
        moved = (
            (PITCH_LENGTH - scale * (depth + shift), fit.y),
            (fit.x, CENTRE_Y + scale * (aside + shift)),
        )
        for x, y in moved:
            gain = shots.weight * (shots.log_density(x, y).mean() + np.log(scale) - here)
            if gain > CONTRADICTED and np.hypot(x - fit.x, y - fit.y).mean() > _APART:
                return True
    return False


def _spans(rows: pl.DataFrame) -> str:
    axes = rows.select(pl.col("x", "y").round(2))
    return " and ".join(f"{axis.name} runs from {axis.min()!s} to {axis.max()!s}" for axis in axes)


def _advice(fits: list[_Fit]) -> str:
    """The candidates that could be right, likeliest first, without those that only twist an earlier one."""
    listed: list[_Fit] = []
    for fit in fits:
        repeats = any(fit.system.base == each.system.base and not fit.differs_from(each) for each in listed)
        if fits[0].log_likelihood - fit.log_likelihood < CLEAR and not repeats:
            listed.append(fit)
    options = ", ".join(f"--pitch {fit.system.name}" for fit in listed[:6])
    return f"Likeliest first: {options}; or give a size, such as --pitch 110x70."

"""The options of each kind of model, which are the keyword arguments of its ``fit``."""

import inspect
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypedDict

from goalmouth.errors import OptionError, check_choice
from goalmouth.feature.extra import as_names
from goalmouth.models.protocol import Kind, kind_module


class KindOptions(TypedDict, total=False):
    """The options of `goalmouth.train` that belong to some kinds of model."""

    by: str | Sequence[str]
    raw: bool
    votes: bool
    mirror: bool
    members: Kind | Sequence[Kind]
    trees: int
    leaves: int
    min_leaf: int
    l2: float
    learning_rate: float
    weight_decay: float
    epochs: int
    width: int
    networks: int


# The least and the most that each hyperparameter may be.
LIMITS: dict[str, tuple[float, float]] = {
    "trees": (1, 100_000),
    "leaves": (2, 100_000),
    "min_leaf": (1, 1_000_000),
    "l2": (1e-6, 1e9),
    "learning_rate": (1e-6, 1),
    "weight_decay": (0, 10),
    "epochs": (1, 10_000),
    "width": (2, 4096),
    "networks": (1, 100),
}


def kind_options(kind: Kind) -> set[str]:
    check_choice("kind", kind, Kind)
    return set(list(inspect.signature(kind_module(kind).fit).parameters)[1:])


def check_options(kind: Kind, options: Mapping[str, Any]) -> None:
    check_values(kind, options, kind_options(kind))
    for member in as_names(options.get("members", ())):
        check_choice("members", member, Kind)


def check_values(kind: str, options: Mapping[str, Any], known: set[str]) -> None:
    """Refuse an option that is not ``known`` to the kind, or is beyond its limits."""
    if unknown := options.keys() - known:
        choices = f" Choose from {', '.join(sorted(known))}." if known else ""
        raise OptionError(f"A {kind} model has no option '{min(unknown)}'.{choices}")
    for name in options.keys() & LIMITS:
        (least, most), whole = LIMITS[name], KindOptions.__annotations__[name] is int
        if not (isinstance(options[name], Integral if whole else Real) and least <= options[name] <= most):
            number = "a whole number" if whole else "a number"
            raise OptionError(
                f"{name} must be {number} from {least:g} to {most:,.0f}, and is {options[name]!r}."
            )

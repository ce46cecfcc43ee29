"""Which model to trust: every one judged on the same shots, of matches that it never learned from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal

import msgspec
import numpy as np
import polars as pl

from goalmouth.data.dataset import Dataset
from goalmouth.data.names import counted
from goalmouth.data.splits import match_folds, match_numbers, match_places
from goalmouth.errors import DataError, ModelError
from goalmouth.evaluation.metrics import accuracy, paired_gaps
from goalmouth.feature.strike import Flags, Floats
from goalmouth.models.catalogue import PROVIDER, ModelLike, load_model
from goalmouth.models.model import Model
from goalmouth.models.protocol import Report, staged
from goalmouth.models.regression import LEAST_XG
from goalmouth.models.training import options_of, require_outcomes, train_on

Split = Literal["folds", "holdout", "season"]
# For each fit, the shots to test on and, if the split names them, those to validate on.
Rounds = list[tuple[Flags, Flags | None]]

USUAL_KINDS = ("binned", "logistic", "boosted")
BREAKDOWNS = ("competition", "season", "gender", "body_part", "shot_type", "provider")
_DESCRIBED = (
    "match_id",
    "shot_id",
    "team",
    "player",
    "minute",
    "x",
    "y",
    "body_part",
    "shot_type",
    "is_goal",
)


def comparable() -> pl.Expr:
    """Penalties are a constant, and StatsBomb's xG of 0 for some direct corners flatters any rival."""
    return ~pl.col("shot_type").is_in(["penalty", "corner"]).fill_null(False)


@dataclass(frozen=True, eq=False)
class Trial:
    """Held-out xG from several models for the same shots.

    Attributes:
        xg: Each model's xG for ``shots``, the provider's among them where the source has it.
        basis: How the shots were held out.
        untested: The models that learned from every match given, so that only their manifests can speak.
    """

    shots: pl.DataFrame
    xg: dict[str, Floats]
    basis: str
    untested: tuple[Model, ...] = ()
    notices: tuple[str, ...] = ()
    seed: int = 0

    def table(self, by: str | None = None) -> pl.DataFrame:
        """A row per model, or per model and group. Gaps are to the provider, or else the first model."""
        if by is None:
            rows = [
                *self._rows(np.ones(self.shots.height, bool), auc=True),
                *map(_from_manifest, self.untested),
            ]
        elif by in BREAKDOWNS:
            groups = self.shots[by].cast(pl.String).fill_null("unknown")
            rows = [
                {by: name} | row
                for name in groups.unique().sort()
                for row in self._rows((groups == name).to_numpy())
            ]
        else:
            raise DataError(f"Cannot break the figures down by '{by}'. Choose from {', '.join(BREAKDOWNS)}.")
        if not rows:
            raise DataError("No shot is left to judge on, so there is nothing to break down.")
        table = pl.DataFrame(rows, infer_schema_length=None).fill_nan(None)
        return table.select(pl.exclude("basis"), "basis")

    def correlations(self) -> pl.DataFrame:
        """Pearson's and Spearman's correlation of each model with the provider."""
        if PROVIDER not in self.xg or len(self.xg) < 2:
            raise DataError("Correlations need the source's own xG, and a model with unseen shots to score.")
        goal = self.shots["is_goal"]
        subsets = {"all": goal | True, "goals": goal, "non-goals": ~goal}
        return pl.concat(
            pl.DataFrame({"ours": xg, "theirs": self.xg[PROVIDER]})
            .filter(rows)
            .select(
                model=pl.lit(name),
                subset=pl.lit(subset),
                shots=pl.len(),
                pearson=pl.corr("ours", "theirs"),
                spearman=pl.corr("ours", "theirs", method="spearman"),
            )
            for name, xg in self.xg.items()
            if name != PROVIDER
            for subset, rows in subsets.items()
        ).fill_nan(None)

    def disagreements(
        self, first: str | None = None, second: str | None = None, *, most: int = 20
    ) -> pl.DataFrame:
        """The shots on which two models differ most; by default, the first two."""
        pair = [name for name in (first, second) if name]
        pair += [name for name in self.xg if name not in pair]
        if len(set(pair[:2])) < 2 or not set(pair) <= self.xg.keys():
            raise DataError(f"Disagreements need two of the models judged here: {', '.join(self.xg)}.")
        one, other = (pl.Series(f"xg_{name}", self.xg[name]) for name in pair[:2])
        shots = self.shots.select(_DESCRIBED).with_columns(one, other, difference=one - other)
        return shots.sort(pl.col("difference").abs(), descending=True, maintain_order=True).head(most)

    def _rows(self, rows: Flags, *, auc: bool = False) -> Iterator[dict[str, Any]]:
        if not self.xg:
            return
        goals, xg = (
            self.shots["is_goal"].to_numpy()[rows].astype(float),
            {name: each[rows] for name, each in self.xg.items()},
        )
        yardstick = PROVIDER if PROVIDER in xg else next(iter(xg))
        others = {name: each for name, each in xg.items() if name != yardstick}
        gaps = paired_gaps(others, xg[yardstick], goals, match_numbers(self.shots)[rows], self.seed, auc=auc)
        for name, each in xg.items():
            against = {"against": yardstick} | gaps[name] if name in gaps else {}
            yield {"model": name} | accuracy(each, goals) | against | {"basis": self.basis}


def _from_manifest(model: Model) -> dict[str, Any]:
    scores = (
        msgspec.structs.asdict(model.manifest.held_out)
        if model.manifest.held_out
        else {"method": "no scores"}
    )
    return (
        {"model": model.name} | {"basis": f"its own record, on other shots: {scores.pop('method')}"} | scores
    )


def compare(
    data: Dataset,
    kinds: Sequence[str] = (),
    models: ModelLike | Sequence[ModelLike] = (),
    *,
    by: str | None = None,
    **options: Any,
) -> pl.DataFrame:
    """Held-out accuracy beside the provider's xG. This is ``trial(...).table(by)``."""
    return trial(data, kinds, models, **options).table(by)


def trial(
    data: Dataset,
    kinds: Sequence[str] = (),
    models: ModelLike | Sequence[ModelLike] = (),
    *,
    split: Split = "folds",
    folds: int = 5,
    seed: int = 0,
    report: Report | None = None,
    options: dict[str, Any] | None = None,
) -> Trial:
    """Train each kind and score each fitted model on held-out shots, without penalties or direct corners.

    Args:
        split: ``"folds"`` by match; ``"holdout"``, 70% of matches to train, 20% to validate and 10% to test;
            or ``"season"``, the last to test and the one before to validate.
        options: Options of `goalmouth.train`, each passed to the kinds that have it.
    """
    shots, options = data.shots, options or {}
    require_outcomes(shots)
    models = [models] if isinstance(models, str | PathLike | Model) else models
    kinds = list(
        dict.fromkeys([kinds] if isinstance(kinds, str) else kinds or (() if models else USUAL_KINDS))
    )
    if unused := set(options).difference(*map(options_of, kinds)):
        raise ModelError(f"None of these kinds has the option '{min(unused)}'.")
    fitted = [load_model(model) for model in models if model != PROVIDER]
    everything: Rounds = [(np.ones(len(data), bool), None)]
    basis, rounds = _rounds(shots, split, folds) if kinds else ("unseen matches", everything)
    judged = shots.select(comparable()).to_series().to_numpy() & np.any([test for test, _ in rounds], axis=0)
    judged, untested, notices = _fair_to_all(shots, judged, fitted)
    if not judged.any() or (PROVIDER in models and not shots["provider_xg"].count()):
        raise DataError("There is nothing to compare: no shot but penalties, or no xG from the provider.")
    xg = {kind: _held_out_xg(shots, kind, rounds, seed, report, options)[judged] for kind in kinds}
    shots = shots.filter(judged)
    for model in fitted:
        if model not in untested:
            xg[f"{model.name} ({len(xg) + 1})" if model.name in (*xg, PROVIDER) else model.name] = (
                model.predict(shots)
            )
    # With no model to stand beside, the provider's figures would only invite comparison with other shots'.
    if shots["provider_xg"].count() and (xg or not untested):
        xg[PROVIDER] = shots["provider_xg"].to_numpy().clip(LEAST_XG, 1 - LEAST_XG)
    if xg:
        notices.append(
            f"Judged on {counted(shots.height, 'shot')} ({basis}), without penalties or direct corners."
        )
    return Trial(shots, xg, basis, tuple(untested), tuple(notices), seed)


def _held_out_xg(
    shots: pl.DataFrame, kind: str, rounds: Rounds, seed: int, report: Report | None, options: dict[str, Any]
) -> Floats:
    own = {name: value for name, value in options.items() if name in options_of(kind)}
    xg = np.full(shots.height, np.nan)
    for number, (test, validation) in enumerate(rounds, start=1):
        stage = f"{kind}, fit {number} of {len(rounds)}"
        aside = None if validation is None else validation[~test]
        try:
            model = train_on(
                shots.filter(~test), kind, aside, seed, staged(report, stage) if report else None, own
            )
        except DataError as error:
            raise DataError(f"With its test matches held out ({stage}): {error}") from error
        xg[test] = model.predict(shots.filter(test))
    return xg


def _fair_to_all(
    shots: pl.DataFrame, judged: Flags, models: list[Model]
) -> tuple[Flags, list[Model], list[str]]:
    """Narrow the judged shots to those that no model has seen and that the provider has scored."""
    untested, notices = [], []
    rated = shots["provider_xg"].is_not_null().to_numpy()
    if (judged & rated).any() and (lacking := (judged & ~rated).sum()):
        notices.append(f"Left out {counted(lacking, 'shot')} with no xG from the provider.")
        judged = judged & rated
    for model in models:
        seen = judged & model.has_seen(shots)
        if not (judged & ~seen).any():
            untested.append(model)
            notices.append(
                f"{model.name} learned from all these matches, "
                "so only its own held-out record, on other shots, can be shown."
            )
        elif seen.any():
            matches = counted(len(np.unique(match_numbers(shots)[seen])), "match", "matches")
            notices.append(f"Left out {matches} that {model.name} learned from.")
            judged = judged & ~seen
    return judged, untested, notices


def _rounds(shots: pl.DataFrame, split: Split, folds: int) -> tuple[str, Rounds]:
    if split == "season":
        seasons = shots["season"].unique().sort()
        if len(seasons) < 3 or seasons.null_count():
            raise DataError(
                f"A split by season needs every shot's season, and 3 of them. There are {seasons.count()}."
            )
        test, validation = ((shots["season"] == name).to_numpy() for name in (seasons[-1], seasons[-2]))
        return f"season {seasons[-1]}", [(test, validation)]
    if split not in ("folds", "holdout") or folds < 2:
        raise DataError("Split by folds (2 or more), holdout or season.")
    needed, matches = 10 if split == "holdout" else folds, len(np.unique(match_numbers(shots)))
    if matches < needed:
        raise DataError(f"This split needs at least {needed} matches, and the data has {matches}.")
    if split == "holdout":
        places = match_places(shots)
        return "70/20/10 by match", [(places >= 0.9, (places >= 0.7) & (places < 0.9))]
    fold = match_folds(shots, folds)
    return f"{folds} folds by match", [(fold == number, None) for number in np.unique(fold)]

"""Fitting an existing model to a league of one's own."""

from dataclasses import replace

import numpy as np
import polars as pl
from msgspec.structs import replace as revised

from goalmouth.data.dataset import Dataset
from goalmouth.data.splits import match_folds
from goalmouth.errors import ModelError
from goalmouth.feature.strike import Floats
from goalmouth.models.accuracy import held_out
from goalmouth.models.calibration import POOLED, calibrated, learn_calibration
from goalmouth.models.catalogue import ModelLike, load_model
from goalmouth.models.kinds import layered
from goalmouth.models.model import Model
from goalmouth.models.protocol import Fitted, Lesson, Report
from goalmouth.models.regression import expit
from goalmouth.models.training import describe, lesson_from, penalty_rate

_PENALTY_EVIDENCE = 100


def recalibrate(data: Dataset, model: ModelLike = "default") -> Model:
    """The model with its level, slope and a few shifts refitted to these shots. A few hundred are enough.

    The new calibration replaces that of the data's provider, and needs no training library.
    """
    base, lesson = load_model(model), lesson_from(data.shots, 0)
    log_odds, folds = base.log_odds(lesson.shots), match_folds(lesson.shots, 5)
    unseen = np.empty(len(folds))
    for test in (folds == fold for fold in np.unique(folds)):
        calibration = _calibration(base, lesson.shots.filter(~test), log_odds[~test])
        unseen[test] = calibrated(lesson.shots.filter(test), log_odds[test], calibration)
    return _adapted(
        base, base, data, lesson, _calibration(base, lesson.shots, log_odds), "5 folds by match", unseen
    )


def fine_tune(
    data: Dataset, model: ModelLike = "default", *, seed: int = 0, report: Report | None = None
) -> Model:
    """Recalibrate, after training the networks of a shipped model a little further on these shots.

    A network keeps its old weights unless the new ones do better on the validation matches.
    """
    from goalmouth.models.neural.learning import Schedule

    base, lesson = load_model(model), lesson_from(data.shots, seed, report)
    if base.manifest.kind != "layered":
        raise ModelError(
            f"Only the shipped models can be fine-tuned. Recalibrate {base.name}, or train it again."
        )
    gentle = Schedule(epochs=4, rate=1e-4, memory=1e4, whole=0.75, ranked=True)

    def tuned(fitted: Fitted, own: Lesson) -> Fitted:
        if fitted.kind == "ensemble":
            return replace(fitted, parts=tuple(tuned(part, own) for part in fitted.parts))
        can_learn = fitted.kind == "layered" and own.validation.any() and not own.validation.all()
        return layered.resume(fitted, own, gentle) if can_learn else fitted

    enough = base.has_what_it_needs(lesson.shots)
    fallback = tuned(base.fallback, lesson.only(~enough)) if base.fallback else None
    new = replace(base, fitted=tuned(base.fitted, lesson.only(enough)), fallback=fallback)
    log_odds, aside = new.log_odds(lesson.shots), lesson.validation
    trial = _calibration(base, lesson.shots.filter(~aside), log_odds[~aside])
    unseen = calibrated(lesson.shots.filter(aside), log_odds[aside], trial)
    return _adapted(
        base,
        new,
        data,
        lesson.only(aside),
        _calibration(base, lesson.shots, log_odds),
        "validation matches",
        unseen,
    )


def _calibration(base: Model, shots: pl.DataFrame, log_odds: Floats) -> dict[str, list[float]]:
    known = dict(base.manifest.calibration)
    for provider in shots["provider"].unique().sort():
        rows = (shots["provider"] == provider).to_numpy()
        known[provider] = learn_calibration(
            shots.filter(rows), log_odds[rows], known.get(provider) or known.get(POOLED)
        )
    return known


def _adapted(
    base: Model,
    new: Model,
    data: Dataset,
    tested: Lesson,
    calibration: dict[str, list[float]],
    method: str,
    unseen: Floats,
) -> Model:
    old = base.manifest
    added = describe(data.shots, old.kind, old.seed, penalty=None)
    # Shots that the base model had already learned from cannot measure the new one.
    fresh = ~base.has_seen(tested.shots)
    manifest = revised(
        old,
        shots=old.shots + added.shots,
        penalty=old.penalty and penalty_rate(data.shots, old.penalty, _PENALTY_EVIDENCE),
        calibration=calibration,
        fingerprints=sorted({*old.fingerprints, *added.fingerprints}),
        credits=list(dict.fromkeys(old.credits + added.credits)),
        held_out=held_out(method, expit(unseen[fresh]), tested.goals[fresh]) if fresh.any() else None,
        trained_on=old.trained_on
        | {name: sorted({*old.trained_on.get(name, ()), *ids}) for name, ids in added.trained_on.items()},
    )
    return replace(new, name=f"{base.name}, adapted", manifest=manifest)

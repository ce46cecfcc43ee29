"""A network over category and zone embeddings, with attention over the zones of the build-up passes."""

from functools import partial
from typing import Any

import numpy as np
import polars as pl

from goalmouth.feature.geometry import location
from goalmouth.feature.lead_up import FALLBACK_ZONE, zone
from goalmouth.feature.strike import Features, Floats, Strike
from goalmouth.models.inputs import learn_scaling, scaled
from goalmouth.models.neural.layers import Batch, Flight, Layers, Tensor, flight, log_odds
from goalmouth.models.protocol import Arrays, Fitted, Lesson, Scorer

CATEGORIES = ("technique", "body_part", "position", "assist_technique", "shot_type")
LAST_PASSES = 12
WIDTH, HIDDEN = 16, 64


def _numbers(strike: Strike) -> Features:
    place = location(strike)
    kept = {name: place[name] for name in ("distance", "log_distance", "goal_angle", "log_goal_angle")}
    return kept | {"under_pressure": strike.number("under_pressure")}


def _inputs(shots: pl.DataFrame, facts: dict[str, Any]) -> Arrays:
    strike = Strike(shots)
    latest = Strike(shots.with_columns(pl.col("build_up").list.reverse().list.head(LAST_PASSES))).passes[0]
    # The shot's own zone leads the sequence, and the passes follow from the latest back.
    places = np.full((len(strike), 1 + LAST_PASSES), np.nan, np.complex64)
    places[:, 0], places[:, 1 : 1 + latest.shape[1]] = strike.ball, latest
    inputs: Arrays = {"numbers": scaled(_numbers(strike), facts["scaling"]), "zones": zone(places)}
    inputs["silenced"] = np.where(np.isnan(places), np.float32(-1e4), np.float32(0))
    for column, words in facts["vocabularies"].items():
        ids = {word: number for number, word in enumerate(words)}
        found = shots[column].cast(pl.String).replace_strict(ids, default=len(ids), return_dtype=pl.Int64)
        inputs[column] = found.fill_null(len(ids)).to_numpy()
    return inputs


def _attend(net: Layers, name: str, asking: Tensor, steps: Tensor, silenced: Tensor) -> Tensor:
    query, key = net.dense(f"{name}.query", asking, WIDTH), net.dense(f"{name}.key", steps, WIDTH)
    attention = net.softmax(query @ key.swapaxes(1, 2) / WIDTH**0.5 + silenced[:, None], -1)
    return asking + attention @ net.silu(net.dense(f"{name}.value", steps, WIDTH))


def _network(vocabularies: dict[str, list[str]], net: Layers, batch: Batch) -> Flight:
    steps = net.embed("zone", batch["zones"], FALLBACK_ZONE + 1, WIDTH) + net.weight(
        "order", (1 + LAST_PASSES, WIDTH), 0.3
    )
    steps = _attend(net, "passes", steps, steps, batch["silenced"])
    move = _attend(net, "shot", steps[:, :1], steps, batch["silenced"])[:, 0]
    words = [net.embed(column, batch[column], len(known) + 1, 4) for column, known in vocabularies.items()]
    everything = net.join([batch["numbers"], move, *words])
    hidden = net.dropout(net.silu(net.dense("hidden", everything, HIDDEN)), 0.1)
    hidden = hidden + net.silu(net.dense("deeper", hidden, HIDDEN))
    return flight(net, batch, hidden, everything)


def fit(lesson: Lesson) -> tuple[Fitted, Floats]:
    from goalmouth.models.neural.learning import Schedule, labels, learn

    taught = lesson.shots.filter(~lesson.validation)
    numbers = _numbers(Strike(taught))
    vocabularies = {column: taught[column].drop_nulls().unique().sort().to_list() for column in CATEGORIES}
    facts = {"scaling": learn_scaling(numbers, numbers), "vocabularies": vocabularies}
    inputs = _inputs(lesson.shots, facts) | labels(lesson)
    fitted = Fitted(
        "sequence", facts, learn(partial(_network, vocabularies), [inputs], lesson, Schedule(memory=10))
    )
    return fitted, scorer(fitted)(lesson.shots.filter(lesson.validation))


def scorer(fitted: Fitted) -> Scorer:
    network = partial(_network, fitted.facts["vocabularies"])
    return lambda shots: log_odds(network, fitted.arrays, _inputs(shots, fitted.facts))

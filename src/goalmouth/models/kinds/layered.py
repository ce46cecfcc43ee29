"""The networks inside the shipped models, which learn from shots at every level of detail.

With lanes, a network says where the ball is sent and how far it gets along each way, which lets it learn
from where real shots went. With placement, it is told where the ball went, and is a post-shot model.
"""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import polars as pl

from goalmouth.feature.detail import forget_at_random
from goalmouth.feature.lanes import EDGES, WIDE, lane_features
from goalmouth.feature.matrix import smooth_features
from goalmouth.feature.placement import aim, placement
from goalmouth.feature.restaging import ranked_pairs
from goalmouth.feature.strike import Features, Floats, Strike
from goalmouth.models.inputs import Scaling, from_either_side, learn_scaling, scaled, weighed
from goalmouth.models.neural.layers import Batch, Flight, Layers, flight, log_odds
from goalmouth.models.protocol import Arrays, Fitted, Lesson, Scorer

if TYPE_CHECKING:
    from goalmouth.models.neural.learning import Schedule

Sight = Literal["lanes", "event", "placement"]

LANE_WIDTH = 32
POORER_COPIES = 3
# Each continuous feature also enters as soft steps at these many spreads from its centre.
_STEPS = np.array([-1.3, 0, 1.3], np.float32)
_INTO_GOAL = np.where(WIDE[:, None], [0, -8, 0], [0, 1, 0]).astype(np.float32)


def _features(strike: Strike, facts: dict[str, Any]) -> Features:
    features = smooth_features(strike)
    for provider in facts["providers"]:
        features[f"from_{provider}"] = (
            strike.shots["provider"].eq_missing(provider).to_numpy().astype(np.float32)
        )
    return features | placement(strike) if facts["sight"] == "placement" else features


def _inputs(strike: Strike, facts: dict[str, Any]) -> Arrays:
    scaling: Scaling = facts["scaling"]
    shot = weighed(scaled(_features(strike, facts), scaling), scaling)
    continuous = shot[:, [column for column, spread in enumerate(scaling["spread"]) if spread != 1]]
    inputs: Arrays = {"shot": np.hstack([shot, *(np.tanh(2 * (continuous - step)) / 2 for step in _STEPS)])}
    if facts["sight"] == "lanes":
        inputs |= {
            "lanes": lane_features(strike),
            "into_goal": np.broadcast_to(_INTO_GOAL, (len(strike), *_INTO_GOAL.shape)),
        }
    return inputs


def _network(width: int, net: Layers, batch: Batch) -> Flight:
    hidden = net.dropout(net.silu(net.dense("shot", batch["shot"], width, 0.5)), 0.3)
    hidden = hidden + net.dropout(net.silu(net.dense("deeper", hidden, width)), 0.3)
    if "lanes" not in batch:
        return flight(net, batch, hidden, batch["shot"])
    context = net.dense("context", hidden, LANE_WIDTH, 0.5)[:, None]
    lanes = net.silu(net.dense("each.lane", batch["lanes"], LANE_WIDTH) + context)
    lanes = lanes + net.silu(net.dense("each.deeper", lanes, LANE_WIDTH))
    lanes = net.dense(
        "each.verdict", lanes * (1 + net.dense("gate", hidden, LANE_WIDTH, 0.3)[:, None]), 4, 0.2
    )
    struck = net.softmax(lanes[..., 3] + batch["lanes"][..., 0] / 2, 1)
    return flight(net, batch, hidden, batch["shot"], lanes[..., :3] + batch["into_goal"], struck)


def learn(lesson: Lesson, sight: Sight, *, width: int, members: int, schedule: "Schedule") -> Fitted:
    """Several networks from different seeds, to be averaged."""
    providers = sorted(lesson.shots["provider"].unique())
    facts: dict[str, Any] = {
        "sight": sight,
        "width": width,
        "providers": providers if len(providers) > 1 else [],
    }
    rng = np.random.default_rng(lesson.seed)
    sample = _features(
        Strike.from_the_left(pl.concat([lesson.shots, _poorer(lesson.shots, rng, facts)])), facts
    )
    facts["scaling"] = learn_scaling(sample, sample)
    return resume(Fitted("layered", facts, parts=(Fitted("layered"),) * members), lesson, schedule)


def resume(fitted: Fitted, lesson: Lesson, schedule: "Schedule") -> Fitted:
    """Train each network further, from wherever it has got to."""
    from goalmouth.models.neural import learning

    strike, lanes = Strike.from_the_left(lesson.shots), None
    if fitted.facts["sight"] == "lanes":
        aimed = aim(strike)[:, None]
        lanes = np.isnan(aimed) | (np.searchsorted(EDGES[1:-1], aimed * 0.99) == np.arange(len(WIDE)))
    labels, rng = learning.labels(lesson, lanes), np.random.default_rng(lesson.seed)
    parts = []
    for number, part in enumerate(fitted.parts):
        poorer = [
            _poorer(lesson.shots, rng, fitted.facts)
            for _ in range(POORER_COPIES if schedule.whole < 1 else 0)
        ]
        copies = [
            _inputs(Strike.from_the_left(shots), fitted.facts) | labels for shots in (lesson.shots, *poorer)
        ]
        own = replace(
            lesson.staged(f"network {number + 1} of {len(fitted.parts)}"), seed=int(rng.integers(2**31))
        )
        pairs = _pairs(pl.concat([lesson.shots, *poorer]), rng, fitted.facts) if schedule.ranked else None
        network = partial(_network, fitted.facts["width"])
        weights = learning.learn(network, copies, own, schedule, part.arrays, pairs)
        parts.append(replace(part, arrays=weights))
    return replace(fitted, parts=tuple(parts))


def _pairs(shots: pl.DataFrame, rng: np.random.Generator, facts: dict[str, Any]) -> Arrays:
    better, worse, margin = ranked_pairs(
        shots[rng.integers(shots.height, size=min(shots.height, 15_000))], rng
    )
    inputs = _inputs(Strike.from_the_left(pl.concat([better, worse])), facts)
    return inputs | {"margin": np.tile(margin, 2), "standout": np.zeros(2 * len(margin), np.float32)}


def _poorer(shots: pl.DataFrame, rng: np.random.Generator, facts: dict[str, Any]) -> pl.DataFrame:
    """The provider is forgotten now and then too, which is how a network learns about an unknown one."""
    known = pl.Series(rng.random(shots.height) < 0.7)
    return forget_at_random(shots, rng, keep_frames=facts["sight"] == "lanes").with_columns(
        provider=pl.when(known).then("provider")
    )


def scorer(fitted: Fitted) -> Scorer:
    network = partial(_network, fitted.facts["width"])

    def score(strike: Strike) -> Floats:
        inputs = _inputs(strike, fitted.facts)
        return np.asarray(np.mean([log_odds(network, part.arrays, inputs) for part in fitted.parts], 0))

    return lambda shots: from_either_side(score, shots)

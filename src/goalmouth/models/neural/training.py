"""Training a network with PyTorch."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import polars as pl

from goalmouth.errors import needs_extra
from goalmouth.feature.arrays import Flags
from goalmouth.models.neural.layers import Batch, Layers, Outputs, Tensor
from goalmouth.models.protocol import Arrays, ProgressCallback, TrainingData

with needs_extra("train"):
    import torch

_EPSILON = 1e-6
_OUTCOME_WEIGHT, _HEIGHT_SPEED_WEIGHT = 2.0, 1.2
_PAIRS_PER_STEP = 48


@dataclass(frozen=True)
class Schedule:
    """The hyperparameters of a training run.

    Attributes:
        learning_rate: The peak of a one-cycle schedule.
        weight_decay: The decay per epoch at the peak learning rate. Unlike a decay per step, this suits any
            amount of data.
        patience: Stop after this many epochs without a better validation loss.
        mask_probability: How often a shot is replaced by one of its masked copies.
        ranking_weight: The weight of a ranking loss on `goalmouth.models.monotonicity.monotonic_pairs`.
        keeper_weight: How many times as much the pairs with a displaced keeper count as the others.
    """

    epochs: int = 20
    learning_rate: float = 4e-3
    weight_decay: float = 1 / 3.5
    patience: int = 8
    mask_probability: float = 0.0
    ranking_weight: float = 0.0
    keeper_weight: float = 1.0
    max_batch_size: int = 256


class TrainingRun(Protocol):
    """Which examples decide when to stop, the seed, and where progress is reported."""

    @property
    def validation(self) -> Flags: ...
    @property
    def seed(self) -> int: ...
    @property
    def progress(self) -> ProgressCallback: ...


class TorchLayers(Layers):
    def __init__(self, start: Arrays) -> None:
        self.weights = {name: torch.tensor(values, requires_grad=True) for name, values in start.items()}
        # Dropout applies to this many rows at the top of a batch.
        self.training_rows = 0

    def weight(self, name: str, shape: tuple[int, ...], std: float) -> Tensor:
        if name not in self.weights:
            self.weights[name] = (torch.randn(shape) * std).requires_grad_()
        return self.weights[name]

    def affine(self, x: Tensor, matrix: Tensor, bias: Tensor) -> Tensor:
        return torch.addmm(bias, x.flatten(0, -2), matrix).reshape(*x.shape[:-1], len(bias))

    def sigmoid(self, x: Tensor) -> Tensor:
        return torch.sigmoid(x)

    def silu(self, x: Tensor) -> Tensor:
        return torch.nn.functional.silu(x)

    def softmax(self, x: Tensor, axis: int) -> Tensor:
        return torch.softmax(x, axis)

    def concat(self, parts: Sequence[Tensor], axis: int = -1) -> Tensor:
        return torch.cat(list(parts), axis)

    def dropout(self, x: Tensor, rate: float) -> Tensor:
        if not self.training_rows:
            return x
        kept = torch.ones_like(x)
        kept[: self.training_rows].uniform_().gt_(rate).div_(1 - rate)
        return x * kept

    def nuisance_offset(self, batch: Batch) -> Tensor:
        return batch["nuisance"][:, None, None] * self.weight("nuisance.bias", (3,), 0)

    def arrays(self) -> Arrays:
        return {name: values.detach().numpy().copy() for name, values in self.weights.items()}


def training_labels(data: TrainingData, lanes: Flags | None = None) -> Arrays:
    """The labels of every task.

    Args:
        lanes: Marks the lanes that each shot may have taken.
    """
    outcome = pl.col("outcome")
    # A soft label makes a goal partly a miss, and then it is a save.
    misses = data.shots.select(
        blocked=outcome == "blocked",
        wide=outcome.is_in(["off_target", "post"]),
        saved=outcome.is_in(["saved", "goal"]),
    )
    length = ((pl.col("end_x") - pl.col("x")) ** 2 + (pl.col("end_y") - pl.col("y")) ** 2).sqrt()
    speed = (length / pl.col("duration").clip(0.05)).log1p().clip(1.5, 3.8)
    # Both are scaled to a mean near 0 and a standard deviation near 1.
    height_speed = data.shots.select(
        height=(pl.col("end_z").clip(0, 4) - 1.6) / 1.3,
        speed=pl.when(outcome != "blocked").then((speed - 2.9) / 0.45),
    ).to_numpy()
    targets = {
        "possible_misses": misses.fill_null(True).to_numpy(),
        "possible_lanes": np.ones((data.shots.height, 1)) if lanes is None else lanes,
        "height_speed": np.nan_to_num(height_speed),
        "height_speed_known": ~np.isnan(height_speed),
        "target": data.targets,
        "nuisance": data.nuisance,
    }
    return {name: values.astype(np.float32) for name, values in targets.items()}


def train_network(
    network: Callable[[Layers, Batch], Any],
    copies: Sequence[Arrays],
    data: TrainingRun,
    schedule: Schedule,
    start: Arrays | None = None,
    pairs: Arrays | None = None,
    loss: Callable[[Any, Batch], Tensor] | None = None,
) -> Arrays:
    """The weights at the best validation loss, or at the end if there are no validation shots.

    ``copies`` are the inputs and `training_labels` of the shots: first as recorded, then any masked copies.
    ``pairs`` are the inputs of better chances followed by those of worse ones, with ``margin``,
    ``ceiling`` and ``weight``. A ``loss`` of each example, from the outputs, replaces that of shots.
    """
    tensors, examples, loss = _stacked(copies, pairs), len(data.validation), loss or _shot_loss
    train, validation = (
        torch.from_numpy(np.flatnonzero(rows)) for rows in (~data.validation, data.validation)
    )
    batch_size = int(np.clip(len(train) // 60, 16, schedule.max_batch_size))
    steps = -(-len(train) // batch_size)

    def batch(rows: Tensor) -> Batch:
        return {name: values.index_select(0, rows) for name, values in tensors.items()}

    def validation_loss(net: TorchLayers) -> float:
        net.training_rows = 0
        with torch.no_grad():
            blocks = (batch(validation[at : at + 2048]) for at in range(0, len(validation), 2048))
            return sum(float(loss(network(net, block), block).sum()) for block in blocks)

    def training_loss(net: TorchLayers, rows: Tensor) -> Tensor:
        net.training_rows = len(rows)
        if not pairs:
            return loss(network(net, shots := batch(rows)), shots).mean()
        count, first = len(pairs["margin"]) // 2, len(copies) * examples
        drawn = torch.randint(count, (_PAIRS_PER_STEP,))
        outputs = network(net, shots := batch(torch.cat([rows, first + drawn, first + count + drawn])))
        limits = (torch.from_numpy(pairs[name])[drawn] for name in ("margin", "ceiling", "weight"))
        ranking_loss = _ranking_loss(outputs.scored[len(rows) :], *limits)
        return loss(outputs, shots)[: len(rows)].mean() + schedule.ranking_weight * ranking_loss

    with _seeded(data.seed):
        net = TorchLayers(start or {})
        network(net, batch(train[:2]))
        optimiser = _optimiser(
            net, schedule.learning_rate, schedule.weight_decay / (schedule.learning_rate * steps)
        )
        scheduler = torch.optim.lr_scheduler.OneCycleLR(
            optimiser,
            schedule.learning_rate,
            total_steps=schedule.epochs * steps,
            pct_start=0.1,
            cycle_momentum=False,
        )
        best, best_loss, best_epoch = net.arrays(), validation_loss(net), 0
        for epoch in range(schedule.epochs):
            order = train[torch.randperm(len(train))]
            if len(copies) > 1:
                copy_index = torch.randint(1, len(copies), order.shape)
                is_masked = torch.rand(order.shape) > 1 - schedule.mask_probability
                order = order + copy_index * is_masked * examples
            for rows in order.tensor_split(steps):
                optimiser.zero_grad()
                training_loss(net, rows).backward()
                optimiser.step()
                scheduler.step()
            epoch_loss = validation_loss(net)
            data.progress(f"epoch {epoch + 1} of {schedule.epochs}")
            # A few validation matches can favour an untrained network by luck, so early epochs don't count.
            if epoch_loss <= best_loss or (not start and epoch <= schedule.epochs // 3):
                best, best_loss, best_epoch = net.arrays(), epoch_loss, epoch
            elif epoch - best_epoch >= schedule.patience:
                break
    return best


def _stacked(copies: Sequence[Arrays], pairs: Arrays | None) -> Batch:
    """The copies and then the pairs, with blank labels. One pass through both costs much less than two."""
    tensors = {}
    for name, first in copies[0].items():
        parts = [copy[name] for copy in copies]
        if pairs:
            parts.append(pairs.get(name, np.zeros((len(pairs["margin"]), *first.shape[1:]), first.dtype)))
        # Batches are rows, so they must be contiguous, which the parts' rows need not be.
        stacked = np.concatenate(parts) if len(parts) > 1 else first
        tensors[name] = torch.from_numpy(np.require(stacked, requirements=["C", "W"]))
    return tensors


def _shot_loss(outputs: Outputs, batch: Batch) -> Tensor:
    """Each shot's multi-task loss: on goal or not, on its lane and outcome, and on its height and speed."""
    lane_share, unblocked, on_target, scored, height_speed = outputs
    xg, target = scored.sum(1).clamp(_EPSILON, 1 - _EPSILON), batch["target"]
    goal_loss = torch.nn.functional.binary_cross_entropy(xg, target, reduction="none")
    misses = torch.stack([lane_share - unblocked, unblocked - on_target, on_target - scored], 1)
    as_goal = (scored * batch["possible_lanes"]).sum(1)
    as_miss = (misses * batch["possible_misses"][..., None] * batch["possible_lanes"][:, None]).sum((1, 2))
    outcome_loss = -target * (as_goal + _EPSILON).log() - (1 - target) * (as_miss + _EPSILON).log()
    squared_error = ((height_speed - batch["height_speed"]) ** 2 * batch["height_speed_known"]).sum(1)
    return goal_loss + _OUTCOME_WEIGHT * outcome_loss + _HEIGHT_SPEED_WEIGHT * squared_error


def cross_entropy(log_odds: Tensor, labels: Tensor) -> Tensor:
    """Of soft labels, which may pass 1."""
    return torch.nn.functional.softplus(log_odds) - labels * log_odds


def _ranking_loss(scored: Tensor, margin: Tensor, ceiling: Tensor, weight: Tensor) -> Tensor:
    """A margin ranking loss on better chances followed by as many worse ones."""
    better, worse = torch.logit(scored.sum(1), _EPSILON).chunk(2)
    return (weight * (torch.relu(worse + margin - better) + torch.relu(worse - ceiling))).mean()


def _optimiser(net: Layers, learning_rate: float, decay: float) -> torch.optim.Optimizer:
    def decay_factor(name: str) -> float:
        # Layers named "each." are shared by all lanes or players, so see more examples and need less decay.
        return 0.0 if name.endswith(".bias") else 0.1 if name.startswith("each.") else 1.0

    groups = [
        {
            "params": [values for name, values in net.weights.items() if decay_factor(name) == factor],
            "weight_decay": decay * factor,
        }
        for factor in (0.0, 0.1, 1.0)
    ]
    return torch.optim.AdamW(groups, learning_rate, fused=True)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Leave the caller's random state alone. One thread is quickest at this size, and repeats exactly."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)

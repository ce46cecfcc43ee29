"""Training a network with PyTorch."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import polars as pl

from goalmouth.errors import needs_extra
from goalmouth.feature.strike import Flags
from goalmouth.models.neural.layers import Batch, Layers, Network, Tensor
from goalmouth.models.protocol import Arrays, Lesson

with needs_extra("train"):
    import torch

_TINY = 1e-6
_CONTACT_WEIGHT, _ORDER_WEIGHT = 0.8, 0.1
_PAIRS_PER_STEP = 48


@dataclass(frozen=True)
class Schedule:
    """How long and how hard to train.

    Attributes:
        memory: Weight decay, as the number of epochs over which an unused weight fades. Put this way it
            suits any amount of data.
        patience: Stop after this many epochs without a better validation loss.
        whole: The share of the time that a shot is shown as recorded, and not as one of its poorer copies.
        ranked: Also learn to rank the pairs of `goalmouth.feature.restaging`.
    """

    epochs: int = 20
    rate: float = 4e-3
    memory: float = 3.5
    patience: int = 8
    whole: float = 1.0
    ranked: bool = False


class TorchLayers(Layers):
    def __init__(self, start: Arrays) -> None:
        self.weights = {name: torch.tensor(values, requires_grad=True) for name, values in start.items()}
        self.training = True

    def weight(self, name: str, shape: tuple[int, ...], spread: float) -> Tensor:
        if name not in self.weights:
            self.weights[name] = (torch.randn(shape) * spread).requires_grad_()
        return self.weights[name]

    def sigmoid(self, x: Tensor) -> Tensor:
        return torch.sigmoid(x)

    def silu(self, x: Tensor) -> Tensor:
        return torch.nn.functional.silu(x)

    def softmax(self, x: Tensor, axis: int) -> Tensor:
        return torch.softmax(x, axis)

    def join(self, parts: Sequence[Tensor], axis: int = -1) -> Tensor:
        return torch.cat(list(parts), axis)

    def dropout(self, x: Tensor, share: float) -> Tensor:
        return x * ((torch.rand_like(x) > share) / (1 - share)) if self.training else x

    def standout(self, batch: Batch) -> Tensor:
        return batch["standout"][:, None, None] * self.weight("standout.bias", (3,), 0)

    def arrays(self) -> Arrays:
        return {name: values.detach().numpy().copy() for name, values in self.weights.items()}


def labels(lesson: Lesson, lanes: Flags | None = None) -> Arrays:
    """What the network should have said. ``lanes`` marks those that each shot may have taken."""
    outcome, missed = pl.col("outcome"), ~pl.col("is_goal")
    endings = lesson.shots.select(
        blocked=(outcome == "blocked").fill_null(True) & missed,
        wide=outcome.is_in(["off_target", "post"]).fill_null(True) & missed,
        saved=outcome.is_in(["saved", "goal"]).fill_null(True) & missed,
        scored=~missed,
    ).to_numpy()
    possible = endings[:, :, None] & (True if lanes is None else lanes[:, None, :])
    length = ((pl.col("end_x") - pl.col("x")) ** 2 + (pl.col("end_y") - pl.col("y")) ** 2).sqrt()
    speed = (length / pl.col("duration").clip(0.05)).log1p().clip(1.5, 3.8)
    # Both are scaled to a mean near 0 and a spread near 1.
    contact = lesson.shots.select(
        height=(pl.col("end_z").clip(0, 4) - 1.6) / 1.3,
        speed=pl.when(outcome != "blocked").then((speed - 2.9) / 0.45),
    ).to_numpy()
    taught = {"possible": possible, "contact": np.nan_to_num(contact), "contact_known": ~np.isnan(contact)}
    taught |= {"target": lesson.targets, "standout": lesson.standouts}
    return {name: values.astype(np.float32) for name, values in taught.items()}


def learn(
    network: Network,
    copies: Sequence[Arrays],
    lesson: Lesson,
    schedule: Schedule,
    start: Arrays | None = None,
    pairs: Arrays | None = None,
) -> Arrays:
    """The weights at the best validation loss, or at the end if no shots are set aside.

    ``copies`` are the inputs and `labels` of the lesson's shots: first as recorded, then any poorer copies.
    ``pairs`` are the inputs of better chances followed by those of worse ones, with each one's ``margin``.
    """
    data = {name: torch.from_numpy(np.concatenate([copy[name] for copy in copies])) for name in copies[0]}
    taught, checked = (
        torch.from_numpy(np.flatnonzero(rows)) for rows in (~lesson.validation, lesson.validation)
    )
    size = int(np.clip(len(taught) // 60, 16, 256))
    steps = -(-len(taught) // size)

    def batch(rows: Tensor) -> Batch:
        return {name: values.index_select(0, rows) for name, values in data.items()}

    def validation_loss(net: TorchLayers) -> float:
        net.training = False
        with torch.no_grad():
            pieces = (checked[at : at + 2048] for at in range(0, len(checked), 2048))
            return sum(float(_loss(network, net, batch(rows)).sum()) for rows in pieces)

    with _seeded(lesson.seed):
        net = TorchLayers(start or {})
        network(net, batch(taught[:2]))
        optimiser = _optimiser(net, schedule.rate, 1 / (schedule.rate * schedule.memory * steps))
        pace = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, schedule.rate, total_steps=schedule.epochs * steps, pct_start=0.1, cycle_momentum=False
        )
        best, best_loss, best_epoch = net.arrays(), validation_loss(net), 0
        for epoch in range(schedule.epochs):
            net.training = True
            order = taught[torch.randperm(len(taught))]
            if len(copies) > 1:
                poorer = torch.randint(1, len(copies), order.shape) * (
                    torch.rand(order.shape) > schedule.whole
                )
                order = order + poorer * lesson.shots.height
            for shots in map(batch, order.tensor_split(steps)):
                optimiser.zero_grad()
                loss = _loss(network, net, shots).mean()
                (loss + _disorder(network, net, pairs) if pairs else loss).backward()
                optimiser.step()
                pace.step()
            checked_loss = validation_loss(net)
            lesson.report(f"epoch {epoch + 1} of {schedule.epochs}")
            # A few validation matches can favour an untrained network by luck, so early epochs don't count.
            if checked_loss <= best_loss or (not start and epoch <= schedule.epochs // 3):
                best, best_loss, best_epoch = net.arrays(), checked_loss, epoch
            elif epoch - best_epoch >= schedule.patience:
                break
    return best


def _loss(network: Network, net: Layers, batch: Batch) -> Tensor:
    """Each shot's error on goal or not, on its lane and how far it got, and on its height and speed."""
    struck, unblocked, on_target, scored, contact = network(net, batch)
    endings = torch.stack([struck - unblocked, unblocked - on_target, on_target - scored, scored], 1)
    xg = scored.sum(1).clamp(_TINY, 1 - _TINY)
    of_goal = torch.nn.functional.binary_cross_entropy(xg, batch["target"], reduction="none")
    of_ending = -((endings * batch["possible"]).sum((1, 2)) + _TINY).log()
    return (
        of_goal
        + of_ending
        + _CONTACT_WEIGHT * ((contact - batch["contact"]) ** 2 * batch["contact_known"]).sum(1)
    )


def _disorder(network: Network, net: TorchLayers, pairs: Arrays) -> Tensor:
    """How far a few pairs of chances, drawn at random, are from being ranked as they should be."""
    count = len(pairs["margin"]) // 2
    drawn = torch.randint(count, (_PAIRS_PER_STEP,)).numpy()
    batch = {
        name: torch.from_numpy(values[np.concatenate([drawn, drawn + count])])
        for name, values in pairs.items()
    }
    net.training = False
    better, worse = torch.logit(network(net, batch).scored.sum(1), _TINY).chunk(2)
    net.training = True
    return _ORDER_WEIGHT * torch.relu(worse + batch["margin"][:_PAIRS_PER_STEP] - better).mean()


def _optimiser(net: Layers, rate: float, decay: float) -> torch.optim.Optimizer:
    def share(name: str) -> float:
        # Layers that every lane or player goes through see many examples per shot, and need less restraint.
        return 0.0 if name.endswith(".bias") else 0.1 if name.startswith("each.") else 1.0

    groups = [
        {
            "params": [values for name, values in net.weights.items() if share(name) == part],
            "weight_decay": decay * part,
        }
        for part in (0.0, 0.1, 1.0)
    ]
    return torch.optim.AdamW(groups, rate, fused=True)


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

"""Names beside points, placed so that they cover neither each other nor the marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Annotation
from numpy.typing import ArrayLike, NDArray

from goalmouth.analysis.distribution import Floats
from goalmouth.plots.theme import GREY

_REACHES = (7, 15, 25, 38, 55, 75)  # in points
_SLANTS = [(x * across, y * up) for x, y in ((1, 1), (3, 1), (1, 3)) for across in (-1, 1) for up in (1, -1)]
_AROUND = [(1, 0), (-1, 0), (0, 1), (0, -1), *_SLANTS]
_STEPS = np.tile(_AROUND, (len(_REACHES), 1))
_REACH = np.repeat(_REACHES, len(_AROUND))
_SIDES, _OFFSETS = np.sign(_STEPS), _STEPS * (_REACH / np.hypot(*_STEPS.T))[:, None]
# What a place costs: for each point of distance, each mark covered, and each crossing of a name by a line.
_FAR, _COVERS, _CROSSES, _FORBIDDEN = 0.2, 1.0, 12.0, 1e9
_STARTS, _ROUNDS = 8, 3


@dataclass(frozen=True, eq=False)
class _Places:
    """For each place that one name could take: its box, points on the line to it, and its own cost."""

    boxes: Floats
    leaders: Floats
    cost: Floats

    def against(self, other: "_Places", chosen: int) -> Floats:
        box = other.boxes[chosen][None]
        crossings = _holds(self.boxes, other.leaders[chosen]).any(axis=1).astype(float)
        crossings += _holds(box, self.leaders.reshape(-1, 2)).reshape(len(self.boxes), -1).any(axis=1)
        return np.asarray(_FORBIDDEN * _overlaps(self.boxes, box[0]) + _CROSSES * crossings)


def name_points(ax: Axes, named: Sequence[tuple[float, float, str]], avoid: ArrayLike) -> None:
    """Write each name near its point, inside the axes, clear of other text and of the points in ``avoid``.

    If there is no room for all, later names tend to be left out. Call this after `caption`, which settles the
    size of the axes.
    """
    marks = ax.transData.transform(np.asarray(avoid, dtype=float))
    written = [text.get_window_extent().get_points() for text in ax.texts]
    texts = [
        ax.annotate(name, (x, y), (0, 0), textcoords="offset points", size=9, zorder=6)
        for x, y, name in named
    ]
    places = [_places(ax, text, marks, written) for text in texts]
    chosen = _arrange(places)
    for name, text in enumerate(texts):
        if name not in chosen:
            text.remove()
            continue
        (across, up), offset = _SIDES[chosen[name]] + 1, _OFFSETS[chosen[name]]
        text.set(position=offset, ha=("right", "center", "left")[across], va=("top", "center", "bottom")[up])
        if _REACH[chosen[name]] > _REACHES[0]:
            line = {"arrowstyle": "-", "color": GREY, "linewidth": 0.7, "shrinkA": 1, "shrinkB": 4}
            ax.annotate("", text.xy, offset, textcoords="offset points", arrowprops=line)


def _arrange(places: list[_Places]) -> dict[int, int]:
    """Move each name in turn to its best place given the others, from a few starts, and keep the best."""
    clash = cache(lambda name, other, at: places[name].against(places[other], at))
    order, rng = list(range(len(places))), np.random.default_rng(0)
    tries = []
    for _ in range(_STARTS):
        chosen: dict[int, int] = {}
        paid = np.zeros(len(places))
        for name in order * _ROUNDS:
            chosen.pop(name, None)
            cost = places[name].cost + sum(clash(name, other, at) for other, at in chosen.items())
            paid[name] = min(cost.min(), _FORBIDDEN / (1 + name))
            if cost.min() < _FORBIDDEN:
                chosen[name] = int(cost.argmin())
        tries.append((paid.sum(), chosen))
        rng.shuffle(order)
    return min(tries, key=lambda attempt: attempt[0])[1]


def _places(ax: Axes, text: Annotation, marks: Floats, written: list[Floats]) -> _Places:
    pixel, size = ax.figure.dpi / 72, text.get_window_extent().size
    anchor = ax.transData.transform(text.xy)
    corners = anchor + _OFFSETS * pixel + (_SIDES - 1) / 2 * size
    boxes = np.stack([corners, corners + size], axis=1)
    leaders = anchor + _OFFSETS[:, None] * np.linspace(0.1, 0.9, 12)[:, None] * pixel
    others = marks[np.hypot(*(marks - anchor).T) > 3 * pixel]
    cost = _FAR * _REACH + _COVERS * _holds(boxes + np.array([[-5.5], [5.5]]) * pixel, others).sum(axis=1)
    inside = _holds(ax.bbox.get_points()[None], boxes.reshape(-1, 2)).reshape(-1, 2).all(axis=1)
    boxes += np.array([[-2, -1], [2, 1]]) * pixel
    barred = np.any([~inside, *(_overlaps(boxes, box) for box in written)], axis=0)
    return _Places(boxes, leaders, cost + _FORBIDDEN * barred)


def _holds(boxes: Floats, points: Floats) -> NDArray[np.bool]:
    """For each box, given as its low and high corners, whether it holds each point."""
    return np.asarray(((boxes[:, :1] <= points) & (points <= boxes[:, 1:])).all(axis=2))


def _overlaps(boxes: Floats, box: Floats) -> NDArray[np.bool]:
    return np.asarray(((boxes[:, 0] < box[1]) & (box[0] < boxes[:, 1])).all(axis=1))

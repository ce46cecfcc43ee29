"""Point labels, placed so that they overlap neither each other nor the markers.

No library is used, as none does as well in a crowd: adjustText leaves names on top of each other, and
textalloc either drops names or runs many lines through them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Annotation
from numpy.typing import ArrayLike, NDArray

from goalmouth.analysis.distribution import Floats
from goalmouth.plots.style import current_style

_DISTANCES = (7, 15, 25, 38, 55, 75)  # in points
_DIAGONALS = [
    (x * across, y * up) for x, y in ((1, 1), (3, 1), (1, 3)) for across in (-1, 1) for up in (1, -1)
]
_DIRECTIONS = [(1, 0), (-1, 0), (0, 1), (0, -1), *_DIAGONALS]
_STEPS = np.tile(_DIRECTIONS, (len(_DISTANCES), 1))
_DISTANCE = np.repeat(_DISTANCES, len(_DIRECTIONS))
_SIDES, _OFFSETS = np.sign(_STEPS), _STEPS * (_DISTANCE / np.hypot(*_STEPS.T))[:, None]
# The cost of a position: per point of distance, per marker covered, and per leader line that crosses.
_DISTANCE_COST, _COVER_COST, _CROSSING_COST, _FORBIDDEN = 0.2, 1.0, 12.0, 1e9
_RESTARTS, _ROUNDS = 8, 3


@dataclass(frozen=True, eq=False)
class _Candidates:
    """For each candidate position of one label: its box, points on its leader line, and its cost."""

    boxes: Floats
    leaders: Floats
    cost: Floats

    def collision_cost(self, other: "_Candidates", chosen: int) -> Floats:
        box = other.boxes[chosen][None]
        crossings = _contains(self.boxes, other.leaders[chosen]).any(axis=1).astype(float)
        crossings += _contains(box, self.leaders.reshape(-1, 2)).reshape(len(self.boxes), -1).any(axis=1)
        crossings += _cross(self.leaders[:, [0, -1]], other.leaders[chosen, [0, -1]])
        return np.asarray(_FORBIDDEN * _overlaps(self.boxes, box[0]) + _CROSSING_COST * crossings)


def label_points(ax: Axes, named: Sequence[tuple[float, float, str]], avoid: ArrayLike) -> None:
    """Write each name near its point, inside the axes, clear of other text and of the points in ``avoid``.

    If there is no room for all, later names tend to be left out. Call this after `caption`, which settles the
    size of the axes.
    """
    style = current_style()
    marks = ax.transData.transform(np.asarray(avoid, dtype=float))
    text_boxes = [text.get_window_extent().get_points() for text in ax.texts]
    texts = [
        ax.annotate(name, (x, y), (0, 0), textcoords="offset points", size=style.small_font, zorder=6)
        for x, y, name in named
    ]
    candidates = [_candidates(ax, text, marks, text_boxes) for text in texts]
    chosen = _local_search(candidates)
    for name, text in enumerate(texts):
        if name not in chosen:
            text.remove()
            continue
        (across, up), offset = _SIDES[chosen[name]] + 1, _OFFSETS[chosen[name]]
        text.set(position=offset, ha=("right", "center", "left")[across], va=("top", "center", "bottom")[up])
        if _DISTANCE[chosen[name]] > _DISTANCES[0]:
            line = {"arrowstyle": "-", "color": style.muted, "linewidth": 0.7, "shrinkA": 1, "shrinkB": 4}
            ax.annotate("", text.xy, offset, textcoords="offset points", arrowprops=line)


def _local_search(candidates: list[_Candidates]) -> dict[int, int]:
    """Move each label in turn to its cheapest position given the others, with random restarts."""
    collision = cache(lambda name, other, at: candidates[name].collision_cost(candidates[other], at))
    order, rng = list(range(len(candidates))), np.random.default_rng(0)
    tries = []
    for _ in range(_RESTARTS):
        chosen: dict[int, int] = {}
        costs = np.zeros(len(candidates))
        for name in order * _ROUNDS:
            chosen.pop(name, None)
            cost = candidates[name].cost + sum(collision(name, other, at) for other, at in chosen.items())
            costs[name] = min(cost.min(), _FORBIDDEN / (1 + name))
            if cost.min() < _FORBIDDEN:
                chosen[name] = int(cost.argmin())
        tries.append((costs.sum(), chosen))
        # Every label has the position that it would have alone.
        if costs.sum() <= sum(each.cost.min() for each in candidates):
            break
        rng.shuffle(order)
    return min(tries, key=lambda attempt: attempt[0])[1]


def _candidates(ax: Axes, text: Annotation, marks: Floats, text_boxes: list[Floats]) -> _Candidates:
    pixel, size = ax.figure.dpi / 72, text.get_window_extent().size
    anchor = ax.transData.transform(text.xy)
    corners = anchor + _OFFSETS * pixel + (_SIDES - 1) / 2 * size
    boxes = np.stack([corners, corners + size], axis=1)
    leaders = anchor + _OFFSETS[:, None] * np.linspace(0.1, 0.9, 12)[:, None] * pixel
    others = marks[np.hypot(*(marks - anchor).T) > 3 * pixel]
    cost = _DISTANCE_COST * _DISTANCE + _COVER_COST * _contains(
        boxes + np.array([[-5.5], [5.5]]) * pixel, others
    ).sum(axis=1)
    inside = _contains(ax.bbox.get_points()[None], boxes.reshape(-1, 2)).reshape(-1, 2).all(axis=1)
    boxes += np.array([[-2, -1], [2, 1]]) * pixel
    blocked = np.any([~inside, *(_overlaps(boxes, box) for box in text_boxes)], axis=0)
    return _Candidates(boxes, leaders, cost + _FORBIDDEN * blocked)


def _contains(boxes: Floats, points: Floats) -> NDArray[np.bool]:
    """For each box, given as its low and high corners, whether it holds each point."""
    (left, bottom), (right, top), (x, y) = boxes[:, 0].T[..., None], boxes[:, 1].T[..., None], points.T
    return np.asarray((left <= x) & (x <= right) & (bottom <= y) & (y <= top))


def _cross(lines: Floats, line: Floats) -> NDArray[np.bool]:
    """For each line, given as its two ends, whether it crosses the one other."""
    (a, b), (c, d) = (lines @ [1, 1j]).T, line @ [1, 1j]

    def side(start: Any, end: Any, point: Any) -> Any:
        return ((point - start) * np.conj(end - start)).imag

    return np.asarray((side(a, b, c) * side(a, b, d) < 0) & (side(c, d, a) * side(c, d, b) < 0))


def _overlaps(boxes: Floats, box: Floats) -> NDArray[np.bool]:
    return np.asarray(((boxes[:, 0] < box[1]) & (box[0] < boxes[:, 1])).all(axis=1))

"""Names beside points, each in the nearest place that is free."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from goalmouth.plots.theme import GREY, INK

_DIRECTIONS = [(1, 0), (-1, 0), (0, 1), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)]
_REACHES = (7, 16, 28, 42)  # in points


def name_points(ax: Axes, named: Iterable[tuple[float, float, str]], avoid: ArrayLike) -> None:
    """Write each name near its point, inside the axes, clear of other text and of the points in ``avoid``.

    Earlier names get the better places, and one with no free place is left out. Call this after `caption`,
    which settles the size of the axes.
    """
    pixel = ax.figure.dpi / 72
    points = ax.transData.transform(np.asarray(avoid, dtype=float))
    taken = [text.get_window_extent() for text in ax.texts]
    for x, y, name in named:
        text = ax.annotate(name, (x, y), (0, 0), textcoords="offset points", size=9, color=INK, zorder=6)
        size, anchor = text.get_window_extent().size, ax.transData.transform((x, y))
        places = []
        for reach in _REACHES:
            for direction in np.array(_DIRECTIONS):
                offset = direction / np.hypot(*direction) * reach
                box = Bbox.from_bounds(*(anchor + offset * pixel + (direction - 1) / 2 * size), *size)
                if ax.bbox.count_contains(box.corners()) == 4 and not box.padded(2 * pixel).count_overlaps(
                    taken
                ):
                    covered = box.padded(3.5 * pixel).count_contains(points)
                    places.append((covered, reach, direction, offset, box))
        if not places:
            text.remove()
            continue
        _, reach, direction, offset, box = min(places, key=lambda place: place[:2])
        text.set(position=offset, ha=("right", "center", "left")[direction[0] + 1])
        text.set(va=("top", "center", "bottom")[direction[1] + 1])
        taken.append(box)
        if reach > _REACHES[0]:
            line = {"arrowstyle": "-", "color": GREY, "linewidth": 0.7, "shrinkA": 1, "shrinkB": 4}
            ax.annotate("", (x, y), offset, textcoords="offset points", arrowprops=line)

"""An annotated heatmap of probabilities."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from goalmouth.analysis.distribution import Floats
from goalmouth.plots import words
from goalmouth.plots.style import current_style
from goalmouth.plots.words import number


def rows_height(names: Sequence[str]) -> int:
    """The height, in points, of one row for each name."""
    return len(names) * (26 if any("\n" in name for name in names) else 19)


def annotated_heatmap(
    ax: Axes,
    chances: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    percent_sign: bool,
    sparse: bool = False,
) -> None:
    """Cell (row, column) covers the unit square from (column, row). Chances under 0.5% are not written.

    ``sparse`` is for cells too narrow for their figures, and writes only the largest of each row.
    """
    style = current_style()
    colormap = style.shades(style.first)
    shades = (chances / chances.max()) ** 0.7 * 0.85
    ax.pcolormesh(shades, cmap=colormap, vmin=0, vmax=1, edgecolors=style.background, linewidth=1)
    largest = np.arange(len(columns)) == chances.argmax(axis=1)[:, None]
    for row, column in np.argwhere(largest if sparse else chances > 0.005):
        chance, shade = chances[row, column], shades[row, column]
        shown = min(chance, 1 if chance == 1 else 0.99)
        figure = words.language().percent(shown) if percent_sign else number(shown * 100, 0)
        text = ax.text(
            column + 0.5, row + 0.5, figure, ha="center", va="center_baseline", size=style.small_font
        )
        text.set_color(style.text_on(colormap(shade)))
        if sparse:
            text.set_bbox({"facecolor": colormap(shade), "linewidth": 0, "pad": 0.4})
    ticks = [at for at in range(len(columns)) if not sparse or at == 0 or at % 5 == 4]
    ax.set_xticks(np.array(ticks) + 0.5, [columns[at] for at in ticks], size=style.small_font)
    ax.set_yticks(np.arange(len(rows)) + 0.5, rows, size=style.small_font, color=style.text, linespacing=1)
    ax.spines["bottom"].set_visible(False)

"""The title, subtitle, legend, source line and logo around a chart."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.offsetbox import AnnotationBbox, HPacker, OffsetImage
from matplotlib.text import Annotation, Text
from matplotlib.transforms import ScaledTranslation, Transform

from goalmouth.plots.layout import FIXED_SIZE, LEAST_ROOM, OWN_AXES, check_room, figure_of, is_narrow
from goalmouth.plots.style import current_style
from goalmouth.plots.wording import printable, sentences

# In points.
_GAP, _LOGO_HEIGHT = 7, 30
_ALONG = {"left": 0, "center": 0.5, "right": 1}


def caption(
    ax: Axes,
    title: str,
    subtitle: str,
    source: str,
    legend: Sequence[Artist] = (),
    *,
    warnings: Sequence[str | None] = (),
) -> Axes:
    """Add the words around a chart, and settle the size of its axes.

    The theme can replace the title and subtitle, but not the ``warnings`` about the data that follow them.
    """
    theme = current_style().theme
    # A title that the user has given their own axes comes before any other.
    own_titles = [ax.get_title(side) for side in ("center", "left", "right")]
    title = next(filter(None, own_titles), title if theme.title is None else theme.title)
    if theme.subtitle is not None:
        subtitle = theme.subtitle
    if any(warnings):
        subtitle = sentences(subtitle, *warnings)
    captions = _Captions(ax, subtitle, source, legend)
    captions.set_title(title)
    # Matplotlib's own method would write the title over the legend.
    ax.set_title = captions.set_title  # type: ignore[method-assign]
    return ax


def fit_text(text: Text, words: str, max_width: float) -> None:
    """Set the words, broken into lines of at most ``max_width`` points."""
    lines = []
    for paragraph in map(printable, words.splitlines()):
        text.set_text(paragraph)
        if (whole := extent(text)[0]) > max_width:
            for broken in _line_breaks(paragraph, math.ceil(whole / max_width)):
                text.set_text(broken)
                if extent(text)[0] <= max_width:
                    break
        lines.append(text.get_text())
    text.set_text("\n".join(lines))


def add_legend(ax: Axes, entries: Sequence[Artist], max_width: float) -> Legend:
    """The legend, in as few rows as fit in ``max_width`` points."""
    style = current_style()
    for columns in dict.fromkeys(math.ceil(len(entries) / rows) for rows in range(1, len(entries) + 1)):
        legend = ax.legend(
            entries,
            [printable(entry.get_label()) for entry in entries],
            ncols=columns,
            loc="lower left",
            frameon=False,
            fontsize=style.small_font,
            labelcolor=style.text,
            borderaxespad=0,
            borderpad=0.2,
            handlelength=1.6,
            handletextpad=0.65,
            columnspacing=1.1,
        )
        if extent(legend)[0] <= max_width:
            break
    return legend


def extent(artist: Artist | None) -> tuple[float, float]:
    """The width and height in points."""
    if artist is None or (isinstance(artist, Text) and not artist.get_text()):
        return 0, 0
    assert artist.figure is not None
    box, scale = artist.get_window_extent(), 72 / artist.figure.dpi
    return box.width * scale, box.height * scale


class _Captions:
    """In a figure of Goalmouth's they hang from its corners. In a user's, they hang from the axes."""

    def __init__(self, ax: Axes, subtitle: str, source: str, legend: Sequence[Artist]) -> None:
        style, figure = current_style(), figure_of(ax)
        self.ax, self.title, self.own_figure = ax, ax.title, ax.get_gid() == OWN_AXES
        self.anchor = figure.transFigure if self.own_figure else ax.transAxes
        self.margin: float = 10 if is_narrow() else 16
        self.description, self.fitted_size = subtitle, tuple(figure.get_size_inches())
        if not self.own_figure:
            ax.set_anchor("W")
            # An unclipped line with no points would claim room at the figure's corner.
            for line in ax.lines:
                line.set_in_layout(False)
        ax.apply_aspect()
        scale, self.left, self.below = 72 / figure.dpi, 0.0, 2.0 * _GAP
        if ax.axison:
            beside, under = ax.yaxis.get_tightbbox(), ax.xaxis.get_tightbbox()
            self.left = max(ax.bbox.x0 - beside.x0, 0) * scale if beside else 0
            self.below += max(ax.bbox.y0 - under.y0, 0) * scale if under else 0
        self.width = ax.get_position(original=True).width * ax.figure.bbox.width * scale
        self.height = ax.bbox.height * scale
        if self.own_figure:
            self.width -= 2 * self.margin
        else:
            self.width += self.left - self._spill()[0]

        for side in ("left", "right", "center"):
            # Giving `y` stops matplotlib from moving the title.
            Axes.set_title(ax, "", loc=side, y=1)
        self.title.set(size=(13 if is_narrow() else 14.5) * style.scale, weight="bold", color=style.text)
        self.title.set(family=mpl.rcParams["font.family"], parse_math=False, usetex=False)
        self.title.set(ha="left", va="bottom", linespacing=1.3)
        self.legend = add_legend(ax, legend, self.width) if legend else None
        self.logo = self._add_logo() if style.theme.logo_images else None
        self.subtitle = self._add_text(subtitle, self.width, xy=(0, 1), va="bottom", color=style.muted)
        beside_logo = self.width - extent(self.logo)[0] - 2 * _GAP * bool(self.logo)
        self.source = self._add_text(
            source,
            beside_logo,
            xy=(0, 0),
            va="center",
            size=style.small_font,
            color=style.muted,
            gid="source",
        )

    def set_title(
        self,
        label: str,
        fontdict: dict[str, Any] | None = None,
        loc: str | None = None,
        pad: float | None = None,
        *,
        y: float | None = None,
        **style: Any,
    ) -> Text:
        """As `Axes.set_title`, for the title above the subtitle and legend."""
        if self.ax.title is not self.title:
            # The axes have been cleared since.
            del self.ax.set_title
            return self.ax.set_title(label, fontdict, loc, pad, y=y, **style)  # type: ignore[arg-type]
        self.title.set(**({"horizontalalignment": loc} if loc else {}))
        self.title.set(**(fontdict or {}) | style)
        label = "" if label is None else str(label)
        fit_text(self.title, label, self.width)
        self.title.set_position((0, 1 if y is None else y))
        self.ax.set_label(printable(sentences(label, self.description)))
        self._arrange(pad or 0)
        return self.title

    def _arrange(self, pad: float) -> None:
        above, starts = _GAP + 3.0, []
        for part, lift in ((self.legend, 0), (self.subtitle, 0), (self.title, pad)):
            starts.append(above + lift)
            above += height + lift + _GAP if (height := extent(part)[1]) else 0
        above -= _GAP
        footer = max(extent(self.source)[1], extent(self.logo)[1])
        if self.own_figure:
            self._fit_figure(above, self.below + footer)
            left, top, bottom = self.margin, -self.margin - above, self.margin + footer / 2
        else:
            self._fit_cell(above, self.below + footer)
            left, top, bottom = -self.left, 0.0, -self.below - footer / 2
        if self.legend:
            self.legend.set_bbox_to_anchor((0, 1), self._shifted(left, top + starts[0]))
        self.subtitle.set_position((left, top + starts[1]))
        along = _ALONG[self.title.get_horizontalalignment()] * self.width
        self.title.set_transform(self._shifted(left + along, top + starts[2]))
        self.source.set_position((left, bottom))
        if self.logo:
            self.logo.xyann = (left + self.width, bottom)
        self.ax.apply_aspect()

    def _fit_figure(self, above: float, below: float) -> None:
        ax, figure = self.ax, figure_of(self.ax)
        page_width, page_height = figure.get_size_inches() * 72
        width, around = (
            page_width - 2 * self.margin - self.left - (8 if ax.axison else 0),
            above + below + 2 * self.margin,
        )
        if figure.get_gid() == FIXED_SIZE:
            height = page_height - around
            check_room(height)
        elif tuple(figure.get_size_inches()) != self.fitted_size:
            # The user has resized the figure since.
            height = max(page_height - around, LEAST_ROOM)
        else:
            height = width * ax.get_data_ratio() if ax.get_aspect() == 1 else self.height
            page_height = around + height
            figure.set_size_inches(page_width / 72, page_height / 72)
            self.fitted_size = tuple(figure.get_size_inches())
        left, bottom = self.margin + self.left, self.margin + below
        ax.set_position((left / page_width, bottom / page_height, width / page_width, height / page_height))

    def _fit_cell(self, above: float, below: float) -> None:
        """Shrink a user's axes by as much as the captions would be cropped or run into a neighbour's."""
        box, (width, height) = self.ax.get_position(original=True), extent(self.ax.figure.patch)
        left, bottom, top = self._spill(above, below)
        if (left or bottom or top) and box.height * height - bottom - top > LEAST_ROOM:
            x, y = box.x0 + left / width, box.y0 + bottom / height
            self.ax.set_position((x, y, box.x1 - x, box.y1 - top / height - y))
            self.ax.set_in_layout(True)

    def _spill(self, above: float = 0, below: float = 0) -> tuple[float, float, float]:
        """How far the captions reach past the axes' share of the figure: to the left, below and above."""
        cell, (width, height) = self.ax.get_subplotspec(), extent(self.ax.figure.patch)
        if cell is None or figure_of(self.ax).get_layout_engine():
            return 0, 0, 0
        bottoms, tops, _, rights = cell.get_gridspec().get_grid_positions(self.ax.figure)  # type: ignore[arg-type]
        rows = [1, *(bottoms[:-1] + tops[1:]) / 2, 0]
        box, edge = self.ax.get_position(original=True), [0, *rights][cell.colspan.start]
        return (
            max(self.left + _GAP - (box.x0 - edge) * width, 0) if self.left else 0,
            max(below + _GAP - (box.y0 - rows[cell.rowspan.stop]) * height, 0),
            max(above + _GAP - (rows[cell.rowspan.start] - box.y1) * height, 0),
        )

    def _shifted(self, across: float, up: float) -> Transform:
        return self.anchor + ScaledTranslation(across / 72, up / 72, self.ax.figure.dpi_scale_trans)

    def _add_text(self, words: str, max_width: float, **style: Any) -> Annotation:
        text = self.ax.annotate(
            "",
            xytext=(0, 0),
            xycoords=self.anchor,
            textcoords="offset points",
            annotation_clip=False,
            **style,
        )
        text.set_linespacing(1.3)
        fit_text(text, words, max_width)
        return text

    def _add_logo(self) -> AnnotationBbox:
        images = current_style().theme.logo_images
        # Wide logos are made lower, so that together they leave most of the line to the credit.
        height = min(_LOGO_HEIGHT, 0.3 * self.width / sum(each.shape[1] / each.shape[0] for each in images))
        row = HPacker(
            children=[OffsetImage(each, zoom=height / len(each)) for each in images], pad=0, sep=_GAP
        )
        logo = AnnotationBbox(
            row, (0, 0), (0, 0), self.anchor, "offset points", frameon=False, pad=0, box_alignment=(1, 0.5)
        )
        logo.set(gid="logo", annotation_clip=False)
        self.ax.add_artist(logo)
        logo.set_clip_on(False)
        return logo


def _line_breaks(text: str, fewest: int) -> Iterator[str]:
    """Ways to break text into lines, the best first: between sentences, then into even lines."""
    for gap in re.finditer(r"(?<=\w\w\.)(?<!No\.) ", text) if fewest == 2 else ():
        yield f"{text[: gap.start()]}\n{text[gap.end() :]}"
    for lines in range(fewest, 2 * fewest + 1):
        for slack in (8, 4, 1):
            yield textwrap.fill(text, len(text) // lines + slack)

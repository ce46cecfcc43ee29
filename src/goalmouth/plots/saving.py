"""Charts as files."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, cast, get_args

import matplotlib as mpl
from matplotlib.axes import Axes

from goalmouth.errors import WriteError
from goalmouth.files import StrPath, replacing
from goalmouth.plots.layout import FIXED_SIZE, figure_of, offscreen

ImageFormat = Literal["png", "svg"]
_DPI = 200
_NO_GLYPH = re.compile(r"Glyph (\d+) .* missing from")
# A matplotlib style must not repaint or crop the picture as it is saved.
_SAVING: dict[Any, Any] = {
    "savefig.facecolor": "auto",
    "savefig.bbox": None,
    "svg.fonttype": "none",
    "svg.hashsalt": "goalmouth",
}


def image_format(path: StrPath) -> ImageFormat:
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in get_args(ImageFormat):
        raise WriteError(f"{path}: end a chart's name with .png or .svg.")
    return cast(ImageFormat, kind)


def render(ax: Axes, kind: ImageFormat, dpi: int | None = None) -> bytes:
    """The figure that holds these axes, as PNG or SVG. The same chart always gives the same bytes."""
    buffer, maker = io.BytesIO(), {"Software" if kind == "png" else "Creator": "Goalmouth"}
    figure = figure_of(ax)
    resolution = dpi or (figure.dpi if figure.get_gid() == FIXED_SIZE else _DPI)
    with mpl.rc_context(_SAVING):
        figure.savefig(buffer, format=kind, dpi=resolution, metadata={"Date": None} | maker)
    return buffer.getvalue()


def is_chart(picture: bytes) -> bool:
    """Whether `render` made this PNG."""
    return b"Software\0Goalmouth" in picture[:200]


def save(ax: Axes, path: StrPath, *, dpi: int | None = None) -> None:
    """Write the figure that holds these axes as PNG or SVG, by the extension, whole or not at all.

    Args:
        ax: The axes that a chart returned.
        path: Ends in ``.png`` or ``.svg``.
        dpi: The resolution of a PNG, and of any image inside an SVG. Without it, a chart with a size in
            pixels gets that size, and any other gets 200.
    """
    picture = render(ax, image_format(path), dpi)
    with replacing(path) as temporary:
        temporary.write_bytes(picture)


@contextmanager
def file_output(kind: ImageFormat) -> Iterator[list[str]]:
    """Draw offscreen. The list is filled, at the end, with the characters that no font had.

    An SVG's viewer supplies the fonts, so none is missing there.
    """
    missing: list[str] = []
    with offscreen(), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", _NO_GLYPH.pattern)
        yield missing
    for each in caught:
        if not (found := _NO_GLYPH.match(str(each.message))):
            warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)
        elif kind == "png" and chr(int(found[1])) not in missing:
            missing.append(chr(int(found[1])))

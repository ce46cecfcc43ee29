"""`Theme`: what a user can choose about a chart, checked when it is made."""

import dataclasses
import difflib
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from matplotlib import font_manager
from matplotlib.colors import to_hex, to_rgba
from numpy.typing import NDArray
from PIL import Image, ImageOps

from goalmouth.data.names import fold, listing
from goalmouth.errors import OptionError
from goalmouth.files import StrPath
from goalmouth.plots.words import check_word, flattened, shipped

_FONT_FILES = (".ttf", ".otf", ".ttc")
_FONT_SIZES, _PIXELS, _MAX_ASPECT, _LOGO_PIXELS = (6, 16), (300, 8000), 3, 1000
_TEXT, _TABLE = ((str, type(None)), "text"), (Mapping, "a table of names and values")
_TYPES: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(("title", "subtitle", "background", "text_colour"), _TEXT),
    **dict.fromkeys(("team_colours", "words", "names"), _TABLE),
    "dark": (bool, "true or false"),
    "colours": (list | tuple, "a list of colours"),
    "font": (str | PathLike | None, "a font's name or file"),
    "font_size": (int | float | None, "a number"),
    "logo": (str | PathLike | list | tuple | None, "an image file, or a list of them"),
    "language": (str, "a code such as 'es'"),
}


@dataclass(frozen=True, kw_only=True)
class Theme:
    """How charts look and what they say. What is left unset follows matplotlib's style, if one is in use.

    Attributes:
        title: Replaces the chart's title. An empty one removes it.
        subtitle: Replaces the subtitle. Warnings about the data stay.
        dark: Light text on a dark background.
        background: The colour of the background. The other colours adapt to it.
        text_colour: The colour of the text.
        colours: Up to four colours, in place of blue, orange, green and yellow.
        team_colours: A colour for each team, by its name in the data.
        font: The name of an installed font, or a ``.ttf`` or ``.otf`` file.
        font_size: The size of ordinary text in points, from 6 to 16. The default is 10.5.
        size: The picture's width and height in pixels, as ``(1080, 1350)`` or ``"1080x1350"``.
        logo: An image file, or several, to show beside the credit.
        language: ``"en"`` or ``"es"``.
        words: Replacements for the language's words, by the keys of `all_words`.
        names: Replacements for names in the data: teams, players, competitions and stages.

    Raises:
        GoalmouthError: A colour, font, logo, size or word cannot be used.

    Example:
        >>> import goalmouth as gm
        >>> theme = gm.Theme(dark=True, language="es", team_colours={"Team A": "gold"})
        >>> theme.all_words()["legend.goal"]
        'Gol'
        >>> ax = gm.plot.match_card(gm.demo(teams=2).filter(match=1), theme=theme)
    """

    title: str | None = None
    subtitle: str | None = None
    dark: bool = False
    background: str | None = None
    text_colour: str | None = None
    colours: Sequence[str] = ()
    team_colours: Mapping[str, str] = field(default_factory=dict)
    font: StrPath | None = None
    font_size: float | None = None
    size: tuple[int, int] | str | None = None
    logo: StrPath | Sequence[StrPath] | None = None
    language: str = "en"
    words: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for setting, (kind, described) in _TYPES.items():
            if not isinstance(value := getattr(self, setting), kind):
                raise OptionError(f"{setting} must be {described}, not {value!r}.")
        for setting in ("team_colours", "names"):
            for key, value in getattr(self, setting).items():
                if not (isinstance(key, str) and isinstance(value, str)):
                    raise OptionError(f"{setting} must pair text with text, not {key!r} with {value!r}.")
        if len(self.colours) > 4:
            raise OptionError(f"colours takes up to four colours, not {len(self.colours)}.")
        plain = (each for each in (self.background, self.text_colour) if each is not None)
        for colour in (*plain, *self.colours, *self.team_colours.values()):
            hex_colour(colour)
        if self.font_size is not None and not _FONT_SIZES[0] <= self.font_size <= _FONT_SIZES[1]:
            raise OptionError(
                "font_size must be from {} to {} points, not {}.".format(*_FONT_SIZES, self.font_size)
            )
        object.__setattr__(self, "words", flattened(self.words))
        for key, text in self.words.items():
            check_word(key, text)
        # Each of these refuses bad input, which is better done now than after the data is read.
        _ = self.all_words(), self.pixels, self.font_family, self.logo_images

    @classmethod
    def read(cls, path: StrPath) -> Self:
        """The theme in a TOML file, whose keys are the attributes. Its logo and font files lie beside it."""
        file = Path(path).expanduser()
        try:
            settings = tomllib.loads(file.read_text(encoding="utf-8-sig"))
            if isinstance(logo := settings.get("logo"), str | list):
                settings["logo"] = [file.parent / Path(str(each)).expanduser() for each in _several(logo)]
            if _is_font_file(font := settings.get("font", "")):
                settings["font"] = file.parent / Path(font).expanduser()
            return cls().replace(**settings)
        except OSError as error:
            raise OptionError(f"{path}: the theme cannot be read: {error.strerror}.") from error
        except UnicodeDecodeError as error:
            raise OptionError(f"{path}: a theme is a TOML file, saved as UTF-8.") from error
        except tomllib.TOMLDecodeError as error:
            raise OptionError(f"{path}: is not valid TOML: {error}.") from error
        except OptionError as error:
            raise OptionError(f"{path}: {error}") from error

    def replace(self, /, **changes: Any) -> Self:
        """A copy with these attributes changed."""
        known = [each.name for each in dataclasses.fields(self)]
        for setting in changes.keys() - known:
            raise OptionError(f"A theme has no setting '{setting}'. It has {', '.join(known)}.")
        return dataclasses.replace(self, **changes)

    def all_words(self) -> dict[str, str]:
        """Every word that a chart can show, by its key, as this theme says it."""
        return shipped("en") | shipped(self.language) | dict(self.words)

    @cached_property
    def pixels(self) -> tuple[int, int] | None:
        if self.size is None:
            return None
        found = re.fullmatch(
            r"[(\[]?(\d{1,9}) *[x\N{MULTIPLICATION SIGN},] *(\d{1,9})[)\]]?", str(self.size).lower()
        )
        sides = sorted(map(int, found.groups())) if found else [0, 0]
        if not found or sides[0] < max(_PIXELS[0], sides[1] / _MAX_ASPECT) or sides[1] > _PIXELS[1]:
            raise OptionError(
                f"size cannot be {self.size!r}. Give a width and height in pixels, like 1080x1350: each from "
                f"{_PIXELS[0]} to {_PIXELS[1]}, and neither over {_MAX_ASPECT} times the other."
            )
        return int(found[1]), int(found[2])

    @cached_property
    def font_family(self) -> str | None:
        if self.font is None:
            return None
        return _add_font(self.font) if _is_font_file(self.font) else _installed_font(str(self.font))

    @cached_property
    def logo_images(self) -> list[NDArray[np.uint8]]:
        return [] if self.logo is None else [_read_logo(path) for path in _several(self.logo)]


ThemeLike = Theme | StrPath | None


def as_theme(theme: ThemeLike) -> Theme:
    if not isinstance(theme, Theme | str | PathLike | None):
        raise OptionError(f"theme must be a Theme or the path of a theme file, not {theme!r}.")
    return theme if isinstance(theme, Theme) else Theme() if theme is None else Theme.read(theme)


def hex_colour(colour: str) -> str:
    """The colour as ``#rrggbb``. The ``#`` may be left out, as a shell takes it for a comment."""
    try:
        rgba = to_rgba(f"#{colour}" if re.fullmatch("[0-9a-fA-F]{6}", colour) else colour)
    except (ValueError, TypeError):
        rgba = None
    if rgba is None or rgba[3] == 0:
        raise OptionError(f"{colour!r} is not a colour. Give a name like 'navy' or a code like '#75AADB'.")
    return to_hex(rgba)


def _several(paths: StrPath | Sequence[StrPath]) -> Sequence[StrPath]:
    return [paths] if isinstance(paths, str | PathLike) else paths


def _is_font_file(font: object) -> bool:
    return str(font).lower().endswith(_FONT_FILES)


def _add_font(path: StrPath) -> str:
    file = str(Path(path).expanduser())
    try:
        if all(font.fname != file for font in font_manager.fontManager.ttflist):
            font_manager.fontManager.addfont(file)
        return font_manager.get_font(file).family_name
    except (OSError, RuntimeError) as error:
        reason = getattr(error, "strerror", "it is not a TrueType or OpenType font")
        raise OptionError(f"{path}: the font cannot be read: {reason}.") from error


def _installed_font(wanted: str) -> str:
    families = [*font_manager.font_family_aliases, *(font.name for font in font_manager.fontManager.ttflist)]
    installed = {fold(family): family for family in families}
    if fold(wanted) not in installed:
        near = difflib.get_close_matches(fold(wanted), installed, 3, 0.7) or [
            "serif",
            "sans-serif",
            "monospace",
        ]
        raise OptionError(
            f"Matplotlib knows no font called '{wanted}'. Give the path of its .ttf or .otf file, or choose "
            f"another, such as {listing(installed[each] for each in near)}."
        )
    return installed[fold(wanted)]


def _read_logo(path: StrPath) -> NDArray[np.uint8]:
    try:
        with Image.open(Path(str(path)).expanduser()) as image:
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        reason = (
            getattr(error, "strerror", None) or "it is damaged, too large, or not a PNG, JPEG, GIF or WebP"
        )
        raise OptionError(f"{path}: the logo cannot be read: {reason}.") from error
    # A transparent border would make the logo look smaller than the room that it takes.
    upright = upright.crop(upright.getbbox())
    upright.thumbnail((_LOGO_PIXELS, _LOGO_PIXELS))
    return np.asarray(upright)

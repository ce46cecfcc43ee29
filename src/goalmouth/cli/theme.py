"""The options that make a chart one's own, and the command that lists its words."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from goalmouth.cli.help import THEME
from goalmouth.cli.options import Repeated, output_option, parse_pairs
from goalmouth.cli.printing import notify
from goalmouth.errors import WriteError
from goalmouth.files import replacing

if TYPE_CHECKING:
    from goalmouth.data.dataset import Dataset
    from goalmouth.plots.theme import Theme


def _option(metavar: str | None, text: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, rich_help_panel=THEME, help=text)


@dataclass(frozen=True)
class ThemeOptions:
    """A theme file, and changes to it."""

    theme: Annotated[Path | None, _option("FILE", "A theme in TOML. The options below override it.")] = None
    title: Annotated[str | None, _option("TEXT", "Replace the title.")] = None
    subtitle: Annotated[str | None, _option("TEXT", "Replace the subtitle.")] = None
    dark: Annotated[bool | None, _option(None, "A dark or a light background.", "--dark/--light")] = None
    colour: Annotated[
        Repeated, _option("[TEAM=]COLOUR", "A team's colour, or else the next of the chart's own colours.")
    ] = None
    font: Annotated[str | None, _option("NAME", "An installed font, or a .ttf or .otf file.")] = None
    font_size: Annotated[float | None, _option("POINTS", "From 6 to 16; 10.5 if left out.")] = None
    size: Annotated[str | None, _option("WxH", "The picture's size in pixels, like 1080x1350.")] = None
    logo: Annotated[Repeated, _option("FILE", "An image to show beside the credit.")] = None
    language: Annotated[str | None, _option("CODE", "The words, numbers and dates: en or es.")] = None
    word: Annotated[Repeated, _option("KEY=TEXT", "Replace a word. 'goalmouth words' lists them.")] = None
    rename: Annotated[Repeated, _option("NAME=TEXT", "Replace a name in the data: France=Francia.")] = None

    def build(self) -> "Theme":
        from goalmouth.plots.theme import as_theme

        theme = as_theme(self.theme)
        plain = ("title", "subtitle", "dark", "font", "font_size", "size", "language")
        changes = {name: getattr(self, name) for name in plain if getattr(self, name) is not None}
        if self.dark is not None:
            changes |= {"background": None, "text_colour": None}
        return theme.replace(
            **changes,
            logo=self.logo or theme.logo,
            colours=[each for each in self.colour or [] if "=" not in each] or theme.colours,
            team_colours={**theme.team_colours, **self._team_colours},
            words={**theme.words, **parse_pairs("--word", self.word, "legend.goal=Tor")},
            names={**theme.names, **parse_pairs("--rename", self.rename, "France=Francia")},
        )

    def with_team_colours(self, theme: "Theme", data: "Dataset") -> "Theme":
        """Find each --colour's team as --team would, so that a misspelt one is refused."""
        import polars as pl

        from goalmouth.data.names import find

        shots = data.league.shots
        teams = pl.concat(
            shots.select("provider", id=f"{role}_id", name=role) for role in ("team", "opponent")
        )
        found = {
            name: colour
            for typed, colour in self._team_colours.items()
            for name in find("team", typed, teams)["name"].drop_nulls()
        }
        others = {
            name: colour for name, colour in theme.team_colours.items() if name not in self._team_colours
        }
        return theme.replace(team_colours=others | found)

    @property
    def _team_colours(self) -> dict[str, str]:
        return parse_pairs("--colour", [each for each in self.colour or [] if "=" in each], "Arsenal=red")


def words(
    language: Annotated[str, Option(metavar="CODE", help="The language to start from: en or es.")] = "en",
    output: Annotated[Path | None, output_option("Write them to a new .toml file.")] = None,
) -> None:
    """List every word on the charts, to translate.

    The list is a theme file: change its text, and pass it to --theme.
    """
    from goalmouth.plots.words import language_file

    text = language_file(language).read_text(encoding="utf-8")
    if output is None:
        print(text, end="")
        return
    # A file of this name is likely to hold somebody's translation.
    if output.expanduser().exists():
        raise WriteError(f"{output}: exists, so it is left alone. Choose another name.")
    with replacing(output) as draft:
        draft.write_text(text, encoding="utf-8")
    notify(f"Wrote {output}.")

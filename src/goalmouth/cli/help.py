"""The layout of ``--help``: plain text, with commands and options under headings.

Typer groups by ``rich_help_panel`` only when Rich draws the help, which is slow to import and puts boxes in a
pipe. These classes read the same setting and write plain text.
"""

import textwrap
from typing import TYPE_CHECKING

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

if TYPE_CHECKING:
    from typer._click import Context, HelpFormatter

Sections = dict[str, list[tuple[str, str]]]

KINDS = "Options for one kind of model"
OUTPUT = "Output"
THEME = "Theme (repeat a colour, logo, word or name to give several)"
FILTERS = "Filters (repeat one to keep several names, ids, parts or types)"
READING = "Reading"
DOWNLOADS = "Downloads and cache"
_ORDER = ("Arguments", "Options", KINDS, OUTPUT, THEME, FILTERS, READING, DOWNLOADS)
# A longer option gets a line to itself, so that it does not narrow every description.
_MAX_TERM_WIDTH = 22


class Command(TyperCommand):
    """A command whose options are grouped, and shown without their Python types."""

    def collect_usage_pieces(self, ctx: "Context") -> list[str]:
        arguments = (each for each in self.params if isinstance(each, TyperArgument))
        return ["[OPTIONS]", *map(_usage, arguments)]

    def format_options(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        sections: Sections = {heading: [] for heading in _ORDER}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, TyperArgument):
                sections["Arguments"].append((str(parameter.metavar), parameter.help or ""))
            elif isinstance(parameter, TyperOption):
                sections[parameter.rich_help_panel or "Options"].append(_option_row(parameter))
        _write(formatter, sections)


class Group(TyperGroup):
    """The top-level command, which lists the others under headings."""

    def format_commands(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        sections: Sections = {}
        for name, command in self.commands.items():
            assert isinstance(command, Command)
            summary = (command.help or "").partition("\n")[0]
            sections.setdefault(str(command.rich_help_panel), []).append((name, summary))
        _write(formatter, sections)


def _usage(argument: TyperArgument) -> str:
    name = f"{argument.metavar}{'...' if argument.nargs == -1 else ''}"
    return name if argument.required else f"[{name}]"


def _option_row(option: TyperOption) -> tuple[str, str]:
    names = " / ".join(
        ", ".join(sorted(each, key=len)) for each in (option.opts, option.secondary_opts) if each
    )
    text = option.help or ""
    if option.is_flag:
        return names, text
    if option.required:
        text += " Required."
    elif option.default is not None:
        text += f" Default: {option.default}."
    return f"{names} {option.metavar}", text


def _write(formatter: "HelpFormatter", sections: Sections) -> None:
    """Write two columns that line up across sections. Names with hyphens are never broken."""
    widths = (len(term) for rows in sections.values() for term, _ in rows)
    indent = " " * (max(width for width in widths if width <= _MAX_TERM_WIDTH) + 4)
    for heading, rows in sections.items():
        if rows:
            formatter.write(f"\n{heading}:\n")
        for term, text in rows:
            first = f"  {term}".ljust(len(indent))
            if len(term) > _MAX_TERM_WIDTH:
                formatter.write(f"  {term}\n")
                first = indent
            wrapped = textwrap.fill(
                text, formatter.width, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False
            )
            formatter.write(f"{wrapped}\n")

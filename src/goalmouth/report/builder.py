"""`ReportBuilder`: collects a report's findings, and its sections of charts and tables."""

import base64
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import polars as pl
from matplotlib.axes import Axes

from goalmouth.analysis.notes import note
from goalmouth.data.notices import Notice
from goalmouth.errors import DataError
from goalmouth.plots.layout import figure_of, narrow
from goalmouth.plots.saving import file_output, render
from goalmouth.plots.wording import plain
from goalmouth.report.findings import Finding
from goalmouth.report.tables import Table, format_table


@dataclass(frozen=True)
class Chart:
    description: str
    data_uri: str
    width: int
    height: int


@dataclass
class Section:
    heading: str
    findings: list[Finding] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)

    @property
    def filled(self) -> bool:
        return bool(self.findings or self.charts or self.tables)


@dataclass
class ReportBuilder:
    """Whatever the data cannot support is listed in ``omitted``, under the reason that the analysis gave."""

    kind: str
    title: str
    subtitle: str
    figures: dict[str, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    omitted: dict[str, list[str]] = field(default_factory=dict)
    basis: str = ""

    def section(self, heading: str) -> None:
        self.sections.append(Section(heading))

    @contextmanager
    def optional(self, part: str) -> Iterator[None]:
        try:
            yield
        except DataError as reason:
            self.omitted.setdefault(plain(str(reason)), []).append(part)

    def remark(self, *found: Finding) -> None:
        """Add findings to the section. One that is beyond luck leads the page instead."""
        for each in found:
            (self.findings if each.unusual else self.sections[-1].findings).append(each)

    def lead_with_something(self) -> None:
        """Where the data supports no leading finding, the sections' own take their place."""
        for section in self.sections * (not self.findings):
            self.findings, section.findings = self.findings + section.findings, []

    def note_gaps(self, notes: Iterable[Notice]) -> None:
        """List the notices of figures that were left out with the parts that were. Pass the others on."""
        for each in notes:
            if each.category == "unread":
                self.omitted.setdefault(plain(str(each)), [])
            else:
                note([each])

    def chart(self, draw: Callable[..., Axes], *arguments: object, part: str = "", **options: object) -> None:
        with self.optional(part or f"the {draw.__name__.replace('_', ' ')} chart"):
            self.draw(draw, *arguments, **options)

    def draw(self, draw: Callable[..., Axes], *arguments: object, **options: object) -> None:
        """As `chart`, where the caller deals with data that cannot support it."""
        with file_output("svg"), narrow():
            ax = draw(*arguments, **options)
            data_uri = "data:image/svg+xml;base64," + base64.b64encode(render(ax, "svg", 150)).decode()
            width, height = figure_of(ax).get_size_inches() * 96
            self.sections[-1].charts.append(Chart(str(ax.get_label()), data_uri, round(width), round(height)))

    def table(self, heading: str, rows: pl.DataFrame, columns: list[str]) -> None:
        self.sections[-1].tables.append(format_table(heading, rows, columns))


def joined(*parts: str | None) -> str:
    """The parts of a page's subtitle."""
    return " · ".join(filter(None, parts))

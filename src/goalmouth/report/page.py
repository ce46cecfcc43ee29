"""`write_report`: from a source of shots to one HTML file."""

import base64
import hashlib
from pathlib import Path

import jinja2

from goalmouth.analysis import inputs
from goalmouth.analysis.competitions import TieBreak
from goalmouth.analysis.notes import collecting, note
from goalmouth.data.dataset import Wanted
from goalmouth.errors import check_choice
from goalmouth.files import StrPath, replacing
from goalmouth.plots.style import default_theme
from goalmouth.plots.theme import ThemeLike, as_theme
from goalmouth.plots.wording import model_credit
from goalmouth.readers.options import Source
from goalmouth.report import notes
from goalmouth.report.kinds import build_report
from goalmouth.report.recognise import check_extension

_TEMPLATES = Path(__file__).parent / "templates"


def write_report(
    data: Source,
    path: StrPath,
    *,
    team: Wanted = None,
    player: Wanted = None,
    match: Wanted = None,
    seed: int = 0,
    tie_break: TieBreak | None = None,
    theme: ThemeLike = None,
) -> None:
    """Write a report that opens offline: on one player, match or team if one is named, or else on everything.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        path: Ends in ``.html``. The file is written whole or not at all.
        team: The teams to report on, by id or name.
        player: The players or keepers to report on, by id or name.
        match: The matches to report on, by id.
        seed: The seed for the replays of a league season.
        tie_break: What separates teams that are level on points, as in `goalmouth.table`.
        theme: A `Theme` or a theme file, for the charts. Its title and subtitle head the page, and its size
            is not used. The page's own text stays in English.

    Example:
        >>> import goalmouth as gm
        >>> gm.write_report(gm.demo(teams=2), "match.html", match=1)
    """
    check_extension(path)
    page = render_report(
        data, team=team, player=player, match=match, seed=seed, tie_break=tie_break, theme=theme
    )
    with replacing(path) as temporary:
        temporary.write_text(page, encoding="utf-8")


def render_report(
    data: Source,
    *,
    team: Wanted = None,
    player: Wanted = None,
    match: Wanted = None,
    seed: int = 0,
    tie_break: TieBreak | None = None,
    theme: ThemeLike = None,
) -> str:
    """The page that `write_report` writes."""
    if tie_break is not None:
        check_choice("tie_break", tie_break, TieBreak)
    theme = as_theme(theme)
    data = inputs.with_league(data, actions=True, post_shot=True).filter(match=match)
    with collecting() as found, default_theme(theme.replace(title=None, subtitle=None, size=None)):
        report = build_report(data, team, player, seed, tie_break)
    report.title = theme.title or report.title
    # The report's own subtitle states its filters, so it stays.
    report.subtitle = " · ".join(filter(None, [theme.subtitle, report.subtitle]))
    found = notes.largest_of_each(found)
    note(found)
    script, style = ((_TEMPLATES / name).read_text(encoding="utf-8") for name in ("sort.js", "report.css"))
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return pages.get_template("report.html").render(
        report=report,
        caveats=notes.caveats([*data.log, *found]),
        methods=notes.methods([*data.log, *found]),
        providers=set(data.shots["provider"].unique()),
        credit=data.credit,
        model=model_credit(data.model),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )

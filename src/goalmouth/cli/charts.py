"""The commands that draw: plot and report."""

import gc
import os
from dataclasses import astuple, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from goalmouth.cli.options import ChosenModel, Seed, SourceOptions, expand_options, output_option
from goalmouth.cli.printing import notify, with_notes
from goalmouth.cli.scouting import MinutesFile, PeerMinutes
from goalmouth.cli.theme import ThemeOptions
from goalmouth.cli.verdicts import TieBreak
from goalmouth.errors import GoalmouthError
from goalmouth.files import check_replaceable

if TYPE_CHECKING:
    from goalmouth.data.dataset import Side


# For each chart of shots: which of a team's shots it needs, and the options that it takes itself.
# A chart that takes `team` or `player` gets everyone's shots, to set them against the rest.
CHARTS: dict[str, tuple["Side", tuple[str, ...]]] = {
    "shot-map": ("for", ()),
    "freeze-frame": ("for", ("shot",)),
    "goal-mouth": ("against", ()),
    "match-card": ("both", ()),
    "match-map": ("both", ()),
    "timeline": ("both", ()),
    "scorelines": ("both", ()),
    "chances": ("for", ()),
    "goal-distribution": ("for", ()),
    "ranking": ("for", ()),
    "funnel": ("for", ("team", "player")),
    "zones": ("for", ()),
    "zones-conceded": ("against", ()),
    "for-and-against": ("both", ("team",)),
    "form": ("both", ("team", "player", "window")),
    "key-passes": ("for", ("player",)),
    "chances-by": ("both", ("by",)),
    "percentiles": ("both", ("player", "minutes", "peer_minutes")),
    "compare-players": ("both", ("player", "minutes", "peer_minutes")),
    "positions": ("both", ("seed", "tie_break")),
    "momentum": ("both", ("value_model",)),
    "top-actions": ("both", ("team", "player", "value_model")),
    "value-map": ("both", ("team", "added", "value_model")),
    "against-provider": ("for", ()),
    "distributions": ("for", ()),
    "calibration": ("for", ()),
}
_OF_ACTIONS = ("percentiles", "compare-players", "momentum", "top-actions", "value-map")
MODEL_CHARTS = ("angle-sweep", "distance-sweep", "surface")
_NAMES = ", ".join([*CHARTS, *MODEL_CHARTS])


@expand_options
def plot(
    source: SourceOptions,
    look: ThemeOptions,
    name: Annotated[str, Argument(metavar="NAME", help=f"One of {_NAMES}.")],
    output: Annotated[Path | None, output_option("A .png or .svg file; NAME.png if left out.")] = None,
    shot: Annotated[str | None, Option(metavar="ID", help="For freeze-frame: the shot's id.")] = None,
    window: Annotated[
        int, Option(min=1, metavar="N", help="For form: how many matches each average covers.")
    ] = 5,
    by: Annotated[
        str,
        Option(metavar="COLUMN", help="For chances-by: situation, assist, flank, game_state or match_time."),
    ] = "situation",
    minutes: MinutesFile = None,
    peer_minutes: PeerMinutes = None,
    added: Annotated[
        bool, Option("--added", help="For value-map: where passes and carries add value.")
    ] = False,
    value_model: Annotated[
        str, Option(metavar="MODEL", help="For the charts of possession value: default, open, xt or a file.")
    ] = "auto",
    seed: Seed = 0,
    tie_break: TieBreak = None,
    model: ChosenModel = "auto",
) -> None:
    """Draw a chart as PNG or SVG.

    The sweeps and the surface show a model, and take no source.
    """
    name = name.lower().replace("_", "-")
    if name not in (*CHARTS, *MODEL_CHARTS):
        raise GoalmouthError(f"There is no chart called '{name}'. Name one before the source: {_NAMES}.")

    from goalmouth import plots
    from goalmouth.data.names import listing
    from goalmouth.plots import saving

    if output is None:
        output = Path(f"{name}.png")
        check_replaceable(output, saving.is_chart)
    kind, theme = saving.image_format(output), look.build()
    options: dict[str, Any]
    if name in CHARTS:
        side, takes = CHARTS[name]
        given: dict[str, Any] = {"team": source.team, "player": source.player, "shot": shot}
        given |= {"window": window, "seed": seed, "tie_break": tie_break}
        given |= {"by": by, "minutes": minutes, "peer_minutes": peer_minutes}
        given |= {"added": added, "value_model": value_model}
        options = {option: given[option] for option in takes}
        unfiltered: dict[str, Any] = {option: None for option in takes if hasattr(source, option)}
        source = replace(source, **unfiltered)
        if name in _OF_ACTIONS:
            options["data"] = source.in_league(model, side, actions=True)
        else:
            options["data"] = source.scored(model, side, post_shot=name == "goal-mouth")
        theme = look.with_team_colours(theme, options["data"])
    elif source.sources:
        raise GoalmouthError(f"{name} shows a model, so it takes no source. Choose the model with --model.")
    else:
        options = {"model": "default" if model == "auto" else model}
        if name == "surface" and source.body_part:
            options["body_part"] = source.body_part[-1]
    with with_notes(), saving.file_output(kind) as missing:
        plots.save(getattr(plots, name.replace("-", "_"))(**options, theme=theme), output)
    if missing:
        notify(f"The font lacks {listing(missing)}, so they show as boxes. Give --font one that has them.")
    notify(f"Wrote {output}.")


@expand_options
def report(
    source: SourceOptions,
    look: ThemeOptions,
    output: Annotated[Path | None, output_option("An .html file; report.html if left out.")] = None,
    seed: Seed = 0,
    tie_break: TieBreak = None,
    model: ChosenModel = "auto",
) -> None:
    """Write a report as one HTML file.

    It covers a competition, or a --team, --player or --match.
    """
    # Idle BLAS threads spin for a while by default, on the cores that the reading needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")

    from goalmouth.readers.statsbomb.workers import meanwhile
    from goalmouth.report.recognise import check_extension, is_report

    if output is None:
        output = Path("report.html")
        check_replaceable(output, is_report)
    check_extension(output)
    # A bad theme is refused before any reading, at the cost of loading matplotlib first.
    theme = look.build() if any(astuple(look)) else None
    with meanwhile(_load_drawing):
        # The report applies these filters itself, as it sets a team or player against everyone else.
        everyone = replace(source, team=None, player=None).in_league(model, actions=True, post_shot=True)

    from goalmouth.report.page import write_report

    theme = look.with_team_colours(theme or look.build(), everyone)
    with with_notes():
        write_report(
            everyone,
            output,
            team=source.team,
            player=source.player,
            seed=seed,
            tie_break=tie_break,
            theme=theme,
        )
    notify(f"Wrote {output}.")


def _load_drawing() -> None:
    """Import what a report draws with. None of it is garbage, so the collector need never go through it."""
    gc.disable()
    try:
        for name in ("goalmouth.report.page", "mplsoccer"):
            import_module(name)
        gc.freeze()
    finally:
        gc.enable()

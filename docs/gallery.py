"""Draw the pictures in docs/images.

    python docs/gallery.py WYSCOUT_FOLDER

The folder holds Wyscout's public matches (Pappalardo et al. 2019, CC BY 4.0). Charts that need what Wyscout
does not record are drawn from the simulated league.
"""

import argparse
import io
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import polars as pl
from matplotlib.axes import Axes
from PIL import Image

import goalmouth as gm
from goalmouth import plots
from goalmouth.data.schema import CREDITS
from goalmouth.plots.saving import file_output, render


def charts(wyscout: Path) -> Iterator[tuple[str, Axes]]:
    league = gm.score(gm.read(wyscout, competition="Premier League", actions=True), model="open")
    salah = league.filter(player="Salah")
    match = league.only_matches(league.matches.filter(home="Liverpool", away="Manchester City"))
    simulated = gm.score(gm.demo())
    goals = simulated.shots.filter("is_goal", pl.col("x").is_between(90, 93), pl.col("y") > 40)
    for draw, *arguments in [
        (plots.shot_map, salah),
        (plots.freeze_frame, simulated, goals.drop_nulls("freeze_frame")["shot_id"][0]),
        (plots.goal_mouth, simulated.filter(player="Player A1", side="against")),
        *((draw, match) for draw in (plots.match_card, plots.match_map, plots.timeline, plots.scorelines)),
        *((draw, salah) for draw in (plots.chances, plots.goal_distribution)),
        *((draw, league) for draw in (plots.ranking, plots.funnel, plots.for_and_against, plots.positions)),
        *((draw, league, "Liverpool") for draw in (plots.zones, plots.zones_conceded, plots.form)),
        *((draw, simulated) for draw in (plots.against_provider, plots.distributions)),
        (plots.key_passes, league, "De Bruyne"),
        (plots.chances_by, league, "Manchester City"),
        (plots.percentiles, league, "Salah"),
        (plots.compare_players, league, ["Salah", "Kane"]),
        (plots.momentum, match),
        (plots.top_actions, league, "De Bruyne"),
        (plots.value_map, league),
        (plots.calibration, league),
        *((draw, "default") for draw in (plots.angle_sweep, plots.distance_sweep, plots.surface)),
    ]:
        yield draw.__name__.replace("_", "-"), draw(*arguments)
    yield "form-player", plots.form(league, player="Salah")
    colours = {"Liverpool": "#E8334A", "Manchester City": "#6CABDD"}
    theme = gm.Theme(dark=True, language="es", team_colours=colours)
    yield "match-card-themed", plots.match_card(match, theme=theme)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wyscout", type=Path)
    parser.add_argument("--output", "-o", type=Path, default=Path(__file__).parent / "images")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    with patch.dict(CREDITS, wyscout="Wyscout, from Pappalardo et al. 2019 (CC BY 4.0)"), file_output("png"):
        for name, ax in charts(options.wyscout):
            picture = Image.open(io.BytesIO(render(ax, "png", dpi=160))).convert("RGB")
            # A palette makes the files a third of the size.
            small = picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
            small.save(options.output / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()

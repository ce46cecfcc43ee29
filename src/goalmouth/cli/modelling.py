"""Commands that train, compare and interpret models."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

from typer import Option

import goalmouth as gm
from goalmouth.cli.help import KINDS, OUTPUT
from goalmouth.cli.options import (
    Output,
    OwnModel,
    Repeated,
    Seed,
    SourceOptions,
    expand_options,
    output_option,
)
from goalmouth.cli.printing import notify, show
from goalmouth.errors import GoalmouthError

if TYPE_CHECKING:
    import polars as pl

    from goalmouth.data.dataset import BodyPart
    from goalmouth.models.options import KindOptions
    from goalmouth.models.protocol import Kind


_KINDS = "binned, logistic, forest, boosted, sequence, graph, mlp or ensemble"
ModelFile = Annotated[Path, output_option("The model file to write, such as mine.gmx.")]


@dataclass(frozen=True)
class KindFlags:
    """The options that belong to one kind of model, for train and compare."""

    bins: Annotated[
        Repeated,
        Option(
            "--bin",
            metavar="COLUMN",
            rich_help_panel=KINDS,
            help="binned: a column to bin by, coarsest first. Repeat for more.",
        ),
    ] = None
    raw: Annotated[
        bool,
        Option("--raw", rich_help_panel=KINDS, help="binned: plain averages, not shrunk to the parent bin."),
    ] = False
    votes: Annotated[
        bool,
        Option("--votes", rich_help_panel=KINDS, help="forest: xG is the share of trees that vote goal."),
    ] = False
    no_mirror: Annotated[
        bool, Option("--no-mirror", rich_help_panel=KINDS, help="graph: let left and right differ.")
    ] = False
    members: Annotated[
        Repeated,
        Option(
            "--member",
            metavar="KIND",
            rich_help_panel=KINDS,
            help="ensemble: a kind to include. Repeat for more.",
        ),
    ] = None
    settings: Annotated[
        Repeated,
        Option(
            "--set",
            metavar="NAME=NUMBER",
            rich_help_panel=KINDS,
            help="A hyperparameter: trees, leaves, min_leaf, l2, learning_rate, weight_decay, epochs, width "
            "or networks.",
        ),
    ] = None
    features: Annotated[
        Repeated,
        Option(
            "--feature", metavar="COLUMN", help="A column of your own to learn from too. Repeat for more."
        ),
    ] = None

    def keywords(self) -> "KindOptions":
        """The options that were given, as keyword arguments of `goalmouth.train`."""
        given = {
            "by": self.bins and [name for each in self.bins for name in each.split(",")],
            "raw": self.raw,
            "votes": self.votes,
            "members": self.members,
        }
        settings = dict(map(parse_setting, self.settings or ()))
        mirror = {"mirror": False} if self.no_mirror else {}
        return cast(
            "KindOptions", {name: value for name, value in given.items() if value} | mirror | settings
        )


def parse_setting(text: str) -> tuple[str, float]:
    from goalmouth.models.options import LIMITS

    name, _, number = text.partition("=")
    with suppress(ValueError):
        if name in LIMITS:
            return name, int(number) if number.isdecimal() else float(number)
    raise GoalmouthError(
        f"--set takes a name and a number, like trees=300, not '{text}'. The names are {', '.join(LIMITS)}."
    )


def _read(source: SourceOptions, *columns: Iterable[str] | None) -> "gm.Dataset":
    """The shots, with these columns of the user's own."""
    from goalmouth.feature.extra import own_names

    own = own_names(name for names in columns for name in names or ())
    return replace(source, keep=[*(source.keep or ()), *own]).read()


@contextmanager
def training_progress() -> Iterator[Callable[[str], None]]:
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Training") as status:
        yield lambda text: status.update(Text(f"Training: {text}"))


def _save(model: "gm.Model", output: Path) -> None:
    model.save(output)
    notify(f"Wrote {output}: a model of the kind {model.manifest.kind}, fitted on {model.fitted_on}.")
    scores, adaptation = model.manifest.held_out, model.manifest.adaptation
    if scores and adaptation:
        notify(
            f"On {scores.shots:,} shots ({scores.method}):",
            f"  before: {adaptation.before}.",
            f"  after: {scores}.",
        )
    elif scores:
        notify(f"On {scores.shots:,} shots ({scores.method}): {scores}.")
    elif adaptation:
        notify("The model had learned from these matches already, so there are no figures before and after.")


def check_model_path(output: Path) -> None:
    if output.exists() and output.suffix.lower() != ".gmx":
        raise GoalmouthError(
            f"{output} exists and is not a .gmx model file, so it is left alone. Choose another name."
        )


@expand_options
def train(
    source: SourceOptions,
    kind_flags: KindFlags,
    output: ModelFile,
    kind: Annotated[str, Option(metavar="KIND", help=f"One of {_KINDS}.")] = "boosted",
    seed: Seed = 0,
) -> None:
    """Fit a model to your shots, and save it."""
    check_model_path(output)
    options, features = kind_flags.keywords(), kind_flags.features or ()
    data = _read(source, features)
    with training_progress() as report:
        model = gm.train(data, cast("Kind", kind), features=features, seed=seed, report=report, **options)
    _save(model, output)
    if kind == "binned":
        show(model.bins())


@expand_options
def adapt(
    source: SourceOptions,
    output: ModelFile,
    model: OwnModel = "default",
    fine_tune: Annotated[bool, Option("--fine-tune", help="Train its networks further as well.")] = False,
    seed: Seed = 0,
) -> None:
    """Recalibrate a model for your own league.

    A few hundred shots are enough.
    """
    check_model_path(output)
    data = source.read()
    with training_progress() as report:
        adapted = (
            gm.fine_tune(data, model, seed=seed, report=report) if fine_tune else gm.recalibrate(data, model)
        )
    _save(adapted, output)


@expand_options
def compare(
    source: SourceOptions,
    kind_flags: KindFlags,
    kind: Annotated[
        Repeated, Option(metavar="KIND", help=f"A kind to train: {_KINDS}. Repeat for more.")
    ] = None,
    model: Annotated[
        Repeated, Option(metavar="MODEL", help="A shipped model or model file to judge. Repeat for more.")
    ] = None,
    prediction: Annotated[
        Repeated, Option(metavar="COLUMN", help="A column of your own xG to judge. Repeat for more.")
    ] = None,
    split: Annotated[
        Literal["folds", "holdout", "season"],
        Option(metavar="METHOD", help="folds, holdout (70/20/10 by match) or season."),
    ] = "folds",
    folds: Annotated[int, Option(min=2, max=50, metavar="N", help="How many folds.")] = 5,
    by: Annotated[
        Literal["competition", "season", "gender", "body_part", "shot_type", "provider"] | None,
        Option(
            metavar="COLUMN",
            help="Break the figures down by competition, season, gender, body_part, shot_type or provider.",
        ),
    ] = None,
    view: Annotated[
        Literal["accuracy", "correlations", "disagreements"],
        Option(
            "--show", metavar="TABLE", rich_help_panel=OUTPUT, help="accuracy, correlations or disagreements."
        ),
    ] = "accuracy",
    seed: Seed = 0,
    output: Output = None,
) -> None:
    """Judge models on held-out matches, beside the provider's xG."""
    options, data = kind_flags.keywords(), _read(source, kind_flags.features, prediction)
    with training_progress() as report:
        trial = gm.trial(
            data,
            cast("list[Kind]", kind or []),
            model or (),
            features=kind_flags.features or (),
            predictions=prediction or (),
            split=split,
            folds=folds,
            seed=seed,
            report=report,
            options=options,
        )
    notify(*trial.notices)
    if view == "accuracy":
        show(trial.table(by), output, brief=_brief_accuracy, digits=4)
    elif view == "correlations":
        show(trial.correlations(), output)
    else:
        shots = trial.disagreements()
        show(shots, output, brief=["player", "minute", "is_goal", *shots.columns[-3:], "match_id"])


def _brief_accuracy(table: "pl.DataFrame") -> "pl.DataFrame":
    """The main columns of the accuracy table, for a terminal."""
    import polars as pl

    def gap(row: dict[str, Any]) -> str:
        if row["basis"].startswith("its own"):
            return "(other shots)"
        if row.get("log_loss_low") is None:
            return ""
        return f"{row['log_loss_gap']:+.4f} +/-{(row['log_loss_high'] - row['log_loss_low']) / 2:.4f}"

    first = table.columns[: table.columns.index("model") + 1]
    main = table.select(
        name for name in (*first, "shots", "log_loss", "brier", "auc") if name in table.columns
    )
    return main.with_columns(
        pl.Series("gap (95%)", [gap(row) for row in table.iter_rows(named=True)], pl.String)
    )


@expand_options
def explain(source: SourceOptions, model: OwnModel = "default", output: Output = None) -> None:
    """Split each shot's xG into its causes.

    The parts are position, technique, assist, keeper and defenders.
    """
    brief = ["player", "average", "position", "technique", "assist", "keeper", "defenders", "xg"]
    table = gm.explain(source.read(), model)
    if "explained_by" in table.columns:
        notify("A logistic model in this file scores shots with inputs missing: see the column explained_by.")
        brief.append("explained_by")
    show(table, output, brief=brief)


@expand_options
def features(
    source: SourceOptions,
    post_shot: Annotated[
        bool, Option("--post-shot", help="Add the shot's speed, which is measured after the strike.")
    ] = False,
    output: Output = None,
) -> None:
    """Export every feature of every shot."""
    brief = ["player", "is_goal", "body_part", "distance", "goal_angle", "defenders_in_cone", "open_share"]
    show(gm.features(source.read(), post_shot=post_shot), output, brief=brief)


@expand_options
def importance(
    source: SourceOptions,
    model: OwnModel = "default",
    kind: Annotated[
        str | None, Option(metavar="KIND", help="Train this kind afresh, in place of --model.")
    ] = None,
    seed: Seed = 0,
    output: Output = None,
) -> None:
    """Show which inputs a model relies on, by shuffling them."""
    table = gm.importance(source.read(), model, kind=cast("Kind | None", kind), seed=seed)
    show(table, output, brief=["input", "log_loss_rise", "spread"], digits=4)


@expand_options
def rules(
    source: SourceOptions,
    leaves: Annotated[int, Option(min=2, max=64, metavar="N", help="How many rules.")] = 8,
) -> None:
    """Print one small decision tree as IF/THEN rules."""
    print(*gm.rules(source.read(), leaves), sep="\n")


def _parse_point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise GoalmouthError(
            f"'{text}' is not a place. Write x,y in metres, such as 94,34 for the penalty spot."
        ) from None
    return x, y


def probe(
    at: Annotated[
        str | None, Option(metavar="X,Y", help="The shot, in metres; the goal is at 105,34.")
    ] = None,
    keeper: Annotated[
        str | None,
        Option(
            metavar="X,Y",
            help="The keeper's position, or 'absent'. By default, in goal at an unknown place.",
        ),
    ] = None,
    defender: Annotated[
        Repeated, Option(metavar="X,Y", help="A defender in the way or near the ball. Repeat for more.")
    ] = None,
    no_defenders: Annotated[
        bool, Option("--no-defenders", help="Say that there are none. Otherwise they are unknown.")
    ] = False,
    body_part: Annotated[
        str, Option(metavar="PART", help="left_foot, right_foot, head or other.")
    ] = "right_foot",
    shot_type: Annotated[str, Option(metavar="TYPE", help="open_play, free_kick or penalty.")] = "open_play",
    technique: Annotated[str | None, Option(metavar="NAME", help="normal, volley, lob, ...")] = None,
    assist: Annotated[
        str | None, Option(metavar="TYPE", help="pass, cross, cut_back, through_ball, ...")
    ] = None,
    sweep: Annotated[
        Literal["angle", "distance", "surface"] | None,
        Option(metavar="NAME", help="Many shots in place of one: angle, distance or surface."),
    ] = None,
    model: OwnModel = "default",
    output: Output = None,
) -> None:
    """Give the xG of a shot that you describe, or of a sweep."""
    import polars as pl

    from goalmouth.evaluation import probes

    described = keeper or defender or no_defenders or technique or assist or shot_type != "open_play"
    if sweep and (described or (sweep != "surface" and body_part != "right_foot")):
        raise GoalmouthError("A --sweep sets its own scene. Only the surface takes an option, --body-part.")
    if at and not sweep:
        x, y = _parse_point(at)
        defenders = [_parse_point(each) for each in defender or ()] if defender or no_defenders else None
        attributes: dict[str, Any] = {
            "body_part": body_part,
            "shot_type": shot_type,
            "technique": technique,
            "assist_type": assist,
        }
        place: Any = "absent" if keeper == "absent" else _parse_point(keeper) if keeper else None
        xg = probes.probe(
            x,
            y,
            model=model,
            keeper=place,
            defenders=defenders,
            assisted=True if assist else None,
            **attributes,
        )
        show(pl.DataFrame({"x": x, "y": y, "body_part": body_part, "xg": xg}), output)
    elif sweep == "surface" and not at:
        show(probes.surface(model, body_part=cast("BodyPart", body_part)), output)
    elif sweep and not at:
        show(probes.angle_sweep(model) if sweep == "angle" else probes.distance_sweep(model), output)
    else:
        raise GoalmouthError("Describe one shot, as in --at 94,34 --keeper 104,34, or choose a --sweep.")

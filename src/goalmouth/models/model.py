"""`Model`: any fitted kind, with the rules that all of them share."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

import numpy as np
import polars as pl

from goalmouth.data import schema
from goalmouth.data.notices import Notice, notice
from goalmouth.data.schema import is_penalty
from goalmouth.errors import DataError, ModelError
from goalmouth.feature.arrays import BATCH_SIZE, Flags, Floats, ShotArrays
from goalmouth.feature.detail import mask, mask_penalty_frames
from goalmouth.feature.extra import encoded_columns, read_keeping
from goalmouth.feature.occlusion import distance_outside_cone
from goalmouth.feature.preparation import prepared
from goalmouth.files import StrPath
from goalmouth.forks import refuse_if_forked
from goalmouth.models.calibration import POOLED, apply_calibration
from goalmouth.models.fallback import has_inputs
from goalmouth.models.file import Manifest, write_model
from goalmouth.models.protocol import Fitted, Scorer, either_scorer
from goalmouth.models.provenance import MATCHED_COLUMNS, in_training_data
from goalmouth.models.regression import MIN_XG, expit
from goalmouth.models.running import as_model_error, in_threads, thread_count
from goalmouth.readers.options import Source

_INPUTS = ("provider", *schema.PRE_SHOT)
_PLACEMENT = ("outcome", "end_x", "end_y", "end_z")
_OTHER_FOOT = {"left_foot": "right_foot", "right_foot": "left_foot"}
_SHOTS_PER_THREAD = 250
# The cap on a partial frame fades out as its nearest defender moves this far outside the cone.
_CAP_FADE_METRES = (0.2, 0.7)
# Each blocker lowers the cap by this much, in log-odds.
_CAP_PER_BLOCKER = 0.05


def shot_rows(source: Source, columns: Iterable[str] = _INPUTS, keep: Iterable[str] = ()) -> pl.DataFrame:
    """Rows of a shot table that have ``columns``, as they are; the shots of any other source, once read."""
    refuse_if_forked()
    # A shot table that was saved as CSV has every column too, but holds them as text.
    if (
        isinstance(source, pl.DataFrame)
        and set(columns) <= set(source.columns)
        and source.schema.get("freeze_frame") != pl.String
    ):
        return source
    return read_keeping(source, keep).shots


def placed(shots: pl.DataFrame) -> pl.DataFrame:
    """The shots, if each has a place."""
    if lacking := shots.height - int(shots.select((pl.col("x") + pl.col("y")).is_finite().sum()).item()):
        raise DataError(
            f"x or y is missing for {lacking:,} of these shots, and a model needs both. Leave them out."
        )
    return shots


@dataclass(frozen=True, eq=False)
class Model:
    """A model that is ready to score. Get one from `goalmouth.train` or `goalmouth.load_model`.

    Attributes:
        name: A shipped model's name, the file's name, or the kind that was trained.
        manifest: The kind, credits, training matches, calibration and held-out scores.
        fitted: The parameters and weights.
        fallback: A second fit, for the shots that lack an input which ``fitted`` always had in training.
    """

    name: str
    manifest: Manifest
    fitted: Fitted
    fallback: Fitted | None = None

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.manifest.kind}, fitted on {self.fitted_on}>"

    @property
    def fitted_on(self) -> str:
        """How many shots the model learned from, in words."""
        adapted = self.manifest.adaptation
        return f"{self.manifest.shots:,} shots" + (f" and adapted to {adapted.shots:,}" if adapted else "")

    def _repr_html_(self) -> str:
        manifest = self.manifest
        rows = {
            "Kind": manifest.kind,
            "Fitted on": self.fitted_on,
            "Data": ", ".join(manifest.credits),
        }
        if scores := manifest.held_out:
            rows["Held out"] = f"{scores.shots:,} shots ({scores.method})"
            rows["Scores"] = str(scores)
        body = "".join(f"<tr><th>{name}</th><td>{escape(text)}</td></tr>" for name, text in rows.items())
        return f"<table><caption>Model {escape(self.name)}</caption>{body}</table>"

    def predict(self, data: Source) -> Floats:
        """The probability that each shot is scored.

        Args:
            data: Rows of a dataset's ``shots``, or anything that `goalmouth.read` takes. The result has a
                value per shot read; `goalmouth.score` gives one per row of a frame.

        Example:
            >>> import goalmouth as gm
            >>> penalties = gm.demo(teams=6).shots.filter(shot_type="penalty")
            >>> gm.load_model().predict(penalties.head(2)).round(3)
            array([0.744, 0.744])
        """
        shots = self._model_inputs(shot_rows(data, keep=self.manifest.features))
        if self.manifest.penalty is None:
            return self._in_batches(shots, self._probabilities)
        # Penalties have no frame, so among framed shots they would cost every batch a second network.
        others = ~shots.select(is_penalty()).to_series().to_numpy()
        xg = np.full(shots.height, self.manifest.penalty)
        xg[others] = self._in_batches(shots if others.all() else shots.filter(others), self._probabilities)
        return xg

    def log_odds(self, shots: pl.DataFrame) -> Floats:
        """The log-odds before calibration, with no constant for penalties."""
        return self._in_batches(self._model_inputs(shots), lambda batch: self._log_odds(self.prepare(batch)))

    def has_seen(self, shots: Source) -> Flags:
        """Which shots come from matches that the model was trained on.

        Args:
            shots: Rows of a dataset's ``shots``, or anything that `goalmouth.read` takes.
        """
        return in_training_data(shot_rows(shots, MATCHED_COLUMNS), self.manifest)

    def has_required_inputs(self, shots: pl.DataFrame) -> Flags:
        """Which shots are scored by ``fitted``, and not by ``fallback``."""
        return has_inputs(shots, self.manifest.needs if self.fallback else ())

    def scored_by(self, shots: pl.DataFrame) -> pl.Series:
        """The kind that scores each shot. It varies only in format 1, where every fallback is logistic."""
        own = self.has_required_inputs(shots) | shots.select(is_penalty()).to_series().to_numpy()
        kinds = [self.fallback.kind if self.fallback else None, self.manifest.kind]
        return pl.Series("scored_by", kinds).gather(own.astype(int))

    @property
    def has_stand_in(self) -> bool:
        """Whether the fallback is of another kind than the model."""
        return self.fallback is not None and self.fallback.kind != self.manifest.kind

    def stand_in_notice(self, shots: pl.DataFrame) -> list[Notice]:
        """A notice, if another kind of model scores any of these shots."""
        count = (self.scored_by(shots) != self.manifest.kind).sum() if self.has_stand_in else 0
        return notice("stand_in", count, model=self.manifest.kind)

    def prepare(self, shots: pl.DataFrame) -> pl.DataFrame:
        """The shots as this model reads them."""
        listed = list(self.manifest.ignored)
        source = pl.when(pl.col("provider").is_in(listed)).then("provider").otherwise(pl.lit(POOLED))
        for provider, groups in self.manifest.ignored.items():
            shots = mask(shots, groups, source == provider)
        if self.manifest.inputs_version == 1:
            return shots.with_columns(partial_frame=pl.lit(None, schema.FLAG))
        return prepared(shots)

    def save(self, path: StrPath) -> None:
        """Write the model file.

        Args:
            path: Where to write it, by convention ``NAME.gmx``.
        """
        write_model(path, self.manifest, self.fitted, self.fallback)

    def bins(self) -> pl.DataFrame:
        """A binned model's bins, with their counts, intervals and xG."""
        from goalmouth.models.kinds.binned import bin_table

        if self.fitted.kind != "binned":
            raise ModelError(f"{self.name} is a {self.manifest.kind} model. Only a binned one has bins.")
        with as_model_error(self.name):
            return bin_table(self.fitted)

    def _model_inputs(self, shots: pl.DataFrame) -> pl.DataFrame:
        """The only columns that reach a scorer, so that no kind can see the outcome by mistake."""
        placement = _PLACEMENT if self.manifest.target == "post_shot_xg" else ()
        own = encoded_columns(shots, self.manifest.features)
        flank = pl.selectors.by_name("flank_unknown", require_all=False)
        return placed(shots).select(*_INPUTS, *placement, *own, flank)

    def _in_batches(self, shots: pl.DataFrame, score: Scorer) -> Floats:
        count = -(-shots.height // BATCH_SIZE)
        threads = thread_count(shots.height // _SHOTS_PER_THREAD)
        # Each thread gets as many batches, of the same size.
        size = max(-(-shots.height // max(-(-count // threads) * threads, 1)), 1)
        with as_model_error(self.name):
            return np.concatenate([np.empty(0), *in_threads(score, shots.iter_slices(size), threads)])

    def _probabilities(self, shots: pl.DataFrame) -> Floats:
        shots = self.prepare(shots)
        # Valid weights never overflow, so any that do are reported as damage.
        with np.errstate(over="raise"):
            probability = expit(self._with_blockers_capped(shots, self._calibrated(shots)))
        if np.isnan(probability).any():
            raise ValueError("it gives no number")
        return np.clip(probability, MIN_XG, 1 - MIN_XG)

    def _with_blockers_capped(self, shots: pl.DataFrame, log_odds: Floats) -> Floats:
        """A partial frame with a defender in the cone is worth less than the shot with an unknown defence.

        Unknown, a crowded six-yard box is expected to hold several blockers, so marking one would raise xG.
        """
        partial = shots["partial_frame"].fill_null(False).to_numpy()
        if partial.any():
            arrays = ShotArrays(shots.filter(partial))
            outside = distance_outside_cone(arrays)
            blocking = np.interp(outside, _CAP_FADE_METRES, (1, 0)) * arrays.players.defender
            cap = self._calibrated(mask(arrays.shots, ["frame"])) - _CAP_PER_BLOCKER * blocking.sum(1)
            log_odds[partial] -= blocking.max(1) * np.maximum(log_odds[partial] - cap, 0)
        return log_odds

    def _calibrated(self, shots: pl.DataFrame) -> Floats:
        return apply_calibration(shots, self._log_odds(shots), self.manifest.calibration)

    def _log_odds(self, shots: pl.DataFrame) -> Floats:
        """Where it is not known whether the near or the far foot was used, the mean of the two."""
        feet = pl.col("body_part", "assist_body_part")
        either = pl.lit(False)
        if "flank_unknown" in shots:
            either = pl.col("flank_unknown") & pl.any_horizontal(feet.is_in(list(_OTHER_FOOT)))
        # These sources always name the foot, so a model of theirs has never seen a plain "foot".
        if self.manifest.inputs_version > 1 and self.manifest.trained_on.keys() & {"statsbomb", "wyscout"}:
            either |= pl.col("body_part") == "foot"
        rows = shots.with_columns(either=either.fill_null(False))["either"]
        if not rows.any():
            return self._as_fitted(shots)
        part = pl.col("body_part")
        shots = shots.with_columns(pl.when(rows).then(part.replace("foot", "right_foot")).otherwise(part))
        log_odds = np.array(self._as_fitted(shots))
        other = self._as_fitted(shots.filter(rows).with_columns(feet.replace(_OTHER_FOOT)))
        log_odds[rows.to_numpy()] = (log_odds[rows.to_numpy()] + other) / 2
        return log_odds

    def _as_fitted(self, shots: pl.DataFrame) -> Floats:
        shots = mask_penalty_frames(shots)
        return either_scorer(
            shots, self.has_required_inputs(shots), self.fitted, self.fallback or self.fitted
        )

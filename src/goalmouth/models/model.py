"""`Model`: any fitted kind, with the rules that all of them share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from goalmouth.data import schema
from goalmouth.data.dataset import Dataset
from goalmouth.errors import ModelError
from goalmouth.feature.detail import forget_penalty_frames
from goalmouth.feature.strike import BATCH, Flags, Floats
from goalmouth.files import StrPath
from goalmouth.models.calibration import calibrated
from goalmouth.models.file import UNIDENTIFIED, Manifest, write_model
from goalmouth.models.protocol import Fitted, Scorer
from goalmouth.models.regression import LEAST_XG, expit

_PLACEMENT = ("outcome", "end_x", "end_y", "end_z")


@dataclass(frozen=True, eq=False)
class Model:
    """A model that is ready to score. Get one from `goalmouth.train` or `goalmouth.load_model`.

    Attributes:
        unframed: Scores the shots that have no freeze frame, if ``fitted`` learned from framed shots alone.
    """

    name: str
    manifest: Manifest
    fitted: Fitted
    unframed: Fitted | None = None

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.manifest.kind}, fitted on {self.manifest.shots:,} shots>"

    def predict(self, data: Dataset | pl.DataFrame) -> Floats:
        """The chance that each shot is scored, for a dataset or rows of its shot table."""
        shots = self._visible(data.shots if isinstance(data, Dataset) else data)
        xg = np.empty(shots.height)
        for start in range(0, shots.height, BATCH):
            batch = shots.slice(start, BATCH)
            with self._blaming_the_file():
                chance = expit(calibrated(batch, self.log_odds(batch), self.manifest.calibration))
                if np.isnan(chance).any():
                    raise ValueError("it gives no number")
            xg[start : start + BATCH] = np.clip(chance, LEAST_XG, 1 - LEAST_XG)
        if self.manifest.penalty is not None:
            xg[shots["shot_type"].eq_missing("penalty").to_numpy()] = self.manifest.penalty
        return xg

    def log_odds(self, shots: pl.DataFrame) -> Floats:
        """The log-odds before calibration, with no constant for penalties."""
        shots = forget_penalty_frames(self._visible(shots))
        framed = shots["freeze_frame"].is_not_null().to_numpy() | (self.unframed is None)
        log_odds = np.empty(shots.height)
        for rows, role in ((framed, "_framed_scorer"), (~framed, "_unframed_scorer")):
            if rows.any():
                batches = (shots if rows.all() else shots.filter(rows)).iter_slices(BATCH)
                log_odds[rows] = np.concatenate([getattr(self, role)(batch) for batch in batches])
        return log_odds

    def has_seen(self, shots: pl.DataFrame) -> Flags:
        """Which shots are, or for want of a match id may be, from matches that the model learned from."""
        match = pl.col("match_id").fill_null(UNIDENTIFIED)
        seen = [
            pl.col("provider").eq(name) & match.is_in(ids) for name, ids in self.manifest.trained_on.items()
        ]
        return shots.select(pl.any_horizontal(match.is_null(), *seen)).to_series().to_numpy()

    def save(self, path: StrPath) -> None:
        """Write the model file, by convention ``NAME.gmx``."""
        write_model(path, self.manifest, self.fitted, self.unframed)

    def bins(self) -> pl.DataFrame:
        """A binned model's bins, with their counts, intervals and xG."""
        from goalmouth.models.kinds.binned import bin_table

        if self.fitted.kind != "binned":
            raise ModelError(f"{self.name} is a {self.manifest.kind} model. Only a binned one has bins.")
        with self._blaming_the_file():
            return bin_table(self.fitted)

    def _visible(self, shots: pl.DataFrame) -> pl.DataFrame:
        """The only columns that reach a scorer, so that no kind can see the outcome by mistake."""
        placement = _PLACEMENT if self.manifest.target == "post_shot_xg" else ()
        return shots.select("provider", *schema.PRE_SHOT, *placement)

    @cached_property
    def _framed_scorer(self) -> Scorer:
        return self.fitted.scorer()

    @cached_property
    def _unframed_scorer(self) -> Scorer:
        return (self.unframed or self.fitted).scorer()

    @contextmanager
    def _blaming_the_file(self) -> Iterator[None]:
        """A file can be well formed and still hold facts and weights that don't fit together."""
        try:
            yield
        except (
            ModelError,
            LookupError,
            ValueError,
            TypeError,
            AttributeError,
            ArithmeticError,
            RecursionError,
            pl.exceptions.PolarsError,
        ) as error:
            raise ModelError(f"The model {self.name} is damaged: {error}") from error

"""`Model`: any fitted kind, with the rules that all of them share."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from threadpoolctl import ThreadpoolController

from goalmouth.data import schema
from goalmouth.data.dataset import Dataset
from goalmouth.errors import ModelError
from goalmouth.feature.detail import forget_penalty_frames
from goalmouth.feature.strike import BATCH, Flags, Floats
from goalmouth.files import StrPath
from goalmouth.models.calibration import calibrated
from goalmouth.models.file import Manifest, write_model
from goalmouth.models.protocol import Fitted, Scorer
from goalmouth.models.provenance import seen
from goalmouth.models.regression import LEAST_XG, expit

_PLACEMENT = ("outcome", "end_x", "end_y", "end_z")
_MOST_THREADS, _SHOTS_PER_THREAD = 8, 250
_blas = cache(ThreadpoolController)


@dataclass(frozen=True, eq=False)
class Model:
    """A model that is ready to score. Get one from `goalmouth.train` or `goalmouth.load_model`.

    Attributes:
        fallback: Scores the shots that lack something which ``fitted`` always had.
    """

    name: str
    manifest: Manifest
    fitted: Fitted
    fallback: Fitted | None = None

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.manifest.kind}, fitted on {self.manifest.shots:,} shots>"

    def predict(self, data: Dataset | pl.DataFrame) -> Floats:
        """The chance that each shot is scored, for a dataset or rows of its shot table."""
        shots = self._visible(data.shots if isinstance(data, Dataset) else data)
        xg = self._in_batches(shots, self._chances)
        if self.manifest.penalty is not None:
            xg[shots["shot_type"].eq_missing("penalty").to_numpy()] = self.manifest.penalty
        return xg

    def log_odds(self, shots: pl.DataFrame) -> Floats:
        """The log-odds before calibration, with no constant for penalties."""
        return self._in_batches(self._visible(shots), self._log_odds)

    def has_seen(self, shots: pl.DataFrame) -> Flags:
        """Which shots come from matches that the model learned from."""
        return seen(shots, self.manifest.trained_on, self.manifest.fingerprints)

    def has_what_it_needs(self, shots: pl.DataFrame) -> Flags:
        """Which shots are scored by ``fitted``, and not by ``fallback``."""
        enough = np.ones(shots.height, bool)
        for column in self.manifest.needs if self.fallback else ():
            enough &= shots[column].is_not_null().to_numpy()
        return enough

    def save(self, path: StrPath) -> None:
        """Write the model file, by convention ``NAME.gmx``."""
        write_model(path, self.manifest, self.fitted, self.fallback)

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

    def _in_batches(self, shots: pl.DataFrame, score: Scorer) -> Floats:
        """NumPy lets go of the interpreter lock, so threads can each take a batch."""
        count = -(-shots.height // BATCH)
        threads = min(pl.thread_pool_size(), _MOST_THREADS, shots.height // _SHOTS_PER_THREAD)
        # The matrices are small, and BLAS threads would only fight over them.
        with self._blaming_the_file(), _blas().limit(limits=1, user_api="blas"):
            if threads < 2:
                return np.concatenate([np.empty(0), *map(score, shots.iter_slices(BATCH))])
            size = -(-shots.height // (-(-count // threads) * threads))
            with ThreadPoolExecutor(threads) as pool:
                return np.concatenate(list(pool.map(score, shots.iter_slices(size))))

    def _chances(self, shots: pl.DataFrame) -> Floats:
        # Sound weights never overflow, so any that do are reported as damage.
        with np.errstate(over="raise"):
            chance = expit(calibrated(shots, self._log_odds(shots), self.manifest.calibration))
        if np.isnan(chance).any():
            raise ValueError("it gives no number")
        return np.clip(chance, LEAST_XG, 1 - LEAST_XG)

    def _log_odds(self, shots: pl.DataFrame) -> Floats:
        shots = forget_penalty_frames(shots)
        enough = self.has_what_it_needs(shots)
        log_odds = np.empty(shots.height)
        for rows, fitted in ((enough, self.fitted), (~enough, self.fallback)):
            if fitted and rows.any():
                log_odds[rows] = fitted.scorer(shots if rows.all() else shots.filter(rows))
        return log_odds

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

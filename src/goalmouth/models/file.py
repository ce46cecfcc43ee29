"""The model file: one zip holding a JSON manifest and raw numeric arrays. Nothing in it is ever run."""

import math
import zipfile
import zlib
from pathlib import Path
from typing import Annotated, Any, Final, Literal

import msgspec
import numpy as np

from goalmouth.errors import ModelError
from goalmouth.files import StrPath, replacing
from goalmouth.models.protocol import Fitted

FORMAT_VERSION = 2
INPUTS_VERSION: Final = 2
MAX_UNPACKED_BYTES = 500_000_000
MAX_MANIFEST_BYTES = 100_000_000
_MANIFEST = "manifest.json"

# The kinds, parameters and arrays that files store under another name than the code's.
_TO_FILE = {
    "mlp": "layered",
    "feature_set": "sight",
    "scale": "spread",
    "missing_indicators": "gaps",
    "nuisance.bias": "standout.bias",
    "height_speed": "contact",
    "height_speed.bias": "contact.bias",
    "each.output": "each.verdict",
    "each.output.bias": "each.verdict.bias",
}
_FROM_FILE = {stored: name for name, stored in _TO_FILE.items()}


class HeldOut(msgspec.Struct, frozen=True):
    """Accuracy on non-penalty shots of matches that the model did not learn from."""

    method: str
    shots: int
    log_loss: float
    brier: float
    auc: float | None
    xg_over_goals: float | None = None

    def __str__(self) -> str:
        auc = "unknown" if self.auc is None else f"{self.auc:.3f}"
        total = "" if self.xg_over_goals is None else f", xG / goals {self.xg_over_goals:.2f}"
        return f"log loss {self.log_loss:.4f}, Brier {self.brier:.4f}, AUC {auc}{total}"


class HeldOutPasses(msgspec.Struct, frozen=True):
    """How well ``p_score`` foretold a goal after completed passes that the model did not learn from.

    Attributes:
        explained: The share of the log loss that it saves, against always giving the rate of goals.
        predicted_over_scored: The sum of ``p_score``, over the number of passes that a goal followed.
    """

    passes: int
    log_loss: float
    explained: float | None
    auc: float | None
    predicted_over_scored: float | None

    def __str__(self) -> str:
        if self.explained is None:
            return f"no goal followed any of {self.passes:,} completed passes"
        return (
            f"after {self.passes:,} completed passes, {self.explained:.3f} of the log loss explained, "
            f"AUC {self.auc:.3f}, predicted / scored {self.predicted_over_scored:.2f}"
        )


class Adaptation(msgspec.Struct, frozen=True):
    """How many shots a model was last adapted to, and its accuracy ``before``, on those of ``held_out``."""

    shots: int
    before: HeldOut | None


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    """What a model file says about its model, besides the weights.

    Attributes:
        target: What the model gives. A post-shot model can never stand in for an xG model.
        average: The share of the training shots that were scored, penalties aside.
        penalty: The xG of every penalty, or None if penalties are scored like any other shot.
        calibration: Weights for `goalmouth.models.calibration.TERMS`, by provider.
        needs: A shot that lacks any of these inputs is scored by the model's fallback.
        trained_on: The ids of the matches that the model learned from, by provider.
        shot_hashes: Of the training shots, for tables that have no match ids or ids of their own.
        fingerprints: The same in format 1, as shorter hashes.
        features: The user's own columns that the model reads, each with its labels or None for numbers.
        inputs_version: From 2, inputs pass through `goalmouth.feature.preparation`. A model of version 1
            takes every frame as whole.
        ignored: The groups of columns that are masked because they mean something else than in training, by
            provider. Those of "pooled" are for any provider that is not listed.
        actions: How many a possession-value model learned from. Its ``shots`` gave the labels.
    """

    kind: str
    target: Literal["xg", "post_shot_xg", "possession_value"] = "xg"
    shots: int
    seed: int
    average: float
    penalty: Annotated[float, msgspec.Meta(ge=0, le=1)] | None
    calibration: dict[str, list[float]] = {}
    credits: list[str]
    held_out: HeldOut | None = None
    needs: list[str] = []
    trained_on: dict[str, list[str]]
    shot_hashes: list[int] = []
    fingerprints: list[int] = []
    features: dict[str, list[str] | None] = {}
    inputs_version: Literal[1, 2] = 1
    ignored: dict[str, list[str]] = {}
    adaptation: Adaptation | None = None
    actions: int = 0
    held_out_passes: HeldOutPasses | None = None


class _Array(msgspec.Struct):
    entry: str
    dtype: Literal["<f4", "<f8", "<i4"]
    shape: list[Annotated[int, msgspec.Meta(ge=0)]]


class _Part(msgspec.Struct, rename={"params": "facts"}):
    kind: str
    params: dict[str, Any]
    arrays: dict[str, _Array]
    parts: list["_Part"]


class _Version(msgspec.Struct):
    format_version: int


class _Contents(_Version):
    model: Manifest
    fitted: _Part
    fallback: _Part | None


def _renamed(fitted: Fitted, names: dict[str, str]) -> Fitted:
    def rekey(values: dict[str, Any]) -> dict[str, Any]:
        return {names.get(key, key): value for key, value in values.items()}

    params = rekey(fitted.params)
    if isinstance(params.get("scaling"), dict):
        params["scaling"] = rekey(params["scaling"])
    parts = tuple(_renamed(part, names) for part in fitted.parts)
    return Fitted(names.get(fitted.kind, fitted.kind), params, rekey(fitted.arrays), parts)


def write_model(path: StrPath, manifest: Manifest, fitted: Fitted, fallback: Fitted | None) -> None:
    entries: dict[str, bytes] = {}

    def describe(part: Fitted) -> _Part:
        arrays = {}
        for name, values in part.arrays.items():
            entry = f"weights/{len(entries)}"
            entries[entry] = values.tobytes()
            arrays[name] = msgspec.convert(
                {"entry": entry, "dtype": values.dtype.str, "shape": values.shape}, _Array
            )
        return _Part(part.kind, part.params, arrays, [describe(each) for each in part.parts])

    contents = _Contents(
        FORMAT_VERSION,
        msgspec.structs.replace(manifest, kind=_TO_FILE.get(manifest.kind, manifest.kind)),
        describe(_renamed(fitted, _TO_FILE)),
        describe(_renamed(fallback, _TO_FILE)) if fallback else None,
    )
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, content in ({_MANIFEST: msgspec.json.encode(contents)} | entries).items():
            # A bare ZipInfo carries no clock time, so the same model is always the same file.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def read_model(path: Path) -> tuple[Manifest, Fitted, Fitted | None]:
    try:
        with zipfile.ZipFile(path) as archive:
            return _unpack(archive)
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        ValueError,
        RuntimeError,
        msgspec.DecodeError,
    ) as error:
        raise ModelError(f"{path} is damaged, or is not a Goalmouth model file ({error}).") from error
    except OSError as error:
        raise ModelError(f"{path} cannot be read as a model file ({error.strerror or error}).") from error


def _unpack(archive: zipfile.ZipFile) -> tuple[Manifest, Fitted, Fitted | None]:
    unread = {entry.filename: entry for entry in archive.infolist()}
    if sum(entry.file_size for entry in unread.values()) > MAX_UNPACKED_BYTES:
        raise ModelError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB.")
    if unread[_MANIFEST].file_size > MAX_MANIFEST_BYTES:
        raise ModelError(f"its manifest is over the limit of {MAX_MANIFEST_BYTES // 10**6} MB.")

    def take(name: str) -> bytes:
        # Each entry is read once and no further than its stated size, or the limits would mean nothing.
        entry = unread.pop(name)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("unknown compression")
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)

    def build(part: _Part) -> Fitted:
        arrays = {}
        for name, array in part.arrays.items():
            values = np.frombuffer(take(array.entry), array.dtype)
            if values.size != math.prod(array.shape) or not np.isfinite(values).all():
                raise ValueError(f"the weights '{name}' are not finite, or not of their stated shape")
            arrays[name] = values.reshape(array.shape)
        return Fitted(part.kind, part.params, arrays, tuple(map(build, part.parts)))

    text = take(_MANIFEST)
    version = msgspec.json.decode(text, type=_Version).format_version
    if version > FORMAT_VERSION:
        raise ModelError(
            f"it has format version {version}, and this Goalmouth reads {FORMAT_VERSION}. Upgrade Goalmouth."
        )
    contents = msgspec.json.decode(text, type=_Contents)
    kind = contents.model.kind
    return (
        msgspec.structs.replace(contents.model, kind=_FROM_FILE.get(kind, kind)),
        _renamed(build(contents.fitted), _FROM_FILE),
        _renamed(build(contents.fallback), _FROM_FILE) if contents.fallback else None,
    )

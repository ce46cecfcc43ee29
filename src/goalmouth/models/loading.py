"""Loading a model by name or path."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from goalmouth.errors import ModelError
from goalmouth.files import StrPath
from goalmouth.models.file import read_model
from goalmouth.models.model import Model

WEIGHTS = Path(__file__).parent / "weights"
SHIPPED = ("default", "open")
POST_SHOT = "post_shot"
PROVIDER = "provider"

ModelLike = Model | StrPath


def load_model(model: ModelLike = "default") -> Model:
    """Open an xG model.

    Args:
        model: ``"default"`` or ``"open"`` for a shipped model, or the path of a model file. A `Model` is
            returned as it is.

    Example:
        >>> import goalmouth as gm
        >>> gm.load_model("open").manifest.credits
        ['FotMob', 'Understat', 'Wyscout']
    """
    if model == PROVIDER:
        raise ModelError(
            "'provider' is the xG stored in a source, and cannot score other shots. Name a model."
        )
    if not isinstance(model, Model):
        if model in SHIPPED:
            return shipped(str(model))
        path = model_file(model, SHIPPED)
        model = Model(path.name, *read_model(path))
    if model.manifest.target == "possession_value":
        raise ModelError(
            f"{model.name} is a possession-value model, for 'goalmouth value'. It cannot give xG."
        )
    if model.manifest.target != "xg":
        raise ModelError(
            f"{model.name} is a post-shot model, which knows where the ball went. It cannot give xG."
        )
    return model


def model_file(name: StrPath, choices: Sequence[str]) -> Path:
    if not (path := Path(name).expanduser()).is_file():
        listed = f"{', '.join(choices[:-1])} and {choices[-1]}"
        raise ModelError(f"{name}: no such model file. The shipped models are {listed}.")
    return path


@cache
def shipped(name: str) -> Model:
    return Model(name, *read_model(WEIGHTS / f"{name}.gmx"))

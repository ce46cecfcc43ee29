"""Goalmouth's own errors. Each message says where, what, and what to do."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, get_args

# For a word in the error of a failed import, the system library that is missing and how to get it.
_SYSTEM_LIBRARIES = {
    "libomp": "OpenMP. Run: brew install libomp",
    "libgomp": "OpenMP. Run: sudo apt install libgomp1 (or: sudo dnf install libgomp)",
    "dll": "the Visual C++ runtime. Run: winget install Microsoft.VCRedist.2015+.x64",
}


class GoalmouthError(Exception):
    """The root of every error that bad input can cause."""


class ReadError(GoalmouthError):
    """A source is missing, damaged, ambiguous or past a limit."""

    # The notices of what had been understood of it by then.
    log: Sequence[Any] = ()


class DataError(GoalmouthError):
    """The shots were read, but cannot answer what was asked of them."""


class ModelError(GoalmouthError):
    """A model cannot be found, opened or trained as asked."""


class WriteError(GoalmouthError):
    """An output file could not be written."""


class OptionError(GoalmouthError):
    """An argument is not one of its choices."""


class MissingExtraError(GoalmouthError):
    """An optional dependency is not installed."""


def check_choice(name: str, value: object, choices: object) -> None:
    """Refuse a value that is not among those of ``choices``, which is a `Literal` type."""
    if value not in (allowed := get_args(choices)):
        raise OptionError(f"{name} cannot be {value!r}. Choose from {', '.join(map(str, allowed))}.")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import inside the block into the command that installs what is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        import platform

        if error.name == "torch" and (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
            raise MissingExtraError(
                "Training a network needs PyTorch, which is no longer made for Intel Macs. "
                "Choose another kind, such as boosted, or train on another computer."
            ) from error
        raise MissingExtraError(
            f"This needs {error.name}, which is not installed. "
            f'In your clone of Goalmouth, run: pip install ".[{extra}]"'
        ) from error
    except (OSError, ImportError) as error:
        for word, library in _SYSTEM_LIBRARIES.items():
            if word in str(error).lower():
                raise MissingExtraError(f"This needs a system library that is missing, {library}") from error
        raise

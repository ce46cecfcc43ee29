"""Expected goals (xG) for football.

Names are imported on first use, so that ``import goalmouth`` costs nothing. They are listed once, in
``__init__.pyi``, which type checkers read in place of this file.
"""

from functools import cache
from importlib import import_module

# Forks must be watched from the start.
from goalmouth import forks  # noqa: F401

__version__ = "0.2.0"


@cache
def _modules() -> dict[str, str]:
    """The module of each name that the stub exports, which it does by ``from module import name as name``."""
    import ast
    from pathlib import Path

    stub = ast.parse(Path(__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
    imports = (node for node in stub.body if isinstance(node, ast.ImportFrom))
    return {each.name: str(node.module) for node in imports for each in node.names if each.asname}


def __getattr__(name: str) -> object:
    if name == "plot":
        return import_module("goalmouth.plots")
    if name == "__all__":
        return sorted(_modules())
    if name not in _modules():
        raise AttributeError(f"module 'goalmouth' has no attribute {name!r}")
    return getattr(import_module(_modules()[name]), name)


def __dir__() -> list[str]:
    return [*_modules(), "plot"]

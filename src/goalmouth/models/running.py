"""Running any model: on several threads, and with damaged weights reported as such."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import polars as pl
from threadpoolctl import ThreadpoolController

from goalmouth.errors import ModelError

Part = TypeVar("Part")
Result = TypeVar("Result")

_MAX_THREADS = 8
_blas = cache(ThreadpoolController)


def thread_count(most: int) -> int:
    return max(min(pl.thread_pool_size(), _MAX_THREADS, most), 1)


def in_threads(work: Callable[[Part], Result], parts: Iterable[Part], threads: int) -> list[Result]:
    """NumPy releases the interpreter lock, so threads can each take a part."""
    # The matrices are small, and BLAS threads would only add contention.
    with _blas().limit(limits=1, user_api="blas"):
        if threads < 2:
            return list(map(work, parts))
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(work, parts))


@contextmanager
def as_model_error(name: str) -> Iterator[None]:
    """A file can be well formed and still hold parameters and weights that don't fit together."""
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
        raise ModelError(f"The model {name} is damaged: {error}") from error

"""Trees as plain arrays, scored by NumPy."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from goalmouth.feature.arrays import Codes, Flags, Floats
from goalmouth.models.protocol import Arrays

LEAF = -1
# A path is one shot's way down one tree. This many at a time stay in the processor's cache.
_BLOCK_PATHS = 32_000
# Dropping the paths that have ended costs as much as a level does, so it is not done at every one.
_LEVELS_AT_A_TIME = 4


class Tree(NamedTuple):
    """Nodes numbered from the root, each after its parent. A shot goes left if feature <= threshold."""

    feature: ArrayLike
    threshold: ArrayLike
    left: ArrayLike
    right: ArrayLike
    value: ArrayLike


def pack_trees(trees: Iterable[Tree]) -> Arrays:
    fields = list(zip(*trees, strict=True))
    feature, threshold, left, right, value = (np.concatenate(field) for field in fields)
    # Inputs have 32 bits. A threshold rounded up to 32 bits would send inputs equal to it the wrong way.
    threshold32 = threshold.astype(np.float32)
    threshold32 = np.where(
        threshold32 > threshold, np.nextafter(threshold32, np.float32("-inf")), threshold32
    )
    links = {"size": [len(tree) for tree in fields[0]], "feature": feature, "left": left, "right": right}
    integers = {name: np.asarray(values, np.int32) for name, values in links.items()}
    return integers | {"threshold": threshold32, "value": value.astype(np.float32)}


def tree_predictor(arrays: Arrays, width: int) -> Callable[[Floats], Floats]:
    """A function from a (shots, width) matrix to the sum of each shot's leaves."""
    size, feature, left, right = (arrays[name] for name in ("size", "feature", "left", "right"))
    if size.min() < 1 or {len(arrays[name]) for name in Tree._fields} != {size.sum()}:
        raise ValueError("the trees' arrays differ in length")
    roots = np.cumsum(size) - size
    tree = np.repeat(np.arange(len(size)), size)
    first = roots[tree]
    node, leaf = np.arange(len(tree)) - first, left == LEAF
    valid = (np.minimum(left, right) > node) & (np.maximum(left, right) < size[tree])
    if not (leaf | (valid & (feature >= 0) & (feature < width))).all():
        raise ValueError("a tree points outside itself")
    children = np.concatenate([(first + left)[~leaf], (first + right)[~leaf]])
    if not np.array_equal(np.sort(children), np.flatnonzero(node)):
        raise ValueError("a tree's nodes do not form a tree")
    # Each node has two places in the tables below, for going right and going left. A leaf leads to itself.
    steps = 2 * (first[:, None] + np.where(leaf[:, None], node[:, None], np.column_stack([right, left])))
    tested = np.where(leaf, 0, feature).astype(np.intp).repeat(2)
    descend = partial(_descend, steps.ravel(), tested, arrays["threshold"].repeat(2), ~leaf.repeat(2))
    block = max(_BLOCK_PATHS // len(roots), 1)

    def predict(inputs: Floats) -> Floats:
        sums = np.empty(len(inputs))
        for start in range(0, len(inputs), block):
            leaves = descend(2 * roots, inputs[start : start + block]) // 2
            sums[start : start + block] = arrays["value"].take(leaves).sum(1, dtype=np.float64)
        return sums

    return predict


def _descend(
    steps: Codes, feature: Codes, threshold: Floats, is_split: Flags, roots: Codes, inputs: Floats
) -> Codes:
    """The place of the leaf that each shot reaches in each tree. All paths go down a level at a time."""
    values, at = inputs.ravel(), np.tile(roots, len(inputs))
    row = np.arange(0, inputs.size, inputs.shape[1]).repeat(len(roots))
    leaves, paths = np.empty_like(at), np.arange(len(at))
    while at.size:
        for _ in range(_LEVELS_AT_A_TIME):
            # The places were checked on loading, and "clip" spares NumPy from checking them again.
            place = feature.take(at, mode="clip")
            place += row
            at += values.take(place, mode="clip") <= threshold.take(at, mode="clip")
            at = steps.take(at, mode="clip")
        leaves[paths] = at
        going = np.flatnonzero(is_split.take(at, mode="clip"))
        at, row, paths = at.take(going), row.take(going), paths.take(going)
    return leaves.reshape(len(inputs), -1)

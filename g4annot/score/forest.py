"""XGBoost's trees as plain arrays.

A scan then need not load XGBoost, and a model file does not depend on its formats.
"""

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from g4annot.compiled import abreast, compiled
from g4annot.text import Floats

if TYPE_CHECKING:
    import xgboost

Nodes = NDArray[np.uint32]

MAX_DEPTH = 64
_ROWS = 64  # that go down a tree together, so that no step waits for the one before
_ARRAYS = {"root": "u4", "depth": "u4", "feature": "u4", "child": "u4", "cut": "f4", "value": "f4"}


@dataclass(frozen=True)
class Forest:
    """From a node, a row goes to `child`, or to the node after that if `feature` reaches `cut`.

    A leaf is its own child, with a cut of NaN. The first tree is one leaf, with the base score.
    """

    root: Nodes
    depth: Nodes
    feature: Nodes
    child: Nodes
    cut: Floats
    value: Floats
    booster: Any = field(default=None, compare=False)  # only while training, to explain the trees

    @classmethod
    def of(cls, booster: "xgboost.Booster") -> Self:
        learner = json.loads(booster.save_raw("json"))["learner"]
        (base,) = json.loads(learner["learner_model_param"]["base_score"])
        stump = {"left_children": [-1], "split_indices": [0], "split_conditions": [base]}
        trees = [stump, *learner["gradient_booster"]["model"]["trees"]]
        left, feature, number = (np.concatenate([tree[key] for tree in trees]) for key in stump)
        sizes = [len(tree["left_children"]) for tree in trees]
        root, leaf = np.cumsum(sizes) - sizes, left < 0
        child = np.where(leaf, np.arange(len(left)), left + np.repeat(root, sizes))
        level = np.zeros(len(left), int)
        for _ in range(MAX_DEPTH):
            level[child[~leaf]] = level[child[~leaf] + 1] = level[~leaf] + 1
        cut, value = np.where(leaf, np.nan, number), np.where(leaf, number, 0)
        arrays = (root, np.maximum.reduceat(level, root), feature * ~leaf, child, cut, value)
        return cls(*map(np.ndarray.astype, arrays, _ARRAYS.values()), booster=booster)  # type: ignore[misc]

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {f"{prefix}_{name}": getattr(self, name) for name in _ARRAYS}

    @classmethod
    def from_arrays(cls, arrays: Any, prefix: str, n_features: int) -> Self:
        """Compiled code checks no index, so every one is checked here."""
        forest = cls(*(arrays[f"{prefix}_{name}"].astype(t).ravel() for name, t in _ARRAYS.items()))
        n = len(forest.value)
        if not (
            len(forest.feature) == len(forest.child) == len(forest.cut) == n
            and len(forest.depth) == len(forest.root)
            and forest.root.max() < n
            and forest.depth.max() <= MAX_DEPTH
            and forest.feature.max() < n_features
            and (forest.child.astype(np.int64) + ~np.isnan(forest.cut)).max() < n
        ):
            raise ValueError("the trees lead outside themselves")
        return forest

    def predict(self, matrix: Floats) -> Floats:
        """`matrix` is (rows, features), in single precision."""
        return _sum_leaves(matrix, *(getattr(self, name) for name in _ARRAYS))


@compiled(after=200_000)
def _sum_leaves(
    matrix: Floats,
    root: Nodes,
    depth: Nodes,
    feature: Nodes,
    child: Nodes,
    cut: Floats,
    value: Floats,
) -> Floats:
    total = np.zeros(len(matrix), np.float32)
    node = np.zeros(_ROWS, np.uint32)
    for begin in range(0, len(matrix), _ROWS):
        rows, sums = matrix[begin : begin + _ROWS], total[begin : begin + _ROWS]
        for tree in range(len(root)):
            for i in abreast(0, _ROWS):
                node[i] = root[tree]
            for _ in range(depth[tree]):
                for i in abreast(0, len(rows)):
                    at = node[i]
                    node[i] = child[at] + (rows[i, feature[at]] >= cut[at])
            for i in abreast(0, len(rows)):
                sums[i] += value[node[i]]
    return total

"""Moving the process's mean part of the way to boosted trees, which make different mistakes.

The trees are not kept. Their difference from the process is smoothed by its own kernel and added to
its weights, so prediction costs no more and stays continuous.
"""

from dataclasses import replace

import numpy as np
import xgboost
from scipy.linalg import solve

from g4annot.text import Floats
from g4annot.tm.kernels import Inputs
from g4annot.tm.model import TmModel
from g4annot.tm.training.probes import mutants

MIN_ROWS = 500  # With fewer, trees are much the weaker model.
MAX_PROBES = 4000  # of each kind
SMOOTHING = 10.0  # the variance, in °C squared, that the difference at a probe is taken to have
TREES = 800
_BOOSTING = {"max_depth": 6, "eta": 0.02, "subsample": 0.7, "colsample_bytree": 0.4}


def _tree_features(inputs: Inputs) -> Floats:
    """The first column is the strength of the salt."""
    groups = inputs.groups
    return np.hstack([groups["buffer"][inputs.condition], groups["features"][inputs.sequence]])


def blend_with_trees(model: TmModel, seed: int) -> TmModel:
    data, random = model.data, np.random.default_rng(seed)
    if len(data) < MIN_ROWS:
        return model
    training = xgboost.DMatrix(_tree_features(model.inputs), data.tm_c)
    trees = xgboost.train(_BOOSTING | {"monotone_constraints": (1,), "seed": seed}, training, TREES)

    rows = data[random.permutation(len(data))[:MAX_PROBES]]
    own = rows.anywhere
    kinds = [
        (rows.sequence, own),
        (rows.sequence, own.take(random.permutation(len(rows)))),
        (mutants(rows.sequence, random), own),
        (mutants(rows.sequence, random), own),
        (mutants(rows.sequence, random), own.take(random.permutation(len(rows)))),
    ]
    support, weights = model.inputs.take(model.support), model.weights.copy()
    normal = SMOOTHING * model.kernel.matrix(support, support, shared=True) + 1e-3 * np.eye(
        len(weights)
    )
    pull = np.zeros(len(weights))
    for sequences, conditions in kinds:
        probes = model.encoder.inputs(sequences, conditions)
        covariance = model.kernel.matrix(probes, support)
        process = model.mean_c + covariance @ weights[:, 0]
        normal += covariance.T @ covariance
        pull += (trees.inplace_predict(_tree_features(probes)) - process) @ covariance
    weights[:, 0] += model.encoder.recipe.tree_share * solve(normal, pull, assume_a="pos")
    return replace(model, weights=weights)

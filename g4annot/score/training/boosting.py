"""Boosted trees on mismatch levels, with a Tobit loss where the track is censored."""

from itertools import product
from typing import Any

import numpy as np
import xgboost
from scipy.optimize import minimize
from scipy.special import expit, log_ndtr

from g4annot.score.forest import Forest
from g4annot.score.model import Ensemble, calibration_terms
from g4annot.score.training.labels import Labels
from g4annot.settings.score import Boosting
from g4annot.text import Floats, Ints, Mask

NOISE_MM = 9.0  # The Tobit model's SD of a measured level about the predicted one.


def expected_residual(predicted: Floats, labels: Labels) -> tuple[Floats, Floats]:
    """Gradient and curvature of the negative log likelihood, times the noise variance.

    A level that was measured gives those of squared error.
    """
    z = (labels.threshold - predicted) / NOISE_MM
    hazard = np.exp(-(z**2) / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)
    measured = np.isfinite(labels.mm)
    return (
        np.where(measured, predicted - labels.mm, NOISE_MM * hazard),
        np.where(measured, 1, np.maximum(hazard * (hazard + z), 1e-3)),
    )


def loss(predicted: Floats, labels: Labels) -> float:
    """RMSE, or for a censored track the Tobit deviance on the same scale."""
    censored = -2 * NOISE_MM**2 * log_ndtr((labels.threshold - predicted) / NOISE_MM)
    return float(
        np.sqrt(np.where(np.isfinite(labels.mm), (predicted - labels.mm) ** 2, censored).mean())
    )


def boost(
    matrix: Floats, labels: Labels, setting: Boosting, fixed: dict[str, Any]
) -> xgboost.Booster:
    """`fixed` holds XGBoost's parameters other than the five that the paper tunes."""
    parameters = fixed | {
        "max_depth": setting.depth,
        "min_child_weight": setting.min_child_weight,
        "eta": setting.rate,
        "subsample": setting.subsample,
        "base_score": np.where(np.isfinite(labels.mm), labels.mm, labels.threshold / 2).mean(),
    }
    data = xgboost.DMatrix(matrix, nthread=fixed["nthread"])
    return xgboost.train(
        parameters, data, setting.trees, obj=lambda mm, _: expected_residual(mm, labels)
    )


def fit_ensemble(
    matrix: Floats,
    unknown: Ints,
    labels: Labels,
    held: Mask,
    setting: Boosting,
    fixed: dict[str, Any],
) -> Ensemble:
    """Trees on all rows, calibrated on the `held` rows by trees that did not see those."""
    unseen = boost(matrix[~held], labels[~held], setting, fixed).inplace_predict(matrix[held])
    terms, hit = calibration_terms(unseen, unknown[held]), labels.hit[held]

    def objective(weights: Floats) -> tuple[float, Floats]:
        odds = terms @ weights
        ridge = np.array([0.01, 0.01, 1, 1]) * weights  # keeps separable data finite
        value = (np.logaddexp(0, odds) - hit * odds).sum() + ridge @ weights / 2
        return value, terms.T @ (expit(odds) - hit) + ridge

    calibration = minimize(objective, np.zeros(terms.shape[1]), jac=True).x
    return Ensemble(Forest.of(boost(matrix, labels, setting, fixed)), calibration)


def grid_search(
    matrix: Floats, labels: Labels, grid: list[Boosting], fixed: dict[str, Any]
) -> list[float]:
    """Each setting's mean `loss` in twice-repeated three-fold cross-validation."""
    random = np.random.default_rng(fixed["seed"])
    shuffles = [random.permutation(len(matrix)) % 3 for _ in range(2)]
    tests = [folds == k for folds, k in product(shuffles, range(3))]

    def error(setting: Boosting, test: Mask) -> float:
        trees = boost(matrix[~test], labels[~test], setting, fixed)
        return loss(trees.inplace_predict(matrix[test]), labels[test])

    return [float(np.mean([error(setting, test) for test in tests])) for setting in grid]


def importance(trees: xgboost.Booster) -> Floats:
    """Each feature's total gain, with 1 for the greatest."""
    gains = trees.get_score(importance_type="total_gain")
    gain = np.array([gains.get(f"f{i}", 0.0) for i in range(trees.num_features())])
    return gain / (gain.max() or 1)

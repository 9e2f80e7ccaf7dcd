"""Cross-validation of a Tm recipe. Everything is refitted inside each training fold."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from g4annot.text import Floats, Ints
from g4annot.tm.measurements import EXACT, Measurements
from g4annot.tm.model import Prediction, TmModel
from g4annot.tm.predict import predict_rows
from g4annot.tm.training.compress import low_rank
from g4annot.tm.training.likelihood import log_normal

FOLDS = 5
ALWAYS_TRAIN = -1


class HeldOut(NamedTuple):
    """(2, rows) each: the mean and SD for every row, from the fold that it was held out in."""

    new_lab: Floats  # from sequence, buffer and method
    own_lab: Floats  # told the row's study as well
    exact: Floats  # like `new_lab`, without the low-rank form


def accuracy(measured: Floats, mean: Floats, sd: Floats | None = None) -> dict[str, float]:
    error = mean - measured
    figures = {
        "rmse_c": np.sqrt(np.mean(error**2)),
        "r2": 1 - np.mean(error**2) / (measured.var() or 1),
        "within_5_c": np.mean(np.abs(error) <= 5),
    }
    if sd is not None:
        figures["coverage_95"] = np.mean(np.abs(error) <= 1.96 * sd)
        figures["mean_log_probability"] = log_normal(error, sd**2).mean()
    return figures


def folds_by_sequence(data: Measurements, seed: int) -> Ints:
    distinct, index = data.sequence.distinct()
    return np.random.default_rng(seed).permutation(len(distinct))[index] % FOLDS


def predict_measured(model: TmModel, rows: Measurements, own_lab: bool = False) -> Prediction:
    conditions = rows.anywhere
    if own_lab:
        conditions = conditions._replace(study=model.study_numbers(rows.study))
    return predict_rows(model, rows.sequence, conditions)


def cross_validate(
    data: Measurements, fold: Ints, fit: Callable[[Measurements], TmModel]
) -> HeldOut:
    held = HeldOut(*np.full((3, 2, len(data)), np.nan))
    for k in np.unique(fold[fold != ALWAYS_TRAIN]):
        test = fold == k
        exact = fit(data[~test])
        fast = low_rank(exact)
        held.new_lab[:, test] = predict_measured(fast, data[test])[:2]
        held.own_lab[:, test] = predict_measured(fast, data[test], own_lab=True)[:2]
        held.exact[:, test] = predict_measured(exact, data[test])[:2]
    return held


def summarise(data: Measurements, fold: Ints, held: HeldOut) -> dict[str, Any]:
    """Errors are pooled over the held-out rows that are not bounds."""
    rows = (fold != ALWAYS_TRAIN) & (data.bound == EXACT)
    new_lab, own_lab, exact = (values[:, rows] for values in held)
    mean_error, sd_error = np.sqrt(np.mean((new_lab - exact) ** 2, axis=1))
    return {
        "rows": int(rows.sum()),
        "new_lab": accuracy(data.tm_c[rows], *new_lab),
        "own_lab": accuracy(data.tm_c[rows], *own_lab),
        "low_rank_rms_c": {"mean": mean_error, "sd": sd_error},
    }

"""Predicting Tm: for very many sequences in one buffer, or for rows with a buffer each."""

from collections.abc import Callable
from functools import reduce
from typing import cast

import numpy as np

from g4annot.motifs.strands import Strands
from g4annot.table import rounded
from g4annot.text import Floats, Ints, Mask, Text
from g4annot.tm.encoding import distinct_conditions, heads
from g4annot.tm.features import NEW_STUDY, Conditions
from g4annot.tm.kernels import DotProduct, Inputs, SquaredExponential, sum_by
from g4annot.tm.model import FAR_SD_C, Prediction, TmModel

TILE = 96  # sequences, whose covariances stay in the cache
BATCH = 24 * TILE
SLACK_C = 0.002  # far more than single precision errs by
FEW_BUFFERS = 30


class BufferPredictor:
    """With the buffer fixed, all measurements of one sequence merge into one weight."""

    def __init__(self, model: TmModel, conditions: Conditions) -> None:
        """`conditions` has one row."""
        self._model, self._cations = model, conditions.cations
        self._conditions = model.encoder.scaled(model.encoder.recipe.conditions(conditions))
        kernel, support = model.kernel, model.inputs.take(model.support)
        self._thetas = thetas = kernel.thetas
        parts = {
            f: f.matrix(theta, self._conditions[f.group], support.groups[f.group])[0]
            for f, theta in thetas.items()
            if f not in kernel.terms
        }
        strength = {f: s[support.condition] for f, s in kernel.on_conditions(parts).items()}
        merged = {
            f: sum_by(s[:, None] * model.weights, support.sequence) for f, s in strength.items()
        }

        first, *others = kernel.terms
        self._stationary = near = cast(SquaredExponential, first)
        double = (
            near.right(thetas[near], support.groups[near.group]).T,
            merged[near],
            sum_by(strength[near] ** 2 * model.local, support.sequence),
        )
        self._operands = {kind: [a.astype(kind, "C") for a in double] for kind in ("f4", "f8")}
        self._slopes = {
            f: f.features(thetas[f], support.groups[f.group]).T @ merged[f]
            for f in cast(list[DotProduct], others)
        }

    def __call__(self, strands: Strands) -> Prediction:
        """In single precision, but for the few rows where that could show.

        BLAS rounds a row by its place among the others, which must not change what is written.
        """
        encoder = self._model.encoder
        groups = encoder.scaled(encoder.recipe.sequence(heads(strands)))
        outside = self._model.outside(strands.text, self._cations)
        result = self._predict(groups, outside, "f4")
        close = np.abs(result.model_sd_c - FAR_SD_C) < SLACK_C
        for name, value in (("tm_c", result.tm_c), ("tm_sd_c", result.sd_c)):
            close |= rounded(name, value - SLACK_C) != rounded(name, value + SLACK_C)
        if close.any():
            again = self._predict({k: v[close] for k, v in groups.items()}, outside[close], "f8")
            for whole, values in zip(result, again, strict=True):
                whole[close] = values
        return result

    def _predict(self, groups: dict[str, Floats], outside: Mask, precision: str) -> Prediction:
        near, n = self._stationary, len(outside)
        right, weights, nearby = self._operands[precision]
        left = near.left(self._thetas[near], groups[near.group]).astype(precision)
        sums, local = np.empty((n, weights.shape[1])), np.empty(n)
        for begin in range(0, n, TILE):
            tile = slice(begin, begin + TILE)
            covariance = near.profile(left[tile] @ right)
            sums[tile] = covariance @ weights
            local[tile] = np.square(covariance, out=covariance) @ nearby
        for factor, slopes in self._slopes.items():
            sums += factor.features(self._thetas[factor], groups[factor.group]) @ slopes
        new = Inputs(groups, self._conditions, np.arange(n), np.zeros(n, np.int64))
        return self._model.finish(new, sums, local, outside)


def predict_directly(model: TmModel, sequences: Text, conditions: Conditions) -> Prediction:
    """The same, in double precision and with nothing merged. It costs the same for any buffers."""
    new = model.encoder.inputs(sequences, conditions)
    terms = list(model.kernel.term_matrices(new, model.inputs.take(model.support)))
    sums, local = reduce(np.add, terms) @ model.weights, np.square(terms[0]) @ model.local
    return model.finish(new, sums, local, model.outside(sequences, conditions.cations))


def predict_rows(model: TmModel, sequences: Text, conditions: Conditions) -> Prediction:
    n = len(sequences)
    result = Prediction(np.empty(n), np.empty(n), np.empty(n), np.empty(n, bool))

    def fill(chosen: Mask, predict: Callable[[Ints], Prediction]) -> None:
        for rows in np.array_split(np.flatnonzero(chosen), chosen.sum() // BATCH + 1):
            for whole, values in zip(result, predict(rows), strict=True):
                whole[rows] = values

    def directly(form: TmModel) -> Callable[[Ints], Prediction]:
        return lambda rows: predict_directly(form, sequences[rows], conditions.take(rows))

    def in_buffer(i: int) -> Callable[[Ints], Prediction]:
        predictor = BufferPredictor(model, distinct.take(np.array([i])))
        return lambda rows: predictor(Strands.of(sequences[rows]))

    new = conditions.study == NEW_STUDY
    if not new.all():  # The stored weights serve new studies only.
        fill(~new, directly(model.plain()))
    distinct, index = distinct_conditions(conditions)
    buffers = np.unique(index[new])
    if len(buffers) > FEW_BUFFERS:
        fill(new, directly(model))
    else:
        for i in buffers:
            fill(index == i, in_buffer(i))
    return result

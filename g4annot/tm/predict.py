"""Predicting Tm: for very many sequences in one buffer, or for rows with a buffer each."""

from collections.abc import Callable

import numpy as np

from g4annot.text import Floats, Ints, Text
from g4annot.tm.encoding import distinct_conditions, distinct_strands
from g4annot.tm.features import Conditions
from g4annot.tm.kernels import DotProduct, Factor, Inputs, SquaredExponential, sum_by
from g4annot.tm.model import Prediction, TmModel

# BLAS rounds by the shape of its operands. Tiles of one shape, which every kernel width divides,
# give a sequence the same single-precision result whatever is predicted along with it.
TILE = 192
BATCH = 16 * TILE
FEW_BUFFERS = 30

Basis = Callable[[Floats], Floats]


class BufferPredictor:
    """With the buffer fixed, all measurements of one sequence merge into one weight."""

    def __init__(self, model: TmModel, conditions: Conditions) -> None:
        """`conditions` has one row."""
        self._model, self._cations = model, conditions.cations
        kernel, support = model.kernel, model.inputs.take(model.support)
        self._groups = model.encoder.scaled(model.encoder.recipe.conditions(conditions))
        parts = {
            f: f.matrix(theta, self._groups[f.group], support.groups[f.group])[0]
            for f, theta in kernel.thetas.items()
            if f not in kernel.terms
        }
        self._terms = []
        for factor, strength in kernel.on_conditions(parts).items():
            known = support.groups[factor.group]
            weights = strength[support.condition, None] * model.weights
            merged = sum_by(weights, support.sequence, len(known))
            self._terms.append(
                (factor.group, *_expansion(factor, kernel.thetas[factor], known, merged))
            )

    def __call__(self, sequences: Text) -> Prediction:
        strands, index = distinct_strands(sequences)
        encoder, n = self._model.encoder, len(strands)
        groups = encoder.scaled(encoder.recipe.sequence(strands))
        sums = np.zeros((-(-n // TILE), TILE, self._model.weights.shape[1]), np.float32)
        for group, prepare, apply in self._terms:
            prepared = prepare(groups[group])
            tiles = np.zeros((len(sums), TILE, prepared.shape[1]), np.float32)
            tiles.reshape(-1, prepared.shape[1])[:n] = prepared
            for tile, total in zip(tiles, sums, strict=True):
                total += apply(tile)
        mean, explained = _mean_and_explained(sums.reshape(-1, sums.shape[2])[:n].astype(float))
        new = Inputs(groups, self._groups, index, np.zeros_like(index))
        outside = self._model.outside(sequences, self._cations)
        return self._model.finish(new, mean[index], explained[index], outside)


def _expansion(
    factor: Factor, theta: Floats, known: Floats, weights: Floats
) -> tuple[Basis, Basis]:
    """`factor.matrix(theta, new, known) @ weights` in two steps, the second in single precision."""
    if isinstance(factor, SquaredExponential):
        right, single = factor.right(theta, known).T.astype("f4", "C"), weights.astype("f4")
        return lambda a: factor.left(theta, a), lambda tile: factor.profile(tile @ right) @ single
    assert isinstance(factor, DotProduct)
    slopes = (factor.features(theta, known).T @ weights).astype("f4")
    return lambda a: factor.features(theta, a), lambda tile: tile @ slopes


def _mean_and_explained(sums: Floats) -> tuple[Floats, Floats]:
    return sums[:, 0], np.einsum("ij,ij->i", sums[:, 1:], sums[:, 1:])


def predict_directly(model: TmModel, sequences: Text, conditions: Conditions) -> Prediction:
    """The same, in double precision and with nothing merged. It costs the same for any buffers."""
    new = model.encoder.inputs(sequences, conditions)
    sums = model.kernel.matrix(new, model.inputs.take(model.support)) @ model.weights
    outside = model.outside(sequences, conditions.cations)
    return model.finish(new, *_mean_and_explained(sums), outside)


def predict_rows(model: TmModel, sequences: Text, conditions: Conditions) -> Prediction:
    distinct, index = distinct_conditions(conditions)
    n = len(index)
    result = Prediction(np.empty(n), np.empty(n), np.empty(n), np.empty(n, bool))

    def fill(chosen: Ints, predict: Callable[[Ints], Prediction]) -> None:
        for begin in range(0, len(chosen), BATCH):
            rows = chosen[begin : begin + BATCH]
            for whole, values in zip(result, predict(rows), strict=True):
                whole[rows] = values

    def in_buffer(i: int) -> Callable[[Ints], Prediction]:
        predictor = BufferPredictor(model, distinct.take(np.array([i])))
        return lambda rows: predictor(sequences[rows])

    if len(distinct.study) > FEW_BUFFERS:
        fill(np.arange(n), lambda r: predict_directly(model, sequences[r], conditions.take(r)))
    else:
        for i in range(len(distinct.study)):
            fill(np.flatnonzero(index == i), in_buffer(i))
    return result

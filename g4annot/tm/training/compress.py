"""The low-rank form of the variance. The exact one would take longer than the rest of a scan."""

from dataclasses import replace
from functools import reduce

import numpy as np
from scipy.linalg import cho_factor, cho_solve, eigh

from g4annot.tm.features import Conditions
from g4annot.tm.model import TmModel
from g4annot.tm.training.probes import STANDARD, mutants, random_motifs

LOW_RANK_ERROR_C = 0.25
_PROBES = 2000  # of each kind
_WIDTHS = (32, 48, 64, 96, 128, 256, 512)  # with the mean's column, whole vectors of the CPU


def low_rank(model: TmModel, seed: int = 0) -> TmModel:
    """Keep the fewest directions that give the SD of probes within LOW_RANK_ERROR_C RMS.

    What the directions leave out is fitted by least squares as the model's `local` term.
    """
    if model.weights.shape[1] <= _WIDTHS[0]:
        return model
    random = np.random.default_rng(seed)
    rows = model.data[np.resize(random.permutation(len(model.data)), _PROBES)]
    standard, own = Conditions.standard(np.tile(STANDARD, (_PROBES, 1))), rows.anywhere
    shuffled = own.take(random.permutation(_PROBES))
    kinds = [
        (random_motifs(_PROBES, random), standard),
        (random_motifs(_PROBES, random), shuffled),
        (rows.sequence, standard),
        (rows.sequence, own),
        (mutants(rows.sequence, random), standard),
        (mutants(rows.sequence, random), shuffled),
    ]
    support, root = model.inputs.take(model.support), model.weights[:, 1:]
    near, explained = (
        np.empty((len(kinds), _PROBES, len(root))),
        np.empty((len(kinds), _PROBES, root.shape[1])),
    )
    prior = np.empty((len(kinds), _PROBES))
    for i, (sequences, conditions) in enumerate(kinds):
        new = model.encoder.inputs(sequences, conditions)
        terms = list(model.kernel.term_matrices(new, support))
        near[i], explained[i] = np.square(terms[0]), reduce(np.add, terms) @ root
        prior[i] = model.kernel.diagonals(new)[0] + model.noise["variance"]
    exact = prior - np.einsum("kij,kij->ki", explained, explained)

    directions = eigh(sum(part.T @ part for part in explained))[1][:, ::-1]
    gram = reduce(np.add, (part.T @ part for part in near))
    ridge = cho_factor(gram + 1e-6 * np.diag(gram).mean() * np.eye(len(gram)))
    for width in _WIDTHS:
        kept = directions[:, : width - 1]
        missed = prior - np.square(explained @ kept).sum(2) - exact
        local = cho_solve(ridge, np.einsum("kij,ki->j", near, missed))
        approximate = np.maximum(exact + missed - np.maximum(near @ local, 0), 0)
        error = np.sqrt(approximate) - np.sqrt(np.maximum(exact, 0))
        if np.sqrt(np.square(error).mean()) <= LOW_RANK_ERROR_C:
            weights = np.column_stack([model.weights[:, 0], root @ kept])
            return replace(model, weights=weights, local=local)
    return model

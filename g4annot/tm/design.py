"""Active learning (section 2.4): the measurements that would teach the most about a set.

A Gaussian process's variance depends on where it was measured and not on what was found, so picks
can be scored before any is made.
"""

from typing import NamedTuple

import numpy as np

from g4annot.text import Floats, Ints, Text
from g4annot.tm.features import Conditions
from g4annot.tm.model import TmModel

MAX_PAIRS = 125_000_000  # Past this many, the entropy is that of a sample of the candidates.
MAX_CANDIDATES = 50_000  # Past this many, picks come from a sample too.
RANDOM_DRAWS = 20
_ROWS = 256


class Picks(NamedTuple):
    """The falls are in nats, and cumulative."""

    rows: Ints
    entropy_fall: Floats
    random_fall: Floats


class _Belief:
    """The posterior over the candidates' true Tm. The first `n_targets` make up the entropy."""

    def __init__(self, model: TmModel, sequences: Text, conditions: Conditions) -> None:
        self._kernel, root = model.kernel, model.plain().weights[:, 1:]
        support, n = model.inputs.take(model.support), len(sequences)
        self._inputs = model.encoder.inputs(sequences, conditions)
        self._explained = np.empty((n, root.shape[1]), np.float32)
        for begin in range(0, n, 8 * _ROWS):
            rows = slice(begin, begin + 8 * _ROWS)
            self._explained[rows] = self._kernel.matrix(self._inputs.take(rows), support) @ root
        total, shared = self._kernel.diagonals(self._inputs)
        explained = np.einsum("ij,ij->i", self._explained, self._explained, dtype=float)
        self.variance = np.maximum(shared - explained, 0)
        self.noise = total - shared + model.noise["variance"]
        self.n_targets = min(n, MAX_PAIRS // n)

    def covariance(self, rows: Ints | slice, columns: Ints | slice) -> Floats:
        prior = self._kernel.matrix(
            self._inputs.take(rows), self._inputs.take(columns), shared=True
        )
        return prior - self._explained[rows] @ self._explained[columns].T

    def falls(self, picks: Ints) -> Floats:
        """The fall in mean entropy (equation 18) after each of a series of measurements."""
        lower = np.linalg.cholesky(self.covariance(picks, picks) + np.diag(self.noise[picks]))
        targets = slice(self.n_targets)
        learnt = np.linalg.solve(lower, self.covariance(picks, targets)) ** 2
        before = (self.variance + self.noise)[targets]
        return -np.log1p(-learnt.cumsum(0) / before).mean(1) / 2


def suggest(model: TmModel, sequences: Text, conditions: Conditions, n: int, seed: int) -> Picks:
    """Pick greedily. Candidates are distinct, and each is taken as measured in a new laboratory."""
    random = np.random.default_rng(seed)
    pool = random.permutation(len(sequences))[:MAX_CANDIDATES]
    belief = _Belief(model, sequences[pool], conditions.take(pool))
    n, targets = min(n, len(pool)), slice(belief.n_targets)
    blocks = [slice(begin, begin + _ROWS) for begin in range(0, len(pool), _ROWS)]
    covariance = np.empty((len(pool), belief.n_targets), np.float32)
    for begin in range(0, len(pool), 8 * _ROWS):
        covariance[begin : begin + 8 * _ROWS] = belief.covariance(
            slice(begin, begin + 8 * _ROWS), targets
        )

    picks: list[int] = []
    updates = np.zeros((0, len(pool)))
    for _ in range(n):
        spread = (belief.variance + belief.noise - np.square(updates).sum(0)).astype(np.float32)
        gain = np.empty(len(pool))
        for rows in blocks:
            learnt = np.square(covariance[rows]) / spread[targets] / spread[rows, None]
            gain[rows] = -np.log1p(-learnt).mean(1)
        gain[picks] = -np.inf
        picks.append(pick := int(gain.argmax()))
        column = belief.covariance(np.array([pick]), slice(None))[0] - updates[:, pick] @ updates
        updates = np.vstack([updates, column / np.sqrt(spread[pick])])
        update = updates[-1].astype(np.float32)
        for rows in blocks:
            covariance[rows] -= np.outer(update[rows], update[targets])

    draws = [belief.falls(random.choice(len(pool), n, replace=False)) for _ in range(RANDOM_DRAWS)]
    return Picks(pool[picks], belief.falls(np.array(picks)), np.mean(draws, axis=0))

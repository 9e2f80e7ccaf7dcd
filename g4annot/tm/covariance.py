"""The linear algebra of a Gaussian process whose observations are Gaussian sites.

With A the inverse of the prior covariance plus the sites' variances, `solve` gives A times the
sites' means, and the diagonal of A. That is all that expectation propagation needs.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_solve, cholesky, eigh, lapack, solve_triangular

from g4annot.text import Floats, Ints
from g4annot.tm.kernels import Inputs, Kernel

MAX_DENSE = 5000
INDUCING = 2000
_BLOCK = 1000
_JITTER = 1e-10


class Gaussians(NamedTuple):
    mean: Floats
    variance: Floats


class Posterior(NamedTuple):
    """For k between new rows and the `support`: mean = k alpha, variance = prior - |k root|^2."""

    support: Ints
    alpha: Floats
    root: Floats


def inverse_root(covariance: Floats, site_variance: Floats) -> Floats:
    """The lower triangular W for which A = W'W."""
    total = covariance.copy().T  # The order that LAPACK works in.
    np.fill_diagonal(total, np.diag(covariance) * (1 + _JITTER) + site_variance)
    lower = cholesky(total, lower=True, overwrite_a=True, check_finite=False)
    return lapack.dtrtri(lower, lower=True, overwrite_c=True)[0]


class Dense:
    def __init__(self, kernel: Kernel, inputs: Inputs) -> None:
        self._covariance = kernel.matrix(inputs, inputs)

    def solve(self, sites: Gaussians) -> tuple[Floats, Floats]:
        _, alpha, root = self.posterior(sites)
        return alpha, np.einsum("ij,ij->i", root, root)

    def posterior(self, sites: Gaussians) -> Posterior:
        root = inverse_root(self._covariance, sites.variance).T
        return Posterior(np.arange(len(root)), root @ (sites.mean @ root), root)


class Sparse:
    """Time and memory linear in the rows: PITC (Quiñonero-Candela and Rasmussen 2005).

    Blocks of rows from one study are exact within themselves, and inform each other only through
    the function that all studies share, at a sample of inducing rows.
    """

    def __init__(self, kernel: Kernel, inputs: Inputs, study: Ints, inducing: int = INDUCING):
        n = len(study)
        self._support = np.sort(np.random.default_rng(0).permutation(n)[:inducing])
        support = inputs.take(self._support)
        values, vectors = eigh(kernel.matrix(support, support, shared=True))
        keep = values > 1e-9 * values[-1]
        self._whiten = vectors[:, keep] / np.sqrt(values[keep])
        self._blocks = []
        for rows in np.array_split(np.lexsort((inputs.sequence, study)), n // _BLOCK + 1):
            block = inputs.take(rows)
            basis = kernel.matrix(block, support, shared=True) @ self._whiten
            self._blocks.append((rows, basis, kernel.matrix(block, block) - basis @ basis.T))

    def solve(self, sites: Gaussians) -> tuple[Floats, Floats]:
        lower, weights = self._weights(sites)
        alpha, diagonal = np.empty((2, len(sites.mean)))
        for rows, basis, residual in self._blocks:
            root = inverse_root(residual, sites.variance[rows])
            inverse = root.T @ root
            alpha[rows] = inverse @ (sites.mean[rows] - basis @ weights)
            explained = solve_triangular(lower, (inverse @ basis).T, lower=True, check_finite=False)
            diagonal[rows] = np.diag(inverse) - np.square(explained).sum(0)
        return alpha, diagonal

    def posterior(self, sites: Gaussians) -> Posterior:
        lower, weights = self._weights(sites)
        precision, vectors = eigh(lower @ lower.T)
        root = self._whiten @ (vectors * np.sqrt(np.maximum(1 - 1 / precision, 0)))
        return Posterior(self._support, self._whiten @ weights, root)

    def _weights(self, sites: Gaussians) -> tuple[Floats, Floats]:
        """The posterior of the basis functions' weights: its precision's root, and its mean."""
        precision, pull = np.eye(self._whiten.shape[1]), np.zeros(self._whiten.shape[1])
        for rows, basis, residual in self._blocks:
            root = inverse_root(residual, sites.variance[rows])
            scaled = root @ basis
            precision += scaled.T @ scaled
            pull += (root @ sites.mean[rows]) @ scaled
        lower = cholesky(precision, lower=True)
        return lower, cho_solve((lower, True), pull)


def covariance_of(kernel: Kernel, inputs: Inputs, study: Ints) -> Dense | Sparse:
    return Dense(kernel, inputs) if len(study) <= MAX_DENSE else Sparse(kernel, inputs, study)

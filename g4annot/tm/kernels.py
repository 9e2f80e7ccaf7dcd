"""Covariance functions, as sums of (a factor on sequences) x (factors on conditions).

Measurements share sequences and conditions, so each factor is worked out on the distinct ones only.
Hyperparameters are logarithms throughout. A factor's `gradient` is that of
`sum(weight * matrix(theta, x, x))`, which is all that the marginal likelihood needs.
"""

import math
import operator
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from g4annot.compiled import abreast, compiled
from g4annot.text import Floats, Ints, Rows


class Gamma(NamedTuple):
    shape: float
    scale: float

    @property
    def typical(self) -> float:
        return self.shape * self.scale

    def log_density(self, theta: Floats) -> tuple[Floats, Floats]:
        """Of the parameter itself, up to a constant, and its slope in the logarithm."""
        value = np.exp(theta) / self.scale
        return (self.shape - 1) * theta - value, self.shape - 1 - value


class LogNormal(NamedTuple):
    typical: float
    sd: float

    def log_density(self, theta: Floats) -> tuple[Floats, Floats]:
        z = (theta - np.log(self.typical)) / self.sd
        return -(z**2) / 2 - theta, -z / self.sd - 1


Prior = Gamma | LogNormal


class Inputs(NamedTuple):
    """Each group of features is (distinct values, features); the indexes give each row's."""

    of_sequences: dict[str, Floats]
    of_conditions: dict[str, Floats]
    sequence: Ints
    condition: Ints

    @property
    def groups(self) -> dict[str, Floats]:
        return self.of_sequences | self.of_conditions

    def take(self, rows: Rows) -> "Inputs":
        sequences, sequence = np.unique(self.sequence[rows], return_inverse=True)
        conditions, condition = np.unique(self.condition[rows], return_inverse=True)
        return Inputs(
            {name: values[sequences] for name, values in self.of_sequences.items()},
            {name: values[conditions] for name, values in self.of_conditions.items()},
            sequence,
            condition,
        )

    def to_arrays(self) -> dict[str, Any]:
        return {
            **{f"sequences/{name}": values for name, values in self.of_sequences.items()},
            **{f"conditions/{name}": values for name, values in self.of_conditions.items()},
            "index": np.array([self.sequence, self.condition]),
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any]) -> "Inputs":
        def under(folder: str) -> dict[str, Floats]:
            return {k.removeprefix(folder): v for k, v in arrays.items() if k.startswith(folder)}

        return cls(under("sequences/"), under("conditions/"), *arrays["index"])


@dataclass(frozen=True, eq=False)
class Factor:
    """`group` names the features that it reads."""

    group: str
    prior: Prior = field(default=LogNormal(1, 1))

    def names(self, features: list[str]) -> list[str]:
        """One for each hyperparameter."""
        return []

    def matrix(self, theta: Floats, a: Floats, b: Floats) -> Floats:
        raise NotImplementedError

    def diagonal(self, theta: Floats, a: Floats) -> Floats:
        return np.ones(len(a))

    def gradient(self, theta: Floats, a: Floats, weight: Floats) -> Floats:
        return np.zeros(0)


@dataclass(frozen=True, eq=False)
class Amplitude(Factor):
    name: str = "amplitude"

    def names(self, features: list[str]) -> list[str]:
        return [self.name]

    def matrix(self, theta: Floats, a: Floats, b: Floats) -> Floats:
        return np.broadcast_to(np.exp(2 * theta), (len(a), len(b)))

    def diagonal(self, theta: Floats, a: Floats) -> Floats:
        return np.broadcast_to(np.exp(2 * theta), len(a))

    def gradient(self, theta: Floats, a: Floats, weight: Floats) -> Floats:
        return 2 * np.exp(2 * theta) * weight.sum()


class SameStudy(Factor):
    def matrix(self, theta: Floats, a: Floats, b: Floats) -> Floats:
        return (a == b.T).astype(float)


class DotProduct(Factor):
    """Equation 10. `features` maps inputs to the vectors whose dot product this is."""

    def features(self, theta: Floats, a: Floats) -> Floats:
        return a

    def matrix(self, theta: Floats, a: Floats, b: Floats) -> Floats:
        return self.features(theta, a) @ self.features(theta, b).T

    def diagonal(self, theta: Floats, a: Floats) -> Floats:
        return np.square(self.features(theta, a)).sum(1)


class Constant(DotProduct):
    def features(self, theta: Floats, a: Floats) -> Floats:
        return np.ones((len(a), 1))


class Linear(DotProduct):
    """An intercept, and a slope with its own prior SD for each feature."""

    def names(self, features: list[str]) -> list[str]:
        return [f"{self.group} slope: {feature}" for feature in features]

    def features(self, theta: Floats, a: Floats) -> Floats:
        return np.column_stack([np.ones(len(a)), a * np.exp(theta)])

    def gradient(self, theta: Floats, a: Floats, weight: Floats) -> Floats:
        scaled = a * np.exp(theta)
        return 2 * (scaled * (weight @ scaled)).sum(0)


class SquaredExponential(Factor):
    """Equations 7 and 9: a length scale for each feature."""

    def names(self, features: list[str]) -> list[str]:
        return [f"{self.group} length: {feature}" for feature in features]

    def left(self, theta: Floats, a: Floats) -> Floats:
        """`left(a) @ right(b).T` is the squared distance, in one BLAS call."""
        scaled = a * np.exp(-theta)
        return np.column_stack([scaled, np.square(scaled).sum(1), np.ones(len(a))])

    def right(self, theta: Floats, b: Floats) -> Floats:
        scaled = b * np.exp(-theta)
        return np.column_stack([-2 * scaled, np.ones(len(b)), np.square(scaled).sum(1)])

    def profile(self, squared: Floats) -> Floats:
        """The covariance at each squared distance. It overwrites its argument."""
        squared *= -0.5
        return np.exp(squared, out=squared)

    def decay(self, squared: Floats) -> Floats:
        """-2 times the slope of `profile`."""
        return self.profile(squared)

    def _squared(self, theta: Floats, a: Floats, b: Floats) -> Floats:
        return self.left(theta, a) @ self.right(theta, b).T

    def matrix(self, theta: Floats, a: Floats, b: Floats) -> Floats:
        return self.profile(self._squared(theta, a, b))

    def gradient(self, theta: Floats, a: Floats, weight: Floats) -> Floats:
        scaled, pull = a * np.exp(-theta), weight * self.decay(self._squared(theta, a, a))
        return 2 * (pull.sum(1) @ scaled**2 - (scaled * (pull @ scaled)).sum(0))


class Matern(SquaredExponential):
    """(1 + r) exp(-r): the Matérn 3/2, rougher and with longer tails."""

    def profile(self, squared: Floats) -> Floats:
        if squared.dtype == np.float32:
            return _matern(squared.ravel()).reshape(squared.shape)
        distance = np.sqrt(np.abs(squared, out=squared), out=squared)
        with np.errstate(over="ignore"):
            growth = np.exp(distance)
        distance += 1
        return np.divide(distance, growth, out=distance)

    def decay(self, squared: Floats) -> Floats:
        return np.exp(-np.sqrt(np.abs(squared)))


_SERIES = np.array([1 / (math.factorial(k) * 4**k) for k in range(10, -1, -1)], np.float32)


@compiled(after=10_000_000)
def _matern(squared: Floats) -> Floats:
    """To single precision, with exp(r) as the fourth power of a series, which is much faster."""
    covariance = np.empty_like(squared)
    for i in abreast(0, len(squared)):
        distance = np.sqrt(np.minimum(np.abs(squared[i]), np.float32(2500)))
        root = _SERIES[0]
        for coefficient in _SERIES[1:]:
            root = root * distance + coefficient
        covariance[i] = (distance + np.float32(1)) / np.square(np.square(root))
    return covariance


Product = tuple[Factor, ...]


@dataclass(frozen=True)
class Kernel:
    """`terms` has each factor on sequences, with the products on conditions that multiply it.

    The first factor is stationary and the others are dot products.
    """

    terms: dict[Factor, list[Product]]
    features: dict[str, list[str]]  # the names in each group
    theta: Floats

    @classmethod
    def at_priors(
        cls, terms: dict[Factor, list[Product]], features: dict[str, list[str]]
    ) -> "Kernel":
        priors = cls(terms, features, np.zeros(0)).priors
        return cls(terms, features, np.log([prior.typical for prior in priors]))

    @property
    def factors(self) -> list[Factor]:
        """Each once, though it may stand in several terms."""
        others = (f for products in self.terms.values() for product in products for f in product)
        return list(dict.fromkeys([*self.terms, *others]))

    @property
    def names(self) -> list[str]:
        names = [name for f in self.factors for name in f.names(self.features[f.group])]
        return [name + "'" * names[:i].count(name) for i, name in enumerate(names)]

    @property
    def priors(self) -> list[Prior]:
        return [f.prior for f in self.factors for _ in f.names(self.features[f.group])]

    @property
    def thetas(self) -> dict[Factor, Floats]:
        edges = accumulate((len(f.names(self.features[f.group])) for f in self.factors), initial=0)
        return {f: self.theta[a:b] for f, (a, b) in zip(self.factors, pairwise(edges), strict=True)}

    def parts(self, a: Inputs, b: Inputs) -> dict[Factor, Floats]:
        """Each factor between the distinct values of `a` and of `b`."""
        return {
            f: f.matrix(t, a.groups[f.group], b.groups[f.group]) for f, t in self.thetas.items()
        }

    def on_conditions(
        self, parts: dict[Factor, Floats], shared: bool = False
    ) -> dict[Factor, Floats]:
        """What multiplies each factor on sequences. `shared` leaves out what is one study's own."""
        return {
            factor: reduce(
                np.add,
                (
                    reduce(np.multiply, map(parts.__getitem__, product))
                    for product in products
                    if not (shared and any(isinstance(f, SameStudy) for f in product))
                ),
            )
            for factor, products in self.terms.items()
        }

    def term_matrices(self, a: Inputs, b: Inputs, shared: bool = False) -> Iterator[Floats]:
        """Each term in turn, between the rows of `a` and of `b`."""
        parts = self.parts(a, b)
        for factor, conditions in self.on_conditions(parts, shared).items():
            term = spread(parts[factor], a.sequence, b.sequence)
            term *= spread(conditions, a.condition, b.condition)
            yield term

    def matrix(self, a: Inputs, b: Inputs, shared: bool = False) -> Floats:
        return reduce(operator.iadd, self.term_matrices(a, b, shared))

    def diagonals(self, a: Inputs) -> tuple[Floats, Floats]:
        """Each row's prior variance: in all, and without what is one study's own."""
        parts = {f: f.diagonal(theta, a.groups[f.group]) for f, theta in self.thetas.items()}
        total, shared = (
            np.sum([parts[f][a.sequence] * c[a.condition] for f, c in terms.items()], axis=0)
            for terms in (self.on_conditions(parts), self.on_conditions(parts, shared=True))
        )
        return total, shared

    def gradient(self, a: Inputs, weight: Floats) -> Floats:
        """Of `sum(weight * matrix(a, a))`, for a symmetric weight."""
        parts = self.parts(a, a)
        weights = {factor: np.zeros(part.shape) for factor, part in parts.items()}
        for factor, conditions in self.on_conditions(parts).items():
            by_condition = weight * spread(conditions, a.condition, a.condition)
            weights[factor] += _gather(by_condition, a.sequence)
            by_sequence = weight * spread(parts[factor], a.sequence, a.sequence)
            gathered = _gather(by_sequence, a.condition)
            for product in self.terms[factor]:
                for f in product:
                    others = (parts[other] for other in product if other is not f)
                    weights[f] += reduce(np.multiply, others, gathered)
        thetas = self.thetas.items()
        return np.concatenate([f.gradient(t, a.groups[f.group], weights[f]) for f, t in thetas])


def spread(matrix: Floats, rows: Ints, columns: Ints) -> Floats:
    return matrix.take(columns, axis=1).take(rows, axis=0)


def sum_by(matrix: Floats, index: Ints) -> Floats:
    """For each value of the index, of which none is skipped, the sum of the rows that have it."""
    order = np.argsort(index, kind="stable")
    return np.add.reduceat(matrix[order], np.flatnonzero(np.diff(index[order], prepend=-1)))


def _gather(matrix: Floats, index: Ints) -> Floats:
    """`sum_by` along both axes, of a large symmetric matrix."""
    from scipy.sparse import csr_array

    members = csr_array((np.ones(len(index)), (index, np.arange(len(index)))))
    return members @ (members @ matrix).T

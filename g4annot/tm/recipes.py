"""The two models: the paper's, and the shipped one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from g4annot.motifs.strands import Strands
from g4annot.text import Floats
from g4annot.tm import features
from g4annot.tm.features import Conditions, Groups
from g4annot.tm.kernels import (
    Amplitude,
    Constant,
    DotProduct,
    Factor,
    Gamma,
    Linear,
    LogNormal,
    Matern,
    Prior,
    Product,
    SameStudy,
    SquaredExponential,
)

# From a group's training values (rows, features): its centre, scale, lower and upper limit.
Scaler = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Recipe:
    sequence: Callable[[Strands], Groups]
    conditions: Callable[[Conditions], Groups]
    scalers: Mapping[str, Scaler]  # Other groups go in as they are.
    terms: dict[Factor, list[Product]]
    noise: Prior
    outlier_sd: float
    learns_mixture: bool  # If not, hyperparameters are those of Gaussian noise.
    steps: int  # of gradient ascent, at most
    tree_share: float = 0  # of boosted trees in the mean


def _to_plus_minus_5(values: Floats) -> Floats:
    low, high = values.min(0), values.max(0)
    unlimited = np.full(len(low), np.inf)
    return np.array(
        [(low + high) / 2, np.where(high > low, high - low, 10) / 10, -unlimited, unlimited]
    )


def _standardised(values: Floats) -> Floats:
    unlimited = np.full(values.shape[1], np.inf)
    return np.array([values.mean(0), np.maximum(values.std(0), 0.15), -unlimited, unlimited])


def _within_range(values: Floats) -> Floats:
    """A straight line is not followed past the data."""
    return np.array([*_standardised(values)[:2], values.min(0), values.max(0)])


def _stegle(spectrum: bool) -> Recipe:
    """Equation 11, with the hyperpriors of section 2.1 and the outlier level of section 2.2."""
    length = Gamma(4, 10)
    salts = Amplitude("salts", Gamma(2, 10), "A_c"), SquaredExponential("salts", length)
    terms: dict[Factor, list[Product]] = {
        SquaredExponential("features", length): [(Amplitude("salts", Gamma(2, 10), "A_f"), *salts)]
    }
    if spectrum:
        terms[DotProduct("spectrum")] = [(Amplitude("salts", Gamma(2, 0.5), "A_s"), *salts)]
    scalers = {"features": _to_plus_minus_5, "salts": _to_plus_minus_5}
    return Recipe(
        features.stegle_sequence,
        features.stegle_conditions,
        scalers,
        terms,
        noise=Gamma(2, 0.5),
        outlier_sd=1e4,
        learns_mixture=True,
        steps=150,
    )


def _fold() -> Recipe:
    """Each sequence's Tm is a straight line in log salt, which keeps it from turning down.

    Studies differ by an offset, in their response to salt, and smoothly from sequence to sequence.
    """

    def amplitude(name: str, typical: float) -> Amplitude:
        return Amplitude("salt", LogNormal(typical, 0.5), name)

    study, response = SameStudy("study"), Linear("response", LogNormal(0.5, 0.5))
    salt = Linear("salt", LogNormal(0.3, 0.5))
    terms: dict[Factor, list[Product]] = {
        Matern("features", LogNormal(2.5, 0.5)): [
            (amplitude("sequence", 8), response),
            (amplitude("medium by sequence", 3), SquaredExponential("medium", LogNormal(2, 0.5))),
            (amplitude("study by sequence", 4), study, response),
        ],
        Linear("trends", LogNormal(0.3, 1)): [(amplitude("trends", 3), salt)],
        Constant("trends"): [
            (amplitude("buffer", 5), Linear("buffer", LogNormal(0.6, 0.7))),
            (amplitude("salt curvature", 2), SquaredExponential("salt", LogNormal(2, 0.3))),
            (amplitude("medium", 3), SquaredExponential("medium", LogNormal(1, 0.5))),
            (amplitude("study", 3), study, Linear("salt", LogNormal(0.5, 0.5))),
        ],
    }
    scalers = {"features": _standardised, "trends": _within_range}
    return Recipe(
        features.fold_sequence,
        features.fold_conditions,
        scalers,
        terms,
        noise=LogNormal(2, 0.5),
        outlier_sd=15,
        learns_mixture=False,
        steps=40,
        tree_share=0.4,
    )


RECIPES = {"fold": _fold(), "stegle": _stegle(spectrum=True)}
# Section 3.2 reads feature relevance from this one, since the spectrum would share the credit.
STEGLE_WITHOUT_SPECTRUM = _stegle(spectrum=False)

"""The robust likelihood (equation 12) and the step likelihood for bounds (equation 17)."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_ndtr, logit

from g4annot.text import Floats, Ints
from g4annot.tm.covariance import Gaussians
from g4annot.tm.kernels import Prior
from g4annot.tm.measurements import EXACT


class Observations(NamedTuple):
    value: Floats  # less the prior mean
    bound: Ints


class Tilted(NamedTuple):
    """A cavity times the true likelihood: its moments, and the chance of an outlier."""

    log_mass: Floats
    mean: Floats
    variance: Floats
    outlier: Floats


def log_normal(residual: Floats, variance: Floats) -> Floats:
    return -(residual**2 / variance + np.log(2 * np.pi * variance)) / 2


@dataclass(frozen=True)
class Noise:
    """With probability `regular` a measurement's error has SD `sd`, and otherwise `outlier_sd`."""

    sd: float
    outlier_sd: float
    regular: float = 0.98

    def tilted(self, cavity: Gaussians, observed: Observations) -> Tilted:
        mean, variance = cavity
        residual = observed.value - mean

        total = variance + np.array([[self.sd], [self.outlier_sd]]) ** 2
        log_parts = np.log([[self.regular], [1 - self.regular]]) + log_normal(residual, total)
        log_mass = np.logaddexp(*log_parts)
        weight = np.exp(log_parts - log_mass)
        shifts = variance / total * residual
        shift = (weight * shifts).sum(0)
        spread = (weight * (variance * (1 - variance / total) + (shifts - shift) ** 2)).sum(0)
        mixture = log_mass, mean + shift, spread, weight[1]

        sd = np.sqrt(variance)
        z = -observed.bound * residual / sd
        hazard = np.exp(log_normal(z, np.ones(1)) - log_ndtr(z))
        kept = np.maximum(1 - hazard * (hazard + z), 1e-4)
        step = log_ndtr(z), mean + observed.bound * sd * hazard, variance * kept, 0 * z
        return Tilted(*np.where(observed.bound == EXACT, mixture, step))

    def refitted(self, cavity: Gaussians, observed: Observations, prior: Prior) -> "Noise":
        """At a fixed point of EP, the evidence has the same slope as the summed log masses."""

        def at(point: Floats) -> Noise:
            return replace(self, sd=float(np.exp(point[0])), regular=float(expit(point[1])))

        def objective(point: Floats) -> float:
            log_mass = at(point).tilted(cavity, observed).log_mass.sum()
            return -float(log_mass + prior.log_density(point[0])[0])

        start = [np.log(self.sd), logit(self.regular)]
        return at(minimize(objective, start, bounds=[(-3, 4), (0, 7)]).x)

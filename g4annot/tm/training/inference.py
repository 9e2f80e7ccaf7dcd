"""Expectation propagation (section 2.2), and the most probable hyperparameters (equation 5)."""

from dataclasses import replace

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize

from g4annot.text import Floats
from g4annot.tm.covariance import Dense, Gaussians, Sparse, inverse_root
from g4annot.tm.kernels import Inputs, Kernel, Prior
from g4annot.tm.measurements import EXACT
from g4annot.tm.recipes import Recipe
from g4annot.tm.training.likelihood import Noise, Observations

DAMPING = 0.5
WIDEST_SITE = 1000.0  # °C squared
ROUNDS = 4


def first_sites(observed: Observations, noise: Noise) -> Gaussians:
    """Gaussian noise, with bounds as vague measurements at their limits."""
    return Gaussians(observed.value, np.where(observed.bound == EXACT, noise.sd**2, 100.0))


def cavities(covariance: Dense | Sparse, sites: Gaussians) -> Gaussians:
    """What all other rows say of each row's true Tm."""
    alpha, diagonal = covariance.solve(sites)
    return Gaussians(sites.mean - alpha / diagonal, np.maximum(1 / diagonal - sites.variance, 1e-6))


def propagate(
    covariance: Dense | Sparse,
    observed: Observations,
    noise: Noise,
    sites: Gaussians,
    tolerance: float = 0.05,
    sweeps: int = 30,
) -> tuple[Gaussians, Gaussians]:
    """The sites and their cavities, once marginal means match within `tolerance` °C RMS.

    The mixture is not log-concave, so an update can ask for a negative precision. Such a site is
    made as wide as allowed and still matches the mean; damping does the rest.
    """
    for _ in range(sweeps):
        cavity = cavities(covariance, sites)
        tilted = noise.tilted(cavity, observed)
        precision, shift = 1 / sites.variance, sites.mean / sites.variance
        marginal = (shift + cavity.mean / cavity.variance) / (precision + 1 / cavity.variance)
        wanted = np.maximum(1 / tilted.variance - 1 / cavity.variance, 1 / WIDEST_SITE)
        wanted_shift = tilted.mean * wanted + (tilted.mean - cavity.mean) / cavity.variance
        precision += DAMPING * (wanted - precision)
        shift += DAMPING * (wanted_shift - shift)
        sites = Gaussians(shift / precision, 1 / precision)
        if np.sqrt(np.mean((marginal - tilted.mean) ** 2)) < tolerance:
            break
    return sites, cavity


def log_evidence(kernel: Kernel, inputs: Inputs, sites: Gaussians) -> tuple[float, Floats, Floats]:
    """Up to a constant, with its gradients in the kernel's theta and in the sites' variances.

    With the sites at a fixed point of EP, the first is the gradient of equation 16.
    """
    try:
        root = inverse_root(kernel.matrix(inputs, inputs), sites.variance)
    except np.linalg.LinAlgError:  # A search has stepped to where rounding swamps the noise.
        return -1e9, np.zeros(len(kernel.theta)), np.zeros(len(sites.mean))
    whitened = root @ sites.mean
    alpha, value = whitened @ root, np.log(np.diag(root)).sum() - whitened @ whitened / 2
    inverse = lapack.dlauum(root, lower=True, overwrite_c=True)[0]
    weight = np.outer(alpha, alpha) - inverse - np.tril(inverse, -1).T
    return value, kernel.gradient(inputs, weight) / 2, np.diag(weight) / 2


def log_prior(priors: list[Prior], theta: Floats) -> tuple[float, Floats]:
    values, slopes = np.array([p.log_density(t) for p, t in zip(priors, theta, strict=True)]).T
    return values.sum(), slopes


def most_probable(
    kernel: Kernel, inputs: Inputs, sites: Gaussians, noise_prior: Prior, steps: int
) -> tuple[Kernel, float]:
    """The best kernel, and the best factor on the sites' SDs."""
    sd = np.sqrt(np.median(sites.variance))

    def objective(point: Floats) -> tuple[float, Floats]:
        variance = sites.variance * np.exp(2 * point[-1]) / sd**2
        candidate = replace(kernel, theta=point[:-1])
        value, slope, noise_slope = log_evidence(candidate, inputs, Gaussians(sites.mean, variance))
        prior, prior_slope = log_prior([*kernel.priors, noise_prior], point)
        slope = np.append(slope, 2 * noise_slope @ variance) + prior_slope
        # For each row, because L-BFGS-B's first step is as long as the gradient.
        return -(value + prior) / len(variance), -slope / len(variance)

    start = np.append(kernel.theta, np.log(sd))
    bounds = [(-7, 7)] * len(kernel.theta) + [(-3, 4)]
    best = minimize(objective, start, jac=True, bounds=bounds, options={"maxiter": steps}).x
    return replace(kernel, theta=best[:-1]), float(np.exp(best[-1]) / sd)


def fit_hyperparameters(
    kernel: Kernel,
    noise: Noise,
    recipe: Recipe,
    inputs: Inputs,
    observed: Observations,
    robust: bool = True,
) -> tuple[Kernel, Noise]:
    """A Gaussian likelihood first; then, if `robust`, turns of EP and of gradient ascent."""
    prior = recipe.noise
    kernel, factor = most_probable(
        kernel, inputs, first_sites(observed, noise), prior, recipe.steps
    )
    noise = replace(noise, sd=noise.sd * factor)
    sites = first_sites(observed, noise)
    for _ in range(ROUNDS if robust and recipe.learns_mixture else 0):
        covariance = Dense(kernel, inputs)
        for _ in range(2):
            sites, cavity = propagate(covariance, observed, noise, sites, sweeps=4)
            noise = noise.refitted(cavity, observed, prior)
        kernel, _ = most_probable(kernel, inputs, sites, prior, 6)
    return kernel, noise

"""Which sequence features matter (section 3.2): restarts, and Hamiltonian Monte Carlo."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from tqdm import trange

from g4annot.settings.tm import TmTraining
from g4annot.text import Floats
from g4annot.tm.covariance import Dense
from g4annot.tm.measurements import Measurements
from g4annot.tm.recipes import STEGLE_WITHOUT_SPECTRUM
from g4annot.tm.training.fitting import Start
from g4annot.tm.training.inference import (
    first_sites,
    fit_hyperparameters,
    log_evidence,
    log_prior,
    propagate,
)

LEAPS = 20
_PREFIX = "features length: "


def explain(data: Measurements, training: TmTraining) -> dict[str, Any]:
    """Relevance is the inverse of a feature's length scale."""
    recipe, random = STEGLE_WITHOUT_SPECTRUM, np.random.default_rng(training.seed)
    encoder, kernel, noise, _, observed = Start.of(data, recipe)
    inputs = encoder.inputs(data.sequence, data.conditions)
    lengths = [i for i, name in enumerate(kernel.names) if name.startswith(_PREFIX)]

    optima = []
    for _ in trange(training.restarts, desc="Restarts", disable=None, leave=False):
        start = replace(kernel, theta=kernel.theta + random.uniform(-3, 1, len(kernel.theta)))
        optima.append(fit_hyperparameters(start, noise, recipe, inputs, observed))
    relevance = np.exp([-optimum.theta[lengths] for optimum, _ in optima])

    # The chain starts at the most typical optimum, and keeps that one's EP sites.
    kernel, noise = optima[np.abs(relevance - np.median(relevance, 0)).sum(1).argmin()]
    sites, _ = propagate(Dense(kernel, inputs), observed, noise, first_sites(observed, noise))

    def log_posterior(theta: Floats) -> tuple[float, Floats]:
        evidence, slope, _ = log_evidence(replace(kernel, theta=theta), inputs, sites)
        prior, prior_slope = log_prior(kernel.priors, theta)
        return evidence + prior + theta.sum(), slope + prior_slope + 1  # a density in logarithms

    samples, accepted = hamiltonian(log_posterior, kernel.theta, training.samples, random)
    return {
        "features": [kernel.names[i].removeprefix(_PREFIX) for i in lengths],
        "relevance_mean": relevance.mean(0).tolist(),
        "relevance_sd": relevance.std(0).tolist(),
        "correlations": np.corrcoef(np.exp(-samples[:, lengths]).T).tolist(),
        "accepted": accepted,
    }


def hamiltonian(
    log_density: Callable[[Floats], tuple[float, Floats]],
    start: Floats,
    n: int,
    random: np.random.Generator,
) -> tuple[Floats, float]:
    """`n` samples, after as many of burn-in that tune the step; and the share accepted."""
    point, (density, slope) = start, log_density(start)
    step, samples, chances = 0.05, [], []
    for i in trange(2 * n, desc="Sampling", disable=None, leave=False):
        momentum = random.standard_normal(len(point))
        energy = momentum @ momentum / 2 - density
        moved, new_density, new_slope, leap = point, density, slope, step * random.uniform(0.7, 1.3)
        for _ in range(LEAPS):
            momentum = momentum + leap / 2 * new_slope
            moved = moved + leap * momentum
            if np.abs(moved).max() > 20:  # It has diverged, and would overflow.
                new_density = -np.inf
                break
            new_density, new_slope = log_density(moved)
            momentum = momentum + leap / 2 * new_slope
        chance = np.exp(np.minimum(energy - (momentum @ momentum / 2 - new_density), 0))
        if random.random() < chance:
            point, density, slope = moved, new_density, new_slope
        if i < n:
            step *= np.exp((chance - 0.8) / np.sqrt(i + 1))
        samples.append(point)
        chances.append(chance)
    return np.array(samples[n:]), float(np.mean(chances[n:]))

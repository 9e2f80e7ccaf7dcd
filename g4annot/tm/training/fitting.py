"""From measurements to a model. Every choice here is made on the rows that it is given."""

from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from g4annot.text import Floats, Text
from g4annot.tm.encoding import Encoder
from g4annot.tm.features import Conditions
from g4annot.tm.kernels import Kernel
from g4annot.tm.measurements import EXACT, Measurements
from g4annot.tm.model import TmModel
from g4annot.tm.recipes import RECIPES, Recipe
from g4annot.tm.training.covariance import Posterior, covariance_of
from g4annot.tm.training.inference import first_sites, fit_hyperparameters, propagate
from g4annot.tm.training.likelihood import Gaussians, Noise, Observations

MAX_TUNING_ROWS = 2500
LOW_RANK_ERROR_C = 0.2
_RANK_STEP = 16


class Start(NamedTuple):
    """All that a fit begins from."""

    encoder: Encoder
    kernel: Kernel
    noise: Noise
    mean_c: float
    observed: Observations

    @classmethod
    def of(cls, data: Measurements, recipe: Recipe) -> "Start":
        encoder = Encoder.fitted(recipe, data.sequence, data.conditions)
        mean_c = float(data.tm_c.mean())
        return cls(
            encoder,
            Kernel.at_priors(recipe.terms, encoder.features),
            Noise(recipe.noise.typical, recipe.outlier_sd),
            mean_c,
            Observations(data.tm_c - mean_c, data.bound),
        )


class Fit(NamedTuple):
    """`left_out` is each row's prediction from all the others, with its own study's offset."""

    model: TmModel
    left_out: Gaussians
    outlier: Floats


def fit(data: Measurements, recipe: str, seed: int = 0, robust: bool = True) -> Fit:
    """The exact model. Not `robust`, it is the paper's standard GP, for rows with no bound."""
    encoder, kernel, noise, mean_c, observed = Start.of(data, RECIPES[recipe])
    inputs = encoder.inputs(data.sequence, data.conditions)
    tuning = np.sort(np.random.default_rng(seed).permutation(len(data))[:MAX_TUNING_ROWS])
    kernel, noise = fit_hyperparameters(
        kernel,
        noise,
        encoder.recipe,
        inputs.take(tuning),
        Observations(observed.value[tuning], observed.bound[tuning]),
        robust,
    )
    if not robust:
        noise = replace(noise, outlier_sd=noise.sd)
    covariance = covariance_of(kernel, inputs, data.conditions.study)
    sites, cavity = propagate(covariance, observed, noise, first_sites(observed, noise))
    tilted = noise.tilted(cavity, observed)
    posterior = covariance.posterior(sites)

    # The paper's outliers are discarded, not drawn from; milder ones do widen an interval.
    wild = 1 - noise.regular if noise.outlier_sd < 100 else 0
    variance = (1 - wild) * noise.sd**2 + wild * noise.outlier_sd**2
    model = TmModel(
        recipe=recipe,
        encoder=encoder,
        kernel=kernel,
        noise=asdict(noise) | {"variance": variance},
        data=data,
        sites=np.array(sites),
        mean_c=mean_c,
        support=posterior.support,
        weights=np.column_stack([posterior.alpha, posterior.root]),
    )
    outlier = np.where(data.bound == EXACT, tilted.outlier, 0)
    return Fit(model, Gaussians(cavity.mean + mean_c, cavity.variance), outlier)


def exact_posterior(model: TmModel) -> Posterior:
    covariance = covariance_of(model.kernel, model.inputs, model.data.conditions.study)
    return covariance.posterior(Gaussians(*model.sites))


def low_rank(model: TmModel, seed: int = 0) -> TmModel:
    """Keep the fewest directions of the variance that give the SD within LOW_RANK_ERROR_C RMS.

    That has to hold for each of three sets: random motifs and measured sequences in 100 mM K+, and
    measured rows in their own buffers.
    """
    random = np.random.default_rng(seed)
    measured = model.data[random.permutation(len(model.data))[:2000]]
    standard = np.tile([100.0, 0, 0, 0, 0], (2000, 1))
    sets = [
        (random_motifs(2000, random), standard),
        (measured.sequence, standard[: len(measured)]),
        (measured.sequence, measured.cations),
    ]
    support, root = model.inputs.take(model.support), model.weights[:, 1:]
    inputs = [model.encoder.inputs(s, Conditions.standard(cations)) for s, cations in sets]
    explained = [model.kernel.matrix(new, support) @ root for new in inputs]
    directions = eigh(sum(e.T @ e / len(e) for e in explained))[1][:, ::-1]

    worst = np.zeros(len(directions))
    for new, parts in zip(inputs, explained, strict=True):
        left = model.kernel.diagonal(new)[:, None] - np.cumsum((parts @ directions) ** 2, axis=1)
        sd = np.sqrt(np.maximum(left, 0) + model.noise["variance"])
        worst = np.maximum(worst, np.sqrt(np.mean((sd - sd[:, -1:]) ** 2, axis=0)))
    # With the mean's column, a whole number of vector widths.
    rank = (
        (int(np.argmax(worst <= LOW_RANK_ERROR_C)) + 1) // _RANK_STEP * _RANK_STEP + _RANK_STEP - 1
    )
    weights = np.column_stack([model.weights[:, 0], root @ directions[:, :rank]])
    return replace(model, weights=weights)


def random_motifs(n: int, random: np.random.Generator) -> Text:
    """Canonical motifs with about a genome's mix of runs and loops."""

    def motif() -> bytes:
        runs = ["G" * (2 + random.geometric(0.65)) for _ in range(3 + random.geometric(0.6))]
        loops = ["".join(random.choice(list("ACGT"), random.integers(1, 13))) for _ in runs[1:]]
        return "".join(run + loop for run, loop in zip(runs, [*loops, ""], strict=True)).encode()

    return Text.of(motif() for _ in range(n))

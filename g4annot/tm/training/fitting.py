"""From measurements to a model. Every choice here is made on the rows that it is given."""

from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np

from g4annot.text import Floats
from g4annot.tm.covariance import Gaussians, covariance_of
from g4annot.tm.encoding import Encoder
from g4annot.tm.kernels import Kernel
from g4annot.tm.measurements import EXACT, Measurements
from g4annot.tm.model import TmModel
from g4annot.tm.recipes import RECIPES, Recipe
from g4annot.tm.training.blend import blend_with_trees
from g4annot.tm.training.inference import first_sites, fit_hyperparameters, propagate
from g4annot.tm.training.likelihood import Noise, Observations

MAX_TUNING_ROWS = 2500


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
        inputs=inputs,
        sites=np.array(sites),
        mean_c=mean_c,
        support=posterior.support,
        weights=np.column_stack([posterior.alpha, posterior.root]),
        local=np.zeros(len(posterior.support)),
    )
    outlier = np.where(data.bound == EXACT, tilted.outlier, 0)
    if encoder.recipe.tree_share:
        model = blend_with_trees(model, seed)
    return Fit(model, Gaussians(cavity.mean + mean_c, cavity.variance), outlier)

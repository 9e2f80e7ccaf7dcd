"""A fitted Gaussian process, and its file."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from g4annot.modelfile import ModelFile, read_model
from g4annot.settings.common import StrPath
from g4annot.text import Floats, Ints, Mask, Text
from g4annot.tm.encoding import Encoder
from g4annot.tm.features import NEW_STUDY
from g4annot.tm.kernels import Inputs, Kernel
from g4annot.tm.measurements import Measurements
from g4annot.tm.recipes import RECIPES

SHIPPED = Path(__file__).with_name("tm.g4model")

FAR_SD_C = 10.0


class Prediction(NamedTuple):
    """`sd_c` is that of a new laboratory's measurement, and `model_sd_c` that of `tm_c` alone."""

    tm_c: Floats
    sd_c: Floats
    model_sd_c: Floats
    extrapolated: Mask


@dataclass(frozen=True)
class TmModel:
    """With k the covariance of a new row with the `support` rows, Tm is `mean_c + k weights[:, 0]`.

    The data explain `|k weights[:, 1:]|^2 + s^2 local` of its prior variance, where s is the
    stationary term of k. A few directions carry what all data say together, and `local` what near
    neighbours add. The exact variance follows from `data` and `sites`.
    """

    recipe: str
    encoder: Encoder
    kernel: Kernel
    noise: dict[str, float]  # sd, outlier_sd, regular, and the variance that an interval adds
    data: Measurements
    inputs: Inputs  # `data`, encoded
    sites: Floats  # (2, rows): mean and variance of EP's Gaussian stand-in for each measurement
    mean_c: float
    support: Ints
    weights: Floats
    local: Floats
    about: dict[str, Any] = field(default_factory=dict)

    def plain(self) -> "TmModel":
        """The process's own posterior: with no blend in the mean, and the variance in full."""
        from g4annot.tm.covariance import Gaussians, covariance_of

        covariance = covariance_of(self.kernel, self.inputs, self.data.conditions.study)
        _, alpha, root = covariance.posterior(Gaussians(*self.sites))
        return replace(self, weights=np.column_stack([alpha, root]), local=0 * self.local)

    def study_numbers(self, studies: Text) -> Ints:
        """As `Conditions` has them; NEW_STUDY for any that the model was not fitted to."""
        number = {study: i for i, study in enumerate(self.data.study.distinct()[0].tolist())}
        distinct, index = studies.distinct()
        return np.array([number.get(s, NEW_STUDY) for s in distinct.tolist()], np.int64)[index]

    def finish(self, new: Inputs, sums: Floats, local: Floats, outside: Mask) -> Prediction:
        """From `k weights` and `s^2 local` to degrees."""
        total, shared = self.kernel.diagonals(new)
        explained = np.einsum("ij,ij->i", sums[:, 1:], sums[:, 1:]) + np.maximum(local, 0)
        explained = np.minimum(explained, total)
        model_sd = np.sqrt(np.maximum(shared - explained, 0))
        sd = np.sqrt(total - explained + self.noise["variance"])
        return Prediction(self.mean_c + sums[:, 0], sd, model_sd, outside | (model_sd > FAR_SD_C))

    def outside(self, sequences: Text, cations: Floats) -> Mask:
        """Longer than any measured sequence, or in more or less salt than any measurement."""
        measured = self.data.cations
        return (
            (sequences.length > self.data.sequence.length.max())
            | (cations > measured.max(0)).any(1)
            | (cations[:, :4].sum(1) < measured[:, :4].sum(1).min())
        )

    def to_file(self) -> ModelFile:
        described = {
            "recipe": self.recipe,
            "features": self.encoder.features,
            "hyperparameters": dict(zip(self.kernel.names, np.exp(self.kernel.theta), strict=True)),
            "noise": self.noise,
            "mean_c": self.mean_c,
        }
        arrays = {
            **{name: getattr(self, name) for name in ("sites", "support", "weights", "local")},
            **{f"scaling_{name}": scaling for name, scaling in self.encoder.scalings.items()},
            **self.data.to_arrays(),
            **self.inputs.to_arrays(),
            "theta": self.kernel.theta,
        }
        return ModelFile("tm", self.about | described, arrays)

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        with read_model(path or SHIPPED, "tm", RECIPES) as file:
            about, arrays = file.about, dict(file.arrays)
            recipe = RECIPES[about["recipe"]]
            scalings = {name: arrays[f"scaling_{name}"] for name in recipe.scalers}
            model = cls(
                recipe=about["recipe"],
                encoder=Encoder(recipe, about["features"], scalings),
                kernel=Kernel(recipe.terms, about["features"], arrays["theta"]),
                noise=about["noise"],
                data=Measurements.from_arrays(arrays),
                inputs=Inputs.from_arrays(arrays),
                sites=arrays["sites"],
                mean_c=about["mean_c"],
                support=arrays["support"],
                weights=arrays["weights"],
                local=arrays["local"].reshape(len(arrays["weights"])),
                about=about,
            )
            # Parts that do not fit each other fail here, and not in the middle of a job.
            support = model.inputs.take(model.support)
            model.kernel.matrix(support.take(slice(1)), support) @ model.weights
            return model

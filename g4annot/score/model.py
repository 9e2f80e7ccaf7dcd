"""A fitted G4-seq score, and its file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from g4annot.errors import InputError
from g4annot.modelfile import ModelFile, read_model
from g4annot.motifs.blocks import FLANK
from g4annot.motifs.strands import Strands
from g4annot.score import features, quadron
from g4annot.score.context import Array
from g4annot.score.forest import Forest
from g4annot.sequence.bases import N
from g4annot.settings.common import StrPath
from g4annot.text import Bytes, Floats, Ints, Mask

SHIPPED = Path(__file__).with_name("g4seq.g4model")

FEATURES: dict[str, Callable[[Strands, Bytes], dict[str, Array]]] = {
    "context": features.features,
    "quadron": quadron.features,
    "relaxed": features.relaxed_features,
}


class Scores(NamedTuple):
    mm: Floats
    p: Floats


def unknown_bases(contexts: Bytes) -> Ints:
    """For each motif, how much of its surroundings is N or past the record's end."""
    return np.bitwise_count((contexts == N).view(np.uint64)).sum((0, 2), dtype=np.int64)


@dataclass(frozen=True)
class Ensemble:
    """Trees that predict mm%, and a logistic curve from that to the chance of a hit."""

    trees: Forest
    calibration: Floats  # a coefficient for each of `calibration_terms`

    def predict(self, matrix: Floats, unknown: Ints) -> Scores:
        mm = self.trees.predict(matrix).astype(np.float64)
        odds = (calibration_terms(mm, unknown) * self.calibration).sum(1)
        return Scores(mm, 0.5 + 0.5 * np.tanh(odds / 2))


def calibration_terms(mm: Floats, unknown: Ints) -> Floats:
    """(motifs, 4). The same prediction is less sure when less of the context is known."""
    level, missing = mm / 25 - 1, np.minimum(unknown / (2 * FLANK), 1)
    return np.column_stack([np.ones(len(mm)), level, missing, level * missing])


@dataclass(frozen=True)
class ScoreModel:
    """`whole` scores motifs with all their context, and `partial`, if there is one, the rest."""

    recipe: str
    features: list[str]
    centre: Floats
    scale: Floats
    whole: Ensemble
    partial: Ensemble | None
    longest_motif: int
    longest_loop: int
    about: dict[str, Any] = field(default_factory=dict)  # data, settings and evaluation
    relaxed: "ScoreModel | None" = None  # for the classes other than canonical

    def predict(self, strands: Strands, contexts: Bytes) -> Scores:
        return self.predict_from(FEATURES[self.recipe](strands, contexts), unknown_bases(contexts))

    def predict_from(self, named: dict[str, Array], unknown: Ints) -> Scores:
        if missing := set(self.features) - named.keys():
            raise InputError("--score-model", f"is damaged: no feature is called {min(missing)!r}")
        matrix = feature_matrix(named, self.features, self.centre, self.scale)
        if self.partial is None or not unknown.any():
            mm, p = self.whole.predict(matrix, unknown)
        else:
            mm, p = np.empty((2, len(matrix)))
            for ensemble, rows in ((self.whole, unknown == 0), (self.partial, unknown > 0)):
                if rows.any():
                    mm[rows], p[rows] = ensemble.predict(matrix[rows], unknown[rows])
        return Scores(mm.clip(0, 100), p)

    def extrapolates(self, strands: Strands) -> Mask:
        beyond = strands.text.length > self.longest_motif
        beyond[strands.loops.row[strands.loops.length > self.longest_loop]] = True
        return beyond

    def to_file(self) -> ModelFile:
        arrays = {"centre": self.centre, "scale": self.scale}
        for name, ensemble in (("whole", self.whole), ("partial", self.partial)):
            if ensemble:
                arrays |= ensemble.trees.to_arrays(name)
                arrays[f"{name}_calibration"] = ensemble.calibration
        about = self.about | {name: getattr(self, name) for name in _DESCRIBED}
        if self.relaxed:
            part = self.relaxed.to_file()
            about["relaxed"] = part.about
            arrays |= {f"relaxed_{name}": array for name, array in part.arrays.items()}
        return ModelFile("score", about, arrays)

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        with read_model(path or SHIPPED, "score", FEATURES) as file:
            model = cls._from(file.about, file.arrays, "")
            if "relaxed" not in file.about:
                return model
            return replace(model, relaxed=cls._from(file.about["relaxed"], file.arrays, "relaxed_"))

    @classmethod
    def _from(cls, about: dict[str, Any], arrays: Mapping[str, Array], prefix: str) -> Self:
        n = len(about["features"])

        def ensemble(name: str) -> Ensemble:
            trees = Forest.from_arrays(arrays, prefix + name, n)
            return Ensemble(trees, arrays[f"{prefix}{name}_calibration"].reshape(4))

        if about["recipe"] not in FEATURES:
            raise ValueError("an unknown recipe")
        return cls(
            **{name: about[name] for name in _DESCRIBED},
            centre=arrays[f"{prefix}centre"].reshape(n),
            scale=arrays[f"{prefix}scale"].reshape(n),
            whole=ensemble("whole"),
            partial=ensemble("partial") if f"{prefix}partial_root" in arrays else None,
            about=about,
        )


_DESCRIBED = ("recipe", "features", "longest_motif", "longest_loop")


def feature_matrix(
    named: dict[str, Array], names: list[str], centre: Floats, scale: Floats
) -> Floats:
    """(motifs, features), centred and scaled."""
    matrix = np.array([named[name] for name in names], np.float32)
    matrix -= centre[:, None]
    matrix /= scale[:, None]
    return np.ascontiguousarray(matrix.T)

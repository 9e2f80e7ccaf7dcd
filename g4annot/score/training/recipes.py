"""From labelled motifs to a model. Every choice here is made on the rows that it is given."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from g4annot.motifs.blocks import FLANK
from g4annot.motifs.strands import Strands
from g4annot.score.model import Ensemble, ScoreModel, feature_matrix
from g4annot.score.training.boosting import boost, fit_ensemble, grid_search, importance
from g4annot.score.training.examples import Features, featurise
from g4annot.score.training.labels import Labels
from g4annot.settings.common import thread_count
from g4annot.settings.score import SCORE_RECIPES, ScoreTraining
from g4annot.table import Table
from g4annot.text import Ints, Mask


@dataclass(frozen=True)
class Examples:
    """`cut` has the features again with flanks cut at random, if the recipe trains for that."""

    motifs: Table
    labels: Labels
    features: Features
    cut: Features | None

    @classmethod
    def of(cls, motifs: Table, labels: Labels, training: ScoreTraining) -> "Examples":
        cut = None
        if SCORE_RECIPES[training.recipe].short_flanks:
            cut = featurise(motifs, training.recipe, _random_flanks(len(motifs), training.seed))
        return cls(motifs, labels, featurise(motifs, training.recipe), cut)

    def __getitem__(self, rows: Mask) -> "Examples":
        cut = self.cut and self.cut[rows]
        return Examples(self.motifs[rows], self.labels[rows], self.features[rows], cut)


def _random_flanks(n: int, seed: int) -> Ints:
    """(2, n): a mix of bare oligonucleotides, short records, and ends of long ones."""
    random = np.random.default_rng(seed)
    flanks = (FLANK * random.random((2, n)) ** 1.5).astype(np.int64)
    kind = random.integers(0, 6, n)
    flanks[:, kind == 0] = 0
    flanks[0, kind == 1] = FLANK
    flanks[1, kind == 2] = FLANK
    return flanks


def fit(examples: Examples, training: ScoreTraining) -> ScoreModel:
    recipe, labels, named = SCORE_RECIPES[training.recipe], examples.labels, examples.features.named
    fixed = recipe.fixed | {"seed": training.seed, "nthread": thread_count(training.threads)}
    grid = training.grid()

    names = list(named)
    centre = np.array([np.median(named[name]) for name in names], np.float32)
    scale = np.array([np.std(named[name]) or 1 for name in names], np.float32)
    if (keep := training.keep_features or recipe.keep_features) and keep < len(names):
        gain = importance(
            boost(feature_matrix(named, names, centre, scale), labels, grid[0], fixed)
        )
        kept = np.sort(np.argsort(-gain, kind="stable")[:keep])
        names, centre, scale = [names[i] for i in kept], centre[kept], scale[kept]

    setting = grid[0]
    chosen: dict[str, Any] = {}
    if len(grid) > 1:
        errors = grid_search(feature_matrix(named, names, centre, scale), labels, grid, fixed)
        setting = grid[int(np.argmin(errors))]
        chosen["grid"] = [asdict(s) | {"cv_error": e} for s, e in zip(grid, errors, strict=True)]

    # Neighbouring motifs share their context, so they are held out together.
    held = np.arange(len(labels.mm)) * 50 // len(labels.mm) % 5 == 2

    def ensemble(features: Features) -> Ensemble:
        matrix = feature_matrix(features.named, names, centre, scale)
        return fit_ensemble(matrix, features.unknown, labels, held, setting, fixed)

    strands = Strands.of(examples.motifs.data["sequence"])
    return ScoreModel(
        recipe=training.recipe,
        features=names,
        centre=centre,
        scale=scale,
        whole=ensemble(examples.features),
        partial=ensemble(examples.cut) if examples.cut else None,
        longest_motif=int(np.quantile(strands.text.length, 0.999)),
        longest_loop=int(strands.loops.length.max(initial=0)),
        about={"settings": asdict(setting) | recipe.fixed | {"seed": training.seed} | chosen},
    )

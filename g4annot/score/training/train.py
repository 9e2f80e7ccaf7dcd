"""`train-score`: label, evaluate on held-out motifs, and fit the model to keep."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from g4annot.errors import InputError
from g4annot.modelfile import checksum
from g4annot.motifs.strands import Strands
from g4annot.score.model import ScoreModel, Scores
from g4annot.score.training import metrics
from g4annot.score.training.examples import LABEL_FLANK, collect_motifs, featurise, is_canonical
from g4annot.score.training.labels import Labels, label_motifs
from g4annot.score.training.recipes import Examples, fit
from g4annot.score.training.site_finding import CALL_P, SiteFinding
from g4annot.settings.score import SCORE_RECIPES, G4SeqTracks, ScoreTraining
from g4annot.table import Table
from g4annot.text import Floats, Ints, Mask

MIN_MOTIFS = 50
FOLDS = 5
FOLD_WIDTH = 1_000_000


@dataclass(frozen=True)
class Trained:
    """The model, and the held-out motifs and scores behind its evaluation."""

    model: ScoreModel
    motifs: Table
    scores: Scores
    g4hunter: Floats
    labels: Labels


def train_score(genomes: Sequence[str], tracks: G4SeqTracks, training: ScoreTraining) -> Trained:
    motifs, searched = collect_motifs(genomes, training)
    canonical = is_canonical(motifs)
    if (n := canonical.sum()) < MIN_MOTIFS:
        raise InputError(", ".join(genomes), f"has {n} motifs; training needs {MIN_MOTIFS} or more")
    labels = label_motifs(motifs, tracks)

    def part(rows: Mask, settings: ScoreTraining) -> Trained:
        return _train(_examples(motifs, labels, rows, tracks, settings), genomes, tracks, settings)

    trained = part(canonical, training)
    if training.motifs != "all":
        return trained
    relaxed = part(~canonical, replace(training, recipe="relaxed", evaluate="folds"))
    model = replace(trained.model, relaxed=relaxed.model)
    if model.about["evaluation"]["method"] == relaxed.model.about["evaluation"]["method"]:
        finding = SiteFinding(searched, tracks, labels.threshold)
        calls = Table.concatenate([t.motifs[t.scores.p >= CALL_P] for t in (trained, relaxed)])
        sets = {"canonical_regex": motifs[canonical], "all_candidates": motifs, "calls": calls}
        model.about["evaluation"]["sites"] = [
            {"genome": Path(path).name}
            | {name: finding.figures(rows, number) for name, rows in sets.items()}
            for number, path in enumerate(genomes)
        ]
    return replace(trained, model=model)


def _train(
    examples: Examples, genomes: Sequence[str], tracks: G4SeqTracks, training: ScoreTraining
) -> Trained:
    motifs, labels, n = examples.motifs, examples.labels, len(examples.motifs)
    split = (training.evaluate or SCORE_RECIPES[training.recipe].evaluate) == "split"
    if split:
        fold = np.where(np.random.default_rng(training.seed).permutation(n) < 0.3 * n, 0, -1)
    else:
        fold = _genome_folds(motifs["start"])

    views = {"all": examples.features}
    for name, flank in (("flanks_50", 50), ("flanks_0", 0)):
        views[name] = featurise(motifs, training.recipe, np.full((2, n), flank))
    predicted = {name: np.empty((2, n)) for name in views}
    for k in tqdm(range(fold.max() + 1), "Evaluating", unit="fold", disable=None, leave=False):
        model = fit(examples[fold != k], training)
        for name, view in views.items():
            held = view[fold == k]
            predicted[name][:, fold == k] = model.predict_from(held.named, held.unknown)
    if not split:  # With a split the model that was tested is the one kept, as in the paper.
        model = fit(examples, training)

    def figures(view: str, rows: Any) -> dict[str, Any]:
        return metrics.agreement(Scores(*predicted[view][:, rows]), labels[rows])

    tested = fold >= 0
    g4hunter = Strands.of(motifs.data["sequence"]).g4hunter()[tested]
    evaluation = {
        "method": "70/30 split" if split else "five folds",
        **{view: figures(view, tested) for view in views},
        "lone": figures("all", tested & labels.lone),
        "g4hunter": metrics.discrimination(g4hunter, labels[tested]),
        "folds": [figures("all", fold == k) for k in range(fold.max() + 1)],
        "importance": metrics.feature_effects(model, examples.features),
        "copies": metrics.copy_spread(motifs, labels),
    }
    data = {
        "genomes": [Path(path).name for path in genomes],
        "tracks": [Path(path).name for path, _ in tracks.by_strand()],
        "motifs": n,
        "hits": int(labels.hit.sum()),
        "censored": labels.censored,
        "threshold_mm": labels.threshold,
        "sha256": checksum(motifs.data["sequence"].packed().data, motifs["contexts"], labels.mm),
    }
    model = replace(model, about=model.about | {"data": data, "evaluation": evaluation})
    scores = Scores(*predicted["all"][:, tested])
    return Trained(model, motifs[tested], scores, g4hunter, labels[tested])


def _examples(
    motifs: Table, labels: Labels, rows: Mask, tracks: G4SeqTracks, training: ScoreTraining
) -> Examples:
    usable = rows & ~np.isnan(labels.mm) & (motifs["flank"] >= LABEL_FLANK)
    if SCORE_RECIPES[training.recipe].lone_only:
        usable &= labels.lone
    hits = labels.hit[usable].sum()
    if usable.sum() < MIN_MOTIFS or min(hits, usable.sum() - hits) < FOLDS:
        raise InputError(
            tracks,
            f"covers {usable.sum()} {'non-canonical ' * (training.recipe == 'relaxed')}motifs with "
            f"whole {LABEL_FLANK}-nt flanks, and {hits} of them "
            f"reach {labels.threshold:g} mm%. Training needs {MIN_MOTIFS} or more, with some on "
            "each side of --threshold. Are the track and the genome of the same assembly?",
        )
    return Examples.of(motifs[usable], labels[usable], training)


def _genome_folds(start: Ints) -> Ints:
    """By megabase, so that neighbours stay together; in a small genome, five stretches."""
    fold = start // FOLD_WIDTH % FOLDS
    if np.bincount(fold, minlength=FOLDS).min() < len(start) / FOLDS / 4:
        return np.arange(len(start)) * FOLDS // len(start)
    return fold

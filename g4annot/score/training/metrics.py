"""How well held-out scores agree with a track, and what the trees have learnt."""

from typing import Any

import numpy as np
import pandas
import xgboost
from scipy.stats import rankdata

from g4annot.score.model import ScoreModel, Scores, feature_matrix
from g4annot.score.training.boosting import importance
from g4annot.score.training.examples import Features
from g4annot.score.training.labels import Labels
from g4annot.table import Table
from g4annot.text import Floats, Mask

MIN_COPIES = 5
_BINS = 10


def correlation(a: Floats, b: Floats) -> float | None:
    return float(np.corrcoef(a, b)[0, 1]) if len(a) > 2 and np.ptp(a) and np.ptp(b) else None


def roc(score: Floats, hit: Mask) -> tuple[Floats, Floats, Floats]:
    """Each distinct cut-off, with the TPR and FPR of calling all that reach it."""
    cuts = np.unique(score)
    tpr, fpr = (1 - np.searchsorted(np.sort(score[c]), cuts) / c.sum() for c in (hit, ~hit))
    return cuts, tpr, fpr


def discrimination(score: Floats, labels: Labels) -> dict[str, Any]:
    """The best cut-off is the one that makes the lower of TPR and TNR highest."""
    hit = labels.hit
    figures: dict[str, Any] = {"motifs": len(hit), "hits": int(hit.sum())}
    if hit.all() or not hit.any():
        return figures
    cuts, tpr, fpr = roc(score, hit)
    best = np.minimum(tpr, 1 - fpr).argmax()
    return figures | {
        "auc": (rankdata(score)[hit].mean() - (hit.sum() + 1) / 2) / (~hit).sum(),
        "r_hits": correlation(score[hit], labels.mm[hit]),
        "cutoff": cuts[best],
        "tpr": tpr[best],
        "tnr": 1 - fpr[best],
        "fpr": fpr[best],
        "fdr": (~hit[score >= cuts[best]]).mean(),
    }


def agreement(scores: Scores, labels: Labels) -> dict[str, Any]:
    """`r` and `rmse` are over the motifs with a measured level: in a censored track, the hits."""
    figures = discrimination(scores.mm, labels)
    if "auc" not in figures:
        return figures
    measured = np.isfinite(labels.mm)
    curve = reliability(scores.p, labels.hit)
    return figures | {
        "r": correlation(scores.mm[measured], labels.mm[measured]),
        "rmse": np.sqrt(np.mean((scores.mm - labels.mm)[measured] ** 2)),
        "calibration_error": np.average(abs(curve.p - curve.observed), weights=curve.motifs),
    }


def reliability(p: Floats, hit: Mask) -> pandas.DataFrame:
    """Mean prediction and share of hits, in ten bins of equal width."""
    frame = pandas.DataFrame({"p": p, "hit": hit, "bin": np.minimum(p * _BINS // 1, _BINS - 1)})
    return frame.groupby("bin").agg(p=("p", "mean"), observed=("hit", "mean"), motifs=("p", "size"))


def feature_effects(model: ScoreModel, features: Features) -> list[dict[str, Any]]:
    """Importance, and direction: the rank correlation of a feature with its part in the score."""
    sample = features[np.arange(0, len(features.unknown), len(features.unknown) // 5000 + 1)]
    matrix = feature_matrix(sample.named, model.features, model.centre, model.scale)
    trees = model.whole.trees.booster
    parts = trees.predict(xgboost.DMatrix(matrix), pred_contribs=True, approx_contribs=True)
    effects = []
    for name, gain, values, part in zip(
        model.features, importance(trees), matrix.T, parts.T, strict=False
    ):
        trend = correlation(rankdata(values), rankdata(part)) or 0
        direction = "stabilising" if trend > 0.5 else "destabilising" if trend < -0.5 else "complex"
        effects.append({"feature": name, "importance": gain, "direction": direction})
    return sorted(effects, key=lambda effect: -effect["importance"])


def copy_spread(motifs: Table, labels: Labels) -> list[dict[str, Any]]:
    """Mean and SD of mm% over the copies of one motif, which differ only in their flanks.

    In a censored track a copy with no hit counts at the threshold, so the SD is a lower bound.
    """
    level = np.where(np.isfinite(labels.mm), labels.mm, labels.threshold)
    frame = pandas.DataFrame({"sequence": motifs["sequence"], "mm": level, "hit": labels.hit})
    groups = frame.groupby("sequence", as_index=False).agg(
        copies=("mm", "size"), hits=("hit", "sum"), mean_mm=("mm", "mean"), sd_mm=("mm", "std")
    )
    return groups[groups.copies >= MIN_COPIES].nlargest(2000, "copies").to_dict("records")

"""The evaluation of a G4-seq score, after figures 3D and 5 of the Quadron paper."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from g4annot.report.figures import BLUE, GREEN, GREY, ORANGE, diagonal, panels
from g4annot.score.training.metrics import MIN_COPIES, reliability, roc
from g4annot.score.training.train import Trained

_DIRECTIONS = {"stabilising": BLUE, "destabilising": ORANGE, "complex": GREEN}


def draw(trained: Trained) -> Figure:
    figure, axes = panels(6)
    for panel, ax in zip(
        (_levels, _classes, _roc, _calibration, _importance, _copies), axes, strict=True
    ):
        panel(ax, trained, trained.model.about["evaluation"])
    return figure


def _levels(ax: Any, trained: Trained, evaluation: dict[str, Any]) -> None:
    measured = np.isfinite(trained.labels.mm)
    x, y = trained.scores.mm[measured], trained.labels.mm[measured]
    ax.hexbin(x, y, gridsize=45, mincnt=1, cmap="Blues", bins="log", linewidths=0.1)
    diagonal(ax)
    which = "hits" if trained.labels.censored else "motifs"
    ax.set(title=f"Held-out {which}", xlabel="g4_score (mm%)", ylabel="Measured mm%")


def _classes(ax: Any, trained: Trained, evaluation: dict[str, Any]) -> None:
    hit, bins = trained.labels.hit, np.histogram_bin_edges(trained.scores.mm, 40)
    for rows, label, colour in ((~hit, "no hit", ORANGE), (hit, "hit", BLUE)):
        ax.hist(trained.scores.mm[rows], bins, color=colour, alpha=0.6, label=label)
    if "cutoff" in evaluation["all"]:
        ax.axvline(evaluation["all"]["cutoff"], color=GREY, linestyle="--", label="best cut-off")
    ax.set(title="Hits and the rest", xlabel="g4_score (mm%)", ylabel="Motifs")
    ax.legend(frameon=False)


def _roc(ax: Any, trained: Trained, evaluation: dict[str, Any]) -> None:
    ax.set(title="ROC", xlabel="False positive rate", ylabel="True positive rate")
    if "auc" not in evaluation["all"]:
        return
    curves = (
        ("g4_score", trained.scores.mm, "all", BLUE),
        ("G4Hunter", trained.g4hunter, "g4hunter", ORANGE),
    )
    for label, score, key, colour in curves:
        _, tpr, fpr = roc(score, trained.labels.hit)
        ax.plot(fpr, tpr, color=colour, label=f"{label}, AUC {evaluation[key]['auc']:.3f}")
    ax.legend(frameon=False, loc="lower right")


def _calibration(ax: Any, trained: Trained, evaluation: dict[str, Any]) -> None:
    curve = reliability(trained.scores.p, trained.labels.hit)
    ax.plot(curve.p, curve.observed, "o-", color=BLUE)
    diagonal(ax)
    ax.set(title="Calibration", xlabel="Mean p_g4", ylabel="Share with a hit")


def _importance(ax: Any, trained: Trained, evaluation: dict[str, Any]) -> None:
    top = evaluation["importance"][:15][::-1]
    colours = [_DIRECTIONS[effect["direction"]] for effect in top]
    ax.barh([e["feature"] for e in top], [e["importance"] for e in top], color=colours)
    ax.tick_params(axis="y", labelsize=8)
    ax.legend(
        handles=[Patch(color=c, label=name) for name, c in _DIRECTIONS.items()], frameon=False
    )
    ax.set(title="Most important features", xlabel="Relative gain")


def _copies(ax: Any, trained: Trained, evaluation: dict[str, Any]) -> None:
    copies = evaluation["copies"]
    ax.scatter([c["mean_mm"] for c in copies], [c["sd_mm"] for c in copies], 12, BLUE, alpha=0.6)
    floor = f" (no hit counts as {trained.labels.threshold:g})" * trained.labels.censored
    title = f"Motifs with {MIN_COPIES} or more copies"
    ax.set(title=title, xlabel=f"Mean mm%{floor}", ylabel="SD between copies")

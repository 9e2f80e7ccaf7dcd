"""The evaluation of a Tm model, after figures 3 to 6 of Stegle et al."""

from typing import Any

import numpy as np
import pandas
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from g4annot.report.figures import BLUE, GREEN, GREY, ORANGE, diagonal, panels
from g4annot.text import Floats
from g4annot.tm.training.train import Trained


def draw(trained: Trained) -> Figure:
    about = trained.model.about
    extras = 2 * len(about.keys() & {"comparison", "explanation"})
    figure, axes = panels(max(2 * len(trained.held_out) + extras, 1))
    for name, held in trained.held_out.items():
        _agreement(next(axes), name, held)
    for name, held in trained.held_out.items():
        _z_scores(next(axes), name, held)
    if "comparison" in about:
        table = pandas.DataFrame(about["comparison"])
        _against_test_size(next(axes), table, "rmse_c", "RMSE (°C)")
        _against_test_size(next(axes), table, "mean_log_probability", "Mean log probability")
    if "explanation" in about:
        _relevance(next(axes), about["explanation"])
        _hinton(next(axes), about["explanation"])
    for unused in axes:
        unused.set_axis_off()
        unused.set_title("Nothing was evaluated")
    return figure


def _agreement(ax: Any, name: str, held: Floats) -> None:
    measured, mean, _ = held
    ax.scatter(mean, measured, 8, BLUE, alpha=0.4, linewidths=0)
    diagonal(ax)
    ax.set(title=f"Held out by {name}", xlabel="Predicted Tm (°C)", ylabel="Measured Tm (°C)")


def _z_scores(ax: Any, name: str, held: Floats) -> None:
    measured, mean, sd = held
    z = np.linspace(-5, 5, 41)
    ax.hist(((measured - mean) / sd).clip(-5, 5), z, density=True, color=BLUE, alpha=0.6)
    ax.plot(z, np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi), color=GREY, label="standard normal")
    ax.set(title=f"Error bars, {name}", xlabel="Error / tm_sd_c", ylabel="Density")
    ax.legend(frameon=False, loc="upper left", fontsize=8)


def _against_test_size(ax: Any, table: pandas.DataFrame, column: str, label: str) -> None:
    methods = table.dropna(subset=column).groupby("method", sort=False)
    for i, (method, rows) in enumerate(methods):
        share, colour = 100 * rows["test_share"] + i - 1.5, (BLUE, ORANGE, GREEN, GREY)[i]
        ax.errorbar(share, rows[column], rows.get(f"{column}_sd"), color=colour, label=method)
    ax.set(title="Methods, with SD over splits", xlabel="Test set (% of rows)", ylabel=label)
    ax.legend(frameon=False, fontsize=8)


def _relevance(ax: Any, found: dict[str, Any]) -> None:
    ax.bar(found["features"], found["relevance_mean"], yerr=found["relevance_sd"], color=BLUE)
    ax.set(title="Relevance, with SD over restarts", ylabel="1 / length scale")


def _hinton(ax: Any, found: dict[str, Any]) -> None:
    names = found["features"]
    for (row, column), r in np.ndenumerate(np.array(found["correlations"])):
        side = 0.9 * np.sqrt(abs(r))
        corner = column - side / 2, row - side / 2
        ax.add_patch(
            Rectangle(corner, side, side, color="white" if r > 0 else "black", linewidth=0)
        )
    ax.set(title="Correlation of relevances (black: negative)", facecolor="#999999", aspect=1)
    ax.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(names) - 0.5, -0.5))
    ax.set_xticks(range(len(names)), names, rotation=90)
    ax.set_yticks(range(len(names)), names)

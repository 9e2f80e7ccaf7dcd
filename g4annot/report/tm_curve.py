"""Tm against K+ for one sequence."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from g4annot.report.figures import BLUE


def draw_curve(rows: list[dict[str, Any]]) -> Figure:
    k_mm, tm_c, sd_c = np.array([[row[c] for row in rows] for c in ("k_mm", "tm_c", "tm_sd_c")])
    figure = Figure((4.8, 3.0))
    ax = figure.add_axes((0.14, 0.17, 0.83, 0.8))
    ax.fill_between(k_mm, tm_c - 1.96 * sd_c, tm_c + 1.96 * sd_c, color=BLUE, alpha=0.15, lw=0)
    ax.plot(k_mm, tm_c, color=BLUE)
    ax.set(xscale="log", xlabel="K⁺ (mM)", ylabel="Tm (°C), with 95% interval")
    ax.set_xticks([1, 3, 10, 30, 100], ["1", "3", "10", "30", "100"])
    ax.minorticks_off()
    ax.spines[["top", "right"]].set_visible(False)
    return figure

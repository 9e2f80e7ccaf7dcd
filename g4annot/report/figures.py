"""The look that all plots share."""

from collections.abc import Iterator
from typing import Any

from matplotlib.figure import Figure

BLUE, ORANGE, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#777777"  # safe for colour blindness


def panels(n: int) -> tuple[Figure, Iterator[Any]]:
    """A figure of `n` panels, three to a row."""
    columns, rows = min(n, 3), -(-n // 3)
    figure = Figure(figsize=(4.4 * columns, 3.9 * rows), layout="constrained")
    axes = [figure.add_subplot(rows, columns, i + 1) for i in range(n)]
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
    return figure, iter(axes)


def diagonal(ax: Any) -> None:
    """The line of perfect agreement, without moving the limits."""
    ax.autoscale_view()
    ax.set_autoscale_on(False)
    ax.axline((0, 0), slope=1, color=GREY, linewidth=0.8, linestyle="--")

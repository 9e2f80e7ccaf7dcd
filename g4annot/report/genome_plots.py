"""The plots of a scan and of its analyses."""

from collections.abc import Iterator
from heapq import nlargest
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FormatStrFormatter, LogLocator, NullFormatter

from g4annot.report.figures import BLUE, GREEN, GREY, ORANGE, panels
from g4annot.survey import Survey
from g4annot.text import readable

MOST_RECORDS = 25
_SETS = {"all": "All motifs", "likely_g4": "Likely G4s", "paper": "Four tracts, well predicted"}


def draw(summary: dict[str, Any], survey: Survey) -> Iterator[tuple[str, Figure]]:
    if not len(survey.motifs):
        return
    yield "distributions", _distributions(survey)
    yield "density", _density(survey)
    if "tss_profile" in summary:
        yield "tss", _tss(summary["tss_profile"])
    if any(row["fold_change"] for row in summary.get("enrichment", [])):
        yield "enrichment", _enrichment(summary["enrichment"])
    if compared := {k: v for k, v in summary.get("tm_comparison", {}).items() if "ks_d" in v}:
        yield "tm", _tm(compared)


def _distributions(survey: Survey) -> Figure:
    figure, axes = panels(2)
    for ax, column, label in zip(
        axes, ("g4_score", "tm_c"), ("G4-seq score (mm%)", "Predicted Tm (°C)"), strict=True
    ):
        values = survey.motifs[column]
        edges = np.arange(values.min() // 2 * 2, values.max() + 2.1, 2) - 0.05
        for name, chosen, colour in (
            ("all", values, "#bbbbbb"),
            ("likely_g4", values[survey.likely], BLUE),
        ):
            ax.stairs(
                np.histogram(chosen, edges)[0], edges, fill=True, color=colour, label=_SETS[name]
            )
        ax.set(xlabel=label, ylabel="Motifs")
    ax.legend(frameon=False)
    return figure


def _density(survey: Survey) -> Figure:
    names, lengths = list(survey.lengths), list(survey.lengths.values())
    records = sorted(nlargest(MOST_RECORDS, range(len(names)), key=lengths.__getitem__))
    window = max(max(lengths) / 200, 1)
    counts = []
    for record in records:
        edges = np.linspace(0, max(lengths[record], 1), max(round(lengths[record] / window), 1) + 1)
        starts = survey.motifs["start"][survey.motifs["record"] == record]
        counts.append((edges, np.histogram(starts, edges)[0] / np.diff(edges) * 1e6))
    highest = max(density.max() for _, density in counts) or 1
    figure = Figure(figsize=(8.8, 1.9 + 0.3 * len(records)), layout="constrained")
    ax = figure.add_subplot()
    for row, (edges, density) in enumerate(counts):
        ax.stairs(0.9 * density / highest - row, edges, baseline=-row, fill=True, color=BLUE)
        ax.hlines(-row, 0, edges[-1], color=GREY, linewidth=0.6)
    ax.set_yticks(-np.arange(len(records)), [readable(names[i])[:30] for i in records])
    ax.set_title(f"A full row is {highest:,.0f} motifs for each Mb", fontsize="medium", loc="right")
    ax.xaxis.set_major_formatter(EngFormatter("b"))
    ax.spines[["top", "right", "left"]].set_visible(False)
    return figure


def _tss(profile: dict[str, Any]) -> Figure:
    figure, axes = panels(2)
    top = 1.1 * max(map(max, profile["all"].values())) or 1
    for ax, name in zip(axes, ("all", "likely_g4"), strict=True):
        for (side, density), colour in zip(profile[name].items(), (ORANGE, BLUE), strict=True):
            ax.stairs(density, profile["edges"], baseline=None, color=colour, lw=1.5, label=side)
        ax.axvline(0, color=GREY, linewidth=0.8, linestyle="--")
        ax.set(title=_SETS[name], xlabel="Distance from the TSS (bp)", ylim=(0, top))
        ax.set(ylabel="Motifs for each kb and TSS", xticks=profile["edges"][::10])
    ax.legend(title="G-runs on", frameon=False)
    return figure


def _enrichment(rows: list[dict[str, Any]]) -> Figure:
    figure, axes = panels(2)
    regions = list(dict.fromkeys(row["regions"] for row in rows))
    figure.set_figheight(1.7 + 0.35 * len(regions))
    shown = [row for row in rows if row["fold_change"]]
    low, high = min(r["fold_low"] for r in shown), max(r["fold_high"] for r in shown)
    limits = np.clip([min(low, 1) / 1.2, max(high, 1) * 1.2], 0.01, None)
    for ax, name in zip(axes, ("all", "likely_g4"), strict=True):
        for null, colour, shift in (("plain", GREY, -0.15), ("gc_matched", GREEN, 0.15)):
            own = [row for row in shown if (row["motifs"], row["null"]) == (name, null)]
            y = [regions.index(row["regions"]) + shift for row in own]
            ax.hlines(y, [r["fold_low"] for r in own], [r["fold_high"] for r in own], color=colour)
            label = {"plain": "Plain null", "gc_matched": "GC-matched null"}[null]
            ax.plot([r["fold_change"] for r in own], y, "o", color=colour, label=label)
        ax.axvline(1, color=GREY, linewidth=0.8, linestyle="--")
        ax.set(title=_SETS[name], xlabel="Fold change", xscale="log", xlim=limits)
        ax.set_ylim(len(regions) - 0.5, -0.5)
        ax.set_yticks(range(len(regions)), [r.replace("_prime_", "\u2032 ") for r in regions])
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 300 else (1,)))
        ax.xaxis.set_major_formatter(FormatStrFormatter("%g"))
        ax.xaxis.set_minor_formatter(NullFormatter())
    figure.legend(
        *ax.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False
    )
    return figure


def _tm(compared: dict[str, Any]) -> Figure:
    figure, axes = panels(len(compared))
    figure.set_size_inches(3.1 * len(compared), 3.2)
    for ax, (name, figures) in zip(axes, compared.items(), strict=True):
        for side, label, colour in (
            ("inside", "Promoters", ORANGE),
            ("outside", "Elsewhere", BLUE),
        ):
            tm_c = figures[f"quantiles_{side}_c"]
            ax.plot(tm_c, np.linspace(0, 1, len(tm_c)), color=colour, label=label)
        ax.set(title=_SETS[name], xlabel="Predicted Tm (°C)", ylabel="Share of motifs below")
    ax.legend(frameon=False)
    return figure

"""The HTML report: one file, of a size that does not grow with the genome."""

import base64
import io
from threading import RLock
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from g4annot.report import genome_plots
from g4annot.report.templating import render
from g4annot.survey import BEST, Survey
from g4annot.table import Table
from g4annot.text import readable

_TITLES = {
    "scan": "G-quadruplex motifs",
    "promoters": "G4s in promoters",
    "enrich": "G4s in regions",
}
_MOTIF_COLUMNS = ("chrom", "start", "end", "strand", "g4_score", "p_g4", "tm_c", "tm_sd_c")
_GENE_COLUMNS = ("gene", "chrom", "strand", "tss", "n_template", "n_coding", "n_likely")
_LONGEST_CELL = 300
_DRAWING = RLock()  # Matplotlib has global settings and caches.
# Names from users' files are not formulas, and equal runs give equal bytes.
_STYLE: Any = {"text.parse_math": False, "svg.hashsalt": "g4annot", "svg.fonttype": "none"}


def report_page(job: str, summary: dict[str, Any], survey: Survey, genes: Table | None) -> str:
    with _DRAWING, matplotlib.rc_context(_STYLE):
        figures = {name: svg_address(figure) for name, figure in genome_plots.draw(summary, survey)}
    shown = (*_MOTIF_COLUMNS, "gene", "tss_distance", "region", "sequence")
    tables = {"motifs": _cells(survey.best, shown)}
    if genes is not None:
        genes = genes[genes["n_motifs"] > 0]
        best = genes[np.argsort(-genes["best_g4_score"], kind="stable")[:BEST]]
        tables["genes"] = _cells(best, (*_GENE_COLUMNS, "best_g4_score", "best_tm_c"))
    return render("report.html", title=_TITLES[job], summary=summary, figures=figures, **tables)


def svg_address(figure: Figure) -> str:
    with _DRAWING:
        figure.savefig(
            picture := io.BytesIO(), format="svg", metadata={"Date": None, "Creator": None}
        )
    return "data:image/svg+xml;base64," + base64.b64encode(picture.getvalue()).decode()


def _cells(table: Table, wanted: tuple[str, ...]) -> dict[str, Any]:
    def cell(text: bytes) -> str:
        return readable(text[:_LONGEST_CELL]) + "…" * (len(text) > _LONGEST_CELL)

    names = [name for name in wanted if name in table.columns]
    columns = (map(cell, table.text(name).tolist()) for name in names)
    return {"columns": names, "rows": list(zip(*columns, strict=True))}

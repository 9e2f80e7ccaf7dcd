"""Tm inside promoters against outside (section 4.2.1)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.stats import ks_2samp

from g4annot.motifs.chains import TRACTS
from g4annot.motifs.strands import Strands
from g4annot.settings.scan import Buffer
from g4annot.text import Floats, Mask, Text
from g4annot.tm.features import Conditions
from g4annot.tm.model import TmModel
from g4annot.tm.predict import BufferPredictor

LONGEST_LOOP = 7
MOST_MODEL_SD_C = 5


def of_the_papers_kind(strands: Strands) -> Mask:
    chosen = strands.n_runs == TRACTS
    chosen[strands.loops.row[strands.loops.length > LONGEST_LOOP]] = False
    return chosen


def well_predicted(model: TmModel, buffer: Buffer) -> Callable[[Text], Mask]:
    """Chooses the sequences that the paper would keep."""
    predict = BufferPredictor(model, Conditions.of(buffer))

    def choose(sequences: Text) -> Mask:
        chosen = of_the_papers_kind(Strands.of(sequences))
        if chosen.any():
            chosen[chosen] = predict(Strands.of(sequences[chosen])).model_sd_c <= MOST_MODEL_SD_C
        return chosen

    return choose


def compare_tm(inside: Floats, outside: Floats) -> dict[str, Any]:
    """Cliff's delta is the chance that one inside is higher than one outside, less the reverse."""
    figures: dict[str, Any] = {"inside": len(inside), "outside": len(outside)}
    if not (len(inside) and len(outside)):
        return figures
    test, outside = ks_2samp(inside, outside, method="asymp"), np.sort(outside)
    lower, not_higher = (np.searchsorted(outside, inside, side) for side in ("left", "right"))
    percents = np.linspace(0, 1, 51)
    return figures | {
        "median_inside_c": round(float(np.median(inside)), 2),
        "median_outside_c": round(float(np.median(outside)), 2),
        "cliffs_delta": float((lower + not_higher).mean() / len(outside) - 1),
        "ks_d": float(test.statistic),
        "p": float(test.pvalue) if np.isfinite(test.pvalue) else None,
        "quantiles_inside_c": np.quantile(inside, percents).round(1).tolist(),
        "quantiles_outside_c": np.quantile(outside, percents).round(1).tolist(),
    }

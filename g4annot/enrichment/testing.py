"""From draws under the nulls to fold changes and P values."""

from typing import Any

import numpy as np
from scipy.special import gammaincinv

from g4annot.enrichment.landscape import Landscape
from g4annot.enrichment.nulls import NULLS, MotifCounter, draw
from g4annot.intervals import Intervals
from g4annot.settings.analysis import DRAWS, FEWEST_DRAWS, PLACEMENTS, NullSettings
from g4annot.text import Floats, Ints, Mask

MOTIF_SETS = ("all", "likely_g4")


def enrichment(
    named: dict[str, Intervals],
    motifs: Intervals,
    likely: Mask,
    landscape: Landscape,
    settings: NullSettings,
    threads: int = 1,
) -> list[dict[str, Any]]:
    """A row for each set of regions, set of motifs and null. Regions are merged and cut at gaps."""
    named = {name: some.merged().within(landscape.stretches) for name, some in named.items()}
    named = {name: regions for name, regions in named.items() if len(regions)}
    if not named:
        return []
    sets = [
        (regions, settings.draws or min(max(PLACEMENTS // len(regions), FEWEST_DRAWS), DRAWS))
        for regions in named.values()
    ]
    count, rows = MotifCounter(motifs, likely), []
    results = draw(sets, landscape, count, settings.seed, threads)
    for name, (regions, n), draws in zip(named, sets, results, strict=True):
        inside = motifs.touching(regions)
        per_region = count(regions.start, regions.end)
        for kind, observed in enumerate((int(inside.sum()), int((inside & likely).sum()))):
            for null, null_name in enumerate(NULLS):
                totals, expected = draws.totals[null, kind], draws.per_region[null, kind] / n
                rows.append(
                    {
                        "regions": name,
                        "motifs": MOTIF_SETS[kind],
                        "null": null_name,
                        "observed": observed,
                        "expected": float(totals.mean()),
                        **_fold_change(observed, per_region[kind], expected, totals.var()),
                        "p": (1 + int(np.sum(totals >= observed))) / (1 + n),
                        "p_depleted": (1 + int(np.sum(totals <= observed))) / (1 + n),
                        "draws": n,
                        "n_regions": len(regions),
                        "bases": int((regions.end - regions.start).sum()),
                        "regions_hit": int(np.count_nonzero(per_region[kind])),
                        "regions_hit_expected": float(draws.regions_hit[null, kind] / n),
                        "regions_unmoved": int(draws.unmoved.sum()),
                    }
                )
    return rows


def _fold_change(
    observed: int, counts: Ints, expected: Floats, null_variance: float
) -> dict[str, float | None]:
    """With a Poisson 95% interval, widened by how much more the regions or the null vary."""
    names, total = ("fold_change", "fold_low", "fold_high"), expected.sum()
    if not total:
        return dict.fromkeys(names)
    own = np.square(counts - expected * observed / total).sum() / max(observed, 1)
    dispersion = max(own, null_variance / total, 1)
    events = observed / dispersion
    low = gammaincinv(events, 0.025) if observed else 0
    limits = dispersion * np.array([events, low, gammaincinv(events + 1, 0.975)]) / total
    return dict(zip(names, limits.tolist(), strict=True))

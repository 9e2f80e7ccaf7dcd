"""The table of `g4annot tm`."""

import numpy as np
from threadpoolctl import threadpool_limits

from g4annot.columns import Flag
from g4annot.motifs.strands import Strands
from g4annot.sequence.bases import N
from g4annot.settings.scan import CATIONS
from g4annot.table import Table, format_flags, rounded
from g4annot.tm.features import Conditions
from g4annot.tm.model import TmModel
from g4annot.tm.oligos.classes import LABELS, NO_FOLD, classify
from g4annot.tm.oligos.reading import Oligos
from g4annot.tm.predict import predict_rows


def tm_table(oligos: Oligos, model: TmModel) -> Table:
    """One row for each oligonucleotide, with NaN for one that cannot fold."""
    classes, strands = classify(oligos.sequence), Strands.of(oligos.sequence)
    folding = np.flatnonzero(classes != NO_FOLD)
    conditions = Conditions(oligos.cations, oligos.fluorescence, model.study_numbers(oligos.study))
    with threadpool_limits(1):  # as in a scan, so that both round alike
        predicted = predict_rows(model, oligos.sequence[folding], conditions.take(folding))
    tm_c, sd_c = np.full((2, len(classes)), np.nan)
    tm_c[folding], sd_c[folding] = predicted.tm_c, predicted.sd_c
    flags = (
        Flag.unknown_bases * (strands.total(strands.bases == N) > 0)
        | Flag.rna * oligos.rna
        | Flag.too_few_tracts * (classes == NO_FOLD)
    )
    flags[folding] |= Flag.tm_extrapolated * predicted.extrapolated
    return Table(
        {
            "name": oligos.name,
            "sequence": oligos.sequence,
            "motif": LABELS[classes],
            "g4hunter": rounded("g4hunter", strands.g4hunter()),
            "tm_c": rounded("tm_c", tm_c),
            "tm_sd_c": rounded("tm_sd_c", sd_c),
            "flags": format_flags(flags),
            **dict(zip(CATIONS, oligos.cations.T, strict=True)),
        }
    )

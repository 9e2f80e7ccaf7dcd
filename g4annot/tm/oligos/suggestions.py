"""The table of `g4annot suggest`."""

import numpy as np

from g4annot.errors import G4annotError
from g4annot.table import Table
from g4annot.tm.design import suggest
from g4annot.tm.features import Conditions
from g4annot.tm.model import TmModel
from g4annot.tm.oligos.classes import NO_FOLD, classify
from g4annot.tm.oligos.reading import Oligos
from g4annot.tm.oligos.table import tm_table


def suggestion_table(candidates: Oligos, model: TmModel, n: int, seed: int) -> Table:
    """The picks in order. Repeats and sequences that cannot fold are no candidates."""
    key = np.column_stack([candidates.sequence.distinct()[1], candidates.cations])
    first = np.unique(key, axis=0, return_index=True)[1]
    candidates = candidates[first[classify(candidates.sequence[first]) != NO_FOLD]]
    if not len(candidates.sequence):
        raise G4annotError("none of the candidates has the tracts to fold; give G-rich strands")
    picks = suggest(model, candidates.sequence, Conditions.standard(candidates.cations), n, seed)
    falls = {"entropy_fall": picks.entropy_fall, "random_fall": picks.random_fall}
    return Table(tm_table(candidates[picks.rows], model).data | falls)

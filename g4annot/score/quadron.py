"""The 209 features of Sahakyan et al. (2017), under the paper's names."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import product

import numpy as np

from g4annot.errors import missing_extra
from g4annot.motifs.blocks import FLANK
from g4annot.motifs.strands import Strands
from g4annot.score.context import Array, Named
from g4annot.text import Bytes, Text

PAPER_FLANK = 50
SHORTEST_HAIRPIN = 5  # The paper gives shorter loops an energy of 0.

_TRIADS = ["".join(triad) for triad in product("ACGT", repeat=3)]


def features(strands: Strands, contexts: Bytes) -> dict[str, Array]:
    """An array of (motifs,) for each feature."""
    five, three = contexts[:, :, FLANK - PAPER_FLANK : FLANK]
    length = np.full(len(strands), PAPER_FLANK)
    segments = {
        "G4": strands,
        "5f": Strands.of(Text.end_to_end(five.ravel(), length)),
        "3f": Strands.of(Text.end_to_end(three[:, ::-1].ravel(), length)),
    }
    named = dict(_topology(strands))
    for prefix, segment in segments.items():
        # The fourth base's share follows from the other three.
        shares = segment.kmer_counts(1).T / segment.text.length
        named |= {f"{prefix}_{base}": shares[i] for i, base in enumerate("ACG")}
        named |= zip((f"{prefix}_{t}" for t in _TRIADS), segment.kmer_counts(3).T, strict=True)
    return named


def _topology(strands: Strands) -> Named:
    row, start, length = strands.loops
    rank = np.arange(len(row)) - np.searchsorted(row, row)
    yield "G4_length", strands.text.length
    yield "G4_numlps", strands.n_runs - 1
    for i in range(3):
        lengths, energies = np.zeros((2, len(strands)))
        lengths[row[rank == i]] = length[rank == i]
        long = (rank == i) & (length >= SHORTEST_HAIRPIN)
        loops = Text(strands.bases, start[long], length[long]).tolist()
        energies[row[long]] = list(map(_ensemble_energy(), loops))
        yield f"G4_lp{i + 1}len", lengths
        yield f"G4_lp{i + 1}efe", energies


@cache
def _ensemble_energy() -> Callable[[bytes], float]:
    """A loop's ensemble free energy in kcal/mol, with DNA parameters."""
    try:
        import RNA
    except ImportError:
        raise missing_extra("The Quadron recipe", "ViennaRNA", "papers") from None
    RNA.params_load_DNA_Mathews2004()
    return lru_cache(1 << 18)(lambda loop: RNA.fold_compound(loop.decode()).pf()[1])

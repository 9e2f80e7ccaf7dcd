"""What the kernels read from a sequence and from the conditions of a measurement."""

from dataclasses import astuple
from typing import NamedTuple

import numpy as np

from g4annot.motifs.strands import Strands, sums_between
from g4annot.sequence.bases import A, C, G, T
from g4annot.settings.scan import Buffer
from g4annot.text import Floats, Ints
from g4annot.tm.folds import Folds, best_folds

Named = dict[str, np.ndarray]
Groups = dict[str, Named]

NEW_STUDY = -1


class Conditions(NamedTuple):
    """`cations` is (rows, 5), in mM and in the order of `CATIONS`."""

    cations: Floats
    fluorescence: Floats
    study: Ints

    @classmethod
    def standard(cls, cations: Floats) -> "Conditions":
        """An unlabelled strand, measured by UV or CD in a laboratory that the model has not met."""
        return cls(cations, np.zeros(len(cations)), np.full(len(cations), NEW_STUDY))

    @classmethod
    def of(cls, buffer: Buffer) -> "Conditions":
        return cls.standard(np.array([astuple(buffer)], float))

    def take(self, rows: Ints) -> "Conditions":
        return Conditions(self.cations[rows], self.fluorescence[rows], self.study[rows])


def _loop_lengths(folds: Folds) -> Ints:
    return folds.start[1:] - folds.end[:-1]


def stegle_sequence(strands: Strands) -> Groups:
    """The paper's eight features (section 2.1) and its k-mer spectrum (equation 10)."""
    folds, length = best_folds(strands, most_tetrads=4), strands.text.length
    spectrum = np.hstack([strands.kmer_counts(k) for k in (1, 2, 3, 4)])
    return {
        "features": {
            "L_total": length,
            "N_G": folds.tetrads,
            **{f"L_{i + 1}": loop for i, loop in enumerate(_loop_lengths(folds))},
            **{f"F_{chr(b)}": strands.total(strands.bases == b) / length for b in (A, C, T)},
        },
        "spectrum": {str(i): counts for i, counts in enumerate(spectrum.T)},
    }


def stegle_conditions(conditions: Conditions) -> Groups:
    # A tenth of a millimolar stands in for none, which has no logarithm.
    k, na, _, nh4, mg = np.log(conditions.cations + 0.1).T
    return {"salts": {"Na": na, "K": k, "NH4": nh4, "Mg": mg}}


def fold_sequence(strands: Strands) -> Groups:
    """The best fold's shape and loops, and the G and C that could compete with it."""
    folds, bases, text = best_folds(strands), strands.bases, strands.text
    loop = _loop_lengths(folds)
    log_loop, in_loops = np.log(np.maximum(loop, 0.7)), loop.sum(0)
    opening, closing = bases[folds.end[:-1]], bases[folds.start[1:] - 1]
    flank5, flank3 = folds.start[0] - text.start, text.start + text.length - folds.end[-1]
    bulges = folds.end - folds.start - folds.tetrads

    def share_of_loops(base: int) -> Floats:
        is_base = (bases == base).view(np.int8)
        counts = sums_between(folds.end[:-1].ravel(), folds.start[1:].ravel(), is_base)
        return counts.reshape(3, -1).sum(0) / np.maximum(in_loops, 1)

    def log_count(base: int, repeats: int) -> Floats:
        same = starts = bases == base
        for _ in range(repeats - 1):
            starts = same & np.roll(starts, -1)
        return np.log1p(strands.total(starts))

    shares = {f"loop_{chr(base)}": share_of_loops(base) for base in (A, C, T)}
    named = {
        "stability": folds.stability,
        "tetrads": folds.tetrads,
        "two_tetrads": folds.tetrads == 2,
        **{f"log_loop_{i + 1}": values for i, values in enumerate(log_loop)},
        "log_longest_loop": log_loop.max(0),
        "loop_total": np.sqrt(in_loops),
        "one_base_loops": (loop <= 1).sum(0),
        "bulged_tracts": (bulges > 0).sum(0),
        "log_bulge": np.log1p(bulges.sum(0)),
        "log_flank_5p": np.log1p(flank5),
        "log_flank_3p": np.log1p(flank3),
        "flank_5p": flank5 > 0,
        "log_length": np.log(text.length),
        "log_GGG": log_count(G, 3),
        "log_GGGG": log_count(G, 4),
        "log_TT": log_count(T, 2),
        "log_CC": log_count(C, 2),
        **shares,
        "loop_G": 1 - sum(shares.values()),
        "loops_opening_A": (opening == A).sum(0),
        "loops_closing_T": (closing == T).sum(0),
        "loops_of_A": ((opening == A) & (loop == 1)).sum(0),
    }
    return {"features": named, "trends": named}


def fold_conditions(conditions: Conditions) -> Groups:
    """Cations as one strength, in which each counts for how weakly it binds beside K+."""
    k, na, li, nh4, mg = conditions.cations.T
    strength = k + 0.04 * (na + nh4) + 0.002 * li + 0.05
    salt = {"strength": np.log(strength / 30) / 2, "potassium": k / strength - 0.7}
    response = salt | {"fluorescence": conditions.fluorescence}
    others = {"Na": np.log1p(na / 10), "Li": np.log1p(li / 10), "NH4": np.log1p(nh4 / 10)}
    return {
        "salt": salt,
        "response": response,
        "buffer": response | others | {"Mg": np.log1p(mg)},
        "medium": {
            "Li": np.log1p(li / 3),
            "Na": np.log1p(na / 3),
            "fluorescence": 2 * conditions.fluorescence,
        },
        "study": {"study": conditions.study},
    }

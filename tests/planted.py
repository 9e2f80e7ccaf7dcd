"""Small training sets with a known signal."""

import numpy as np
from helpers import reverse_complement


def g4seq(n=600, seed=0):
    """A chromosome, and (start, end, strand, mm%) for each motif.

    Long loops and a C-rich 5' flank both lower the level.
    """
    random = np.random.default_rng(seed)
    sequence, motifs = "", []
    for _ in range(n):
        loops = ["".join(random.choice(["A", "T"], random.integers(1, 8))) for _ in range(3)]
        c_rich, strand = random.random() < 0.5, random.choice(["+", "-"])
        motif = "GGG" + "GGG".join(loops) + "GGG"
        spacer = "".join(random.choice(["A", "T"], 260))
        unit = spacer[40:] + ("CCAT" if c_rich else "ATTA") * 10 + motif + spacer
        start = len(sequence) + 260
        sequence += unit if strand == "+" else reverse_complement(unit)
        level = 64 - 2.5 * len("".join(loops)) - 15 * c_rich + random.normal(0, 2)
        motifs.append((start, start + len(motif), strand, round(max(level, 0), 1)))
    return sequence, motifs


def bedgraph(motifs, strand, least=0, chrom="chr1", shift=0):
    """A peak just past each motif's end."""
    chosen = (m for m in motifs if m[2] == strand and m[3] >= least)
    return "".join(f"{chrom}\t{b + shift}\t{b + 15 + shift}\t{mm}\n" for _, b, _, mm in chosen)


def true_tm(sequence, k_mm):
    return 110 - 2 * len(sequence) + 4 * np.log(k_mm / 100)


def melting(n=120, seed=0):
    """(sequence, K+, Tm) rows, with 1 °C of noise."""
    random = np.random.default_rng(seed)
    rows = []
    for _ in range(n):
        loops = ["".join(random.choice(["A", "T"], random.integers(1, 7))) for _ in range(3)]
        sequence, k_mm = "GGG" + "GGG".join(loops) + "GGG", int(random.choice([5, 20, 100]))
        rows.append((sequence, k_mm, round(true_tm(sequence, k_mm) + random.normal(), 1)))
    return rows

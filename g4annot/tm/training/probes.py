"""Unmeasured sequences and buffers of the kind that a model will be asked about."""

import numpy as np

from g4annot.text import Text

STANDARD = np.array([100.0, 0, 0, 0, 0])


def random_motifs(n: int, random: np.random.Generator) -> Text:
    """Canonical motifs with about a genome's mix of runs and loops."""

    def loop() -> bytes:
        return bytes(b"ACGT"[i] for i in random.integers(0, 4, random.integers(1, 13)))

    def motif() -> bytes:
        first, *runs = (b"G" * (2 + n) for n in random.geometric(0.65, 3 + random.geometric(0.6)))
        return first + b"".join(loop() + run for run in runs)

    return Text.of(motif() for _ in range(n))


def mutants(sequences: Text, random: np.random.Generator) -> Text:
    """Each with one to four of its bases other than G changed, doubled up or deleted."""

    def mutant(sequence: bytes) -> bytes:
        bases = bytearray(sequence)
        for _ in range(random.integers(1, 5)):
            places = [i for i, base in enumerate(bases) if base != ord("G")]
            if len(places) > 3:
                i, new = places[random.integers(len(places))], b"AACGTT"[random.integers(6)]
                bases[i : i + 1] = ([new], [new], [new, bases[i]], [])[random.integers(4)]
        return bytes(bases)

    return Text.of(map(mutant, sequences.tolist()))

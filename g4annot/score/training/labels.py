"""A motif's label: the highest same-strand mm% over it and 50 nt either side."""

from dataclasses import dataclass

import numpy as np

from g4annot.errors import InputError
from g4annot.intervals import RECORD, Intervals, on_axis
from g4annot.score.training.examples import LABEL_FLANK, is_canonical
from g4annot.score.training.track import read_track
from g4annot.sequence.names import plain_name
from g4annot.settings.score import G4SeqTracks
from g4annot.table import Table
from g4annot.text import Floats, Ints, Mask

PAPER_THRESHOLD = 19.1
LOWEST_HIT = 10  # A track with no value under this lists only hits.
_ENOUGH = 20  # motifs, for a check to mean something


@dataclass(frozen=True)
class Labels:
    """`mm` is NaN with no coverage. In a `censored` track, -inf stands for "under `threshold`"."""

    mm: Floats
    lone: Mask  # canonical, with no other such motif of its strand in its flanks
    threshold: float
    censored: bool

    @property
    def hit(self) -> Mask:
        return self.mm >= self.threshold

    def __getitem__(self, rows: Mask | Ints) -> "Labels":
        return Labels(self.mm[rows], self.lone[rows], self.threshold, self.censored)


def label_motifs(motifs: Table, tracks: G4SeqTracks) -> Labels:
    names, chrom = np.unique(motifs["chrom"].astype(str), return_inverse=True)
    number = {plain_name(name): i for i, name in enumerate(names)}
    chrom = np.array([number[plain_name(name)] for name in names], np.int64)[chrom]
    start, end = on_axis(chrom, motifs["start"]), on_axis(chrom, motifs["end"])
    canonical = is_canonical(motifs)
    controls = _motif_free(start[canonical], end[canonical])
    windows = Intervals(
        np.append(start, controls - 15) - LABEL_FLANK, np.append(end, controls + 15) + LABEL_FLANK
    )

    highest = np.full((2, len(windows.start)), -np.inf)
    lowest, track_names = np.inf, set()
    for path, strand in tracks.by_strand():
        for piece in read_track(path):
            side = piece.minus if strand is None else np.full(len(piece.mm), strand)
            if side is None:
                raise InputError(path, "has no strand column; give --plus and --minus a file each")
            track_names |= {piece.chroms[i] for i in np.unique(piece.chrom)}
            lowest = piece.mm.min(initial=lowest)
            numbers = np.array([number.get(plain_name(c), -1) for c in piece.chroms], np.int64)
            shift = on_axis(numbers[piece.chrom], 0)
            interval, window = windows.overlaps(piece.start + shift, piece.end + shift)
            np.maximum.at(highest, (side[interval].astype(int), window), piece.mm[interval])

    shared = [number[name] for name in map(plain_name, track_names) if name in number]
    if not shared:
        raise InputError(
            tracks,
            f"no name in the track ({', '.join(sorted(track_names)[:3])}) is that of a record with "
            f"motifs ({', '.join(names[:3])}). Rename one side, or pass --genome-coordinates for "
            "records named like chr22:100-200",
        )
    censored = lowest >= LOWEST_HIT if tracks.kind == "auto" else tracks.kind == "hits"
    threshold = tracks.threshold or (float(lowest) if censored else PAPER_THRESHOLD)
    rows, side = np.arange(len(motifs)), motifs.minus.astype(int)
    own, other = highest[side, rows], highest[1 - side, rows]
    covered = np.isin(chrom, shared) if censored else np.isfinite(own)

    surveyed = np.isin(chrom, shared) & canonical
    background = highest[:, len(motifs) :][:, np.isin(controls // RECORD, shared)]
    _require_fit(tracks, *(mm >= threshold for mm in (own[surveyed], other[surveyed], background)))
    if censored:
        own = np.where(own >= threshold, own, -np.inf)
    lone = np.zeros(len(motifs), bool)
    lone[canonical] = _lone(*(edge[canonical] + (side[canonical] << 62) for edge in (start, end)))
    return Labels(np.where(covered, own, np.nan), lone, threshold, bool(censored))


def _require_fit(tracks: G4SeqTracks, own: Mask, other: Mask, background: Mask) -> None:
    """Hits belong on motifs, on the strand with the G-runs, far more often than elsewhere."""
    if background.size >= 2 * _ENOUGH and max(own.mean(), other.mean()) <= 3 * background.mean():
        raise InputError(
            tracks,
            f"the track does not fit the genome: {own.mean():.0%} of motifs have a hit, and "
            f"{background.mean():.0%} of places with no motif. Are both of the same assembly?",
        )
    if len(own) >= _ENOUGH and other.mean() > 1.5 * own.mean():
        raise InputError(
            tracks,
            f"the strands look crossed: {own.mean():.0%} of motifs have a hit on their own strand, "
            f"and {other.mean():.0%} on the other. Swap them: + is the strand with the G-runs",
        )


def _motif_free(start: Ints, end: Ints) -> Ints:
    """The middle of each wide gap between motifs. These follow GC content as motifs do."""
    order = np.argsort(start)
    left, right = np.maximum.accumulate(end[order])[:-1], start[order][1:]
    wide = (right - left > 5 * LABEL_FLANK) & (left // RECORD == right // RECORD)
    return (left + (right - left) // 2)[wide]


def _lone(start: Ints, end: Ints) -> Mask:
    order = np.argsort(start)
    apart = start[order][1:] - np.maximum.accumulate(end[order])[:-1] >= LABEL_FLANK
    return (np.append(True, apart) & np.append(apart, True))[np.argsort(order)]

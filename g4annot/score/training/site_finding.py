"""Precision and recall of calls against all of a track's hits, with a motif or without."""

from typing import Any

import numpy as np

from g4annot.intervals import Intervals, on_axis
from g4annot.score.training.examples import LABEL_FLANK
from g4annot.score.training.track import read_track
from g4annot.sequence.names import plain_name
from g4annot.settings.score import G4SeqTracks
from g4annot.table import Table
from g4annot.text import Ints, Mask, readable

CALL_P = 0.4


class SiteFinding:
    """Each strand of each chromosome has its own place on the axis."""

    def __init__(self, searched: Table, tracks: G4SeqTracks, threshold: float) -> None:
        self._searched = searched
        self._number = {n: i for i, n in enumerate({*map(plain_name, searched["chrom"])})}
        parts = []
        for path, strand in tracks.by_strand():
            for piece in read_track(path):
                side = np.asarray(piece.minus if strand is None else strand)
                record = 2 * self._numbers(piece.chroms)[piece.chrom] + side
                parts.append(
                    on_axis(record, np.array([piece.start, piece.end]))[:, piece.mm >= threshold]
                )
        self._hits = Intervals(*np.hstack(parts)).merged()

    def figures(self, calls: Table, genome: int) -> dict[str, Any]:
        """Calls within 50 nt are one. It is right, and finds a hit, if that is within 50 nt."""
        searched = self._searched[self._searched["genome"] == genome]
        either = [self._placed(searched, side) for side in (0, 1)]
        hits = self._hits.where(self._hits.touching(either[0]) | self._hits.touching(either[1]))
        calls = calls[calls["genome"] == genome]
        rows = self._placed(calls, calls.minus)
        sites = Intervals(rows.start, rows.end + LABEL_FLANK).merged()
        sites = Intervals(sites.start - LABEL_FLANK, sites.end)
        right, found = sites.touching(self._hits).sum(), hits.touching(sites).sum()
        precision, recall = right / max(len(sites), 1), found / max(len(hits), 1)
        return {
            "calls": len(sites),
            "hits": len(hits),
            "precision": precision,
            "recall": recall,
            "f1": 2 * precision * recall / (precision + recall or 1),
        }

    def _numbers(self, chroms: list[str]) -> Ints:
        return np.array([self._number.get(plain_name(chrom), -1) for chrom in chroms], np.int64)

    def _placed(self, rows: Table, minus: Mask | int) -> Intervals:
        names, chrom = rows.data["chrom"].distinct()
        record = 2 * self._numbers(list(map(readable, names.tolist())))[chrom] + minus
        return Intervals(on_axis(record, rows["start"]), on_axis(record, rows["end"]))

"""A user's regions: BED, narrowPeak, GFF or whatever else pybedtools takes."""

import os
from collections.abc import Mapping
from typing import IO, cast

import numpy as np
import polars as pl
from pybedtools.cbedtools import create_interval_from_list

from g4annot.errors import InputError
from g4annot.files.coordinates import field, position, read_lines
from g4annot.files.reading import Decompressed, open_raw, source_name
from g4annot.intervals import Intervals, on_axis
from g4annot.sequence.names import Chromosomes
from g4annot.settings.common import StrPath
from g4annot.text import readable

MAX_REGIONS = 10_000_000
_KINDS = "BED, narrowPeak or GFF"


class Regions:
    def __init__(self, path: StrPath, aliases: list[list[str]]) -> None:
        self._source = source = source_name(path)
        rows: list[tuple[str, int, int]] = []
        with open_raw(os.fspath(path)) as raw:
            lines = read_lines(cast(IO[bytes], Decompressed(raw, source)), source, _KINDS)
            first = 3 if lines.is_gff else 1
            for piece in lines.pieces:
                piece = piece.with_columns(
                    field(0), start=position(piece, first), end=position(piece, first + 1)
                )
                good = pl.col("start").is_between(int(lines.is_gff), "end") & (field(0) != "")
                lines.require(piece, good, f"{_KINDS}, with a start that is not past its end")
                for chrom, start, end in piece.select("0", "start", "end").iter_rows():
                    fields = [chrom, str(start), str(end)]
                    if lines.is_gff:
                        fields = [chrom, ".", "region", *fields[1:], ".", ".", ".", "."]
                    interval = create_interval_from_list(fields)
                    rows.append((interval.chrom, interval.start, interval.end))
                if len(rows) > MAX_REGIONS:
                    raise InputError(source, f"has over {MAX_REGIONS:,} regions; merge them")
        names, starts, ends = zip(*rows, strict=True)
        chroms, self._chrom = np.unique(names, return_inverse=True)
        # A point between two bases, such as an insertion site, stands for the base after it.
        self._start, self._end = np.array(starts), np.maximum(ends, np.add(starts, 1))
        self._chromosomes = Chromosomes(chroms.tolist(), source, aliases)

    def on(
        self, lengths: Mapping[bytes, int], genome: str, circular: bool, partial: bool
    ) -> tuple[Intervals, dict[str, int]]:
        """On the axis, with what became of them."""
        records = {readable(name): length for name, length in lengths.items()}
        self._chromosomes.require_shared(records, genome)
        record = np.full(len(self._chromosomes.names) + 1, -1)
        record[list(map(self._chromosomes.number_of, records))] = np.arange(len(records))
        record = record[self._chrom]
        start, end, length = self._start, self._end, np.array(list(records.values()))[record]
        past = (record >= 0) & ((start >= length) | (end > length + start * circular))
        if past.any() and not partial:
            i = np.flatnonzero(past)[end[past].argmax()]
            raise self._chromosomes.past_the_end("a region", self._chrom[i], end[i], length[i])
        kept = (record >= 0) & ~past
        if not kept.any():
            raise InputError(self._source, f"has no region that lies within {genome}")
        wraps = kept & (end > length)
        record = np.append(record[kept], record[wraps])
        start, end = (
            np.append(start[kept], 0 * start[wraps]),
            np.append(end[kept], (end - length)[wraps]),
        )
        counts = {
            "regions": int(kept.sum()),
            "regions_past_the_end": int(past.sum()),
            "regions_not_in_genome": int(np.sum(~kept & ~past)),
        }
        return Intervals(on_axis(record, start), on_axis(record, end)), counts

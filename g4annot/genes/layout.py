"""Genes laid on the records of a genome: TSSs, promoters, and the regions of each transcript."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from g4annot.genes.models import Models
from g4annot.intervals import on_axis
from g4annot.settings.scan import GeneSettings

# A motif that overlaps several gets the first.
REGIONS = ("CDS", "5_prime_UTR", "3_prime_UTR", "exon", "intron", "genic")
INTERGENIC = "intergenic"

_START, _END, _LENGTH, _MINUS = map(pl.col, ("start", "end", "length", "minus"))


@dataclass(frozen=True)
class Layout:
    """`records` has `record`, `chrom`, `length` and `circular`.

    Frames have positions on the axis, and `number`, `locus` and `minus` of a transcript. What is on
    a circle also stands a turn before and after, so that overlaps and distances cross the origin.
    """

    models: Models
    records: pl.DataFrame
    settings: GeneSettings

    @cached_property
    def _on_records(self) -> pl.DataFrame:
        found = self.models.transcripts.join(self.records, on="chrom", maintain_order="left")
        return found.with_columns(end=_END + _LENGTH * (pl.col("circular") & (_END < _START)))

    @cached_property
    def past_the_end(self) -> pl.DataFrame:
        return self._on_records.filter(~self._fits)

    @cached_property
    def transcripts(self) -> pl.DataFrame:
        """With positions on their records, and `tss`."""
        tss = pl.when(_MINUS).then(_END - 1).otherwise(_START) % _LENGTH.clip(1)
        return self._on_records.filter(self._fits).with_columns(tss=tss)

    @property
    def _fits(self) -> pl.Expr:
        last = pl.when("circular").then(_START + _LENGTH).otherwise(_LENGTH)
        return (_START <= _END) & (_START < _LENGTH) & (last >= _END)

    @cached_property
    def starts(self) -> pl.DataFrame:
        """Each gene's distinct TSSs, as intervals of one base."""
        distinct = self.transcripts.unique(["locus", "tss"], keep="first", maintain_order=True)
        return distinct.with_columns(start="tss", end=pl.col("tss") + 1)

    def around_starts(self, upstream: int, downstream: int) -> pl.DataFrame:
        before = pl.when(_MINUS).then(downstream - 1).otherwise(upstream)
        start = pl.col("tss") - before
        return _placed(self.starts.with_columns(start=start, end=start + upstream + downstream))

    def promoters(self) -> pl.DataFrame:
        return self.around_starts(self.settings.upstream, self.settings.downstream)

    def regions(self) -> pl.DataFrame:
        """With `region`, an index into REGIONS. A gene's repeats of one interval are dropped."""
        owners = self.transcripts.select(
            "number", "locus", "minus", "record", "length", "circular", low="start", high="end"
        )
        parts = self.models.parts.join(
            owners.select("number", "length", "low", "high"), on="number"
        )
        turn = _LENGTH * ((pl.col("high") > _LENGTH) & (pl.col("low") >= _END))
        parts = parts.with_columns(start=_START + turn, end=_END + turn + _LENGTH * (_END < _START))
        coding = parts.filter("coding").group_by("number")
        owners = owners.join(
            coding.agg(first=_START.min(), last=_END.max()), on="number", how="left"
        ).with_columns(known=pl.col("number").is_in(parts["number"].unique().implode()))

        # Sorted by transcript and then start, a running maximum does not leak into the next one.
        base = pl.col("number").cast(pl.Int64) * (1 << 34)
        parts = parts.select("number", start=base + _START, end=base + _END).sort("start")
        introns = parts.select("number", start=_END.cum_max().shift(), end=_START).filter(
            (pl.col("number") == pl.col("number").shift()) & (_START < _END)
        )
        introns = introns.with_columns(_START - base, _END - base)
        starts, ends = (
            pl.concat([owners.select("number", at=own), introns.select("number", at=other)]).sort(
                base + pl.col("at")
            )
            for own, other in (("low", "end"), ("high", "start"))
        )
        exons = starts.select("number", start="at", end=ends["at"]).join(owners, on="number")
        first, last = pl.col("first"), pl.col("last")
        left, right = (pl.when(_MINUS).then(a).otherwise(b) for a, b in ((2, 1), (1, 2)))
        coding_exons = exons.filter(first.is_not_null())
        pieces: list[tuple[pl.DataFrame, pl.Expr, pl.Expr, pl.Expr | int]] = [
            (coding_exons, _START.clip(first), _END.clip(None, last), 0),
            (coding_exons, _START, _END.clip(None, first), left),
            (coding_exons, _START.clip(last), _END, right),
            (exons.filter(first.is_null()), _START, _END, pl.when("known").then(3).otherwise(5)),
            (introns.join(owners, on="number"), _START, _END, 4),
        ]
        kept = ("number", "locus", "minus", "record", "length", "circular")
        return pl.concat(
            _placed(
                frame.select(*kept, start=start, end=end, region=pl.lit(0, pl.Int32) + region)
                .filter(_START < _END)
                .unique(["locus", "start", "end", "region"])
            )
            for frame, start, end, region in pieces
        )


def _placed(frame: pl.DataFrame) -> pl.DataFrame:
    line, circle = frame.filter(~pl.col("circular")), frame.filter("circular")
    parts = [line.with_columns(_START.clip(0, _LENGTH), _END.clip(0, _LENGTH))]
    parts += [circle.with_columns(_START + n * _LENGTH, _END + n * _LENGTH) for n in (-1, 0, 1)]
    record = pl.col("record")
    return pl.concat(parts).with_columns(
        start=on_axis(record, _START),  # type: ignore[arg-type]
        end=on_axis(record, _END),  # type: ignore[arg-type]
    )

"""Every output column and flag, declared once. Writers and the manual's tables come from here."""

from dataclasses import dataclass
from enum import IntFlag, auto

from g4annot.settings.scan import CATIONS


@dataclass(frozen=True)
class Column:
    name: str
    type: type
    meaning: str
    unit: str = ""
    decimals: int | None = 0  # None: as many as the value needs


SCAN_COLUMNS = (
    Column("chrom", str, "The record's name: the first word of its header"),
    Column("start", int, "First base, 0-based, on the + strand", "nt"),
    Column("end", int, "One past the last base", "nt"),
    Column("name", str, "`G4_RECORD_START_STRAND`: unique, and the same whatever the filters"),
    Column("strand", str, "The strand that carries the G-runs, `+` or `-`"),
    Column("motif", str, "The class of motif"),
    Column("sequence", str, "The G-rich strand, 5' to 3', upper case, with T for U"),
    Column(
        "g4_score",
        float,
        "Predicted G4-seq mismatch level, 0-100. Under 25 it is extrapolated",
        "mm%",
        decimals=1,
    ),
    Column("p_g4", float, "Calibrated probability that G4-seq detects it", decimals=3),
    Column("tm_c", float, "Predicted melting temperature of `sequence` alone", "°C", 1),
    Column("tm_sd_c", float, "SD of a new laboratory's measurement about `tm_c`", "°C", 1),
    Column("n_tracts", int, "Number of runs of three or more G. A long run counts once"),
    Column("loops", str, "Gaps between those runs, 5' to 3'; `NA` for a single run", "nt"),
    Column("g4hunter", float, "G4Hunter score of `sequence`, from -4 to 4", decimals=2),
    Column("flags", str, "Reasons to trust the row less, joined by commas; `.` for none"),
)
BENCH_COLUMNS = (
    *(
        Column(name, float, f"{ion} in the buffer used", "mM", None)
        for name, ion in CATIONS.items()
    ),
    Column(
        "entropy_fall", float, "Fall in mean entropy once this and all above are measured", "nat", 5
    ),
    Column("random_fall", float, "The same for as many picks at random", "nat", 5),
)
COLUMNS = {column.name: column for column in (*SCAN_COLUMNS, *BENCH_COLUMNS)}

# Text stands in column 7 and there are never 12 columns: IGV and bedtools would see BED12.
BED_EXTRA = ("motif", "g4_score", "p_g4", "tm_c", "tm_sd_c", "flags", "sequence")


class Flag(IntFlag):
    short_flank = auto()
    unknown_bases = auto()
    score_extrapolated = auto()
    tm_extrapolated = auto()
    rna = auto()
    too_few_tracts = auto()


FLAG_MEANINGS = {
    Flag.short_flank: "The record ends within 200 nt, so the score rests on less context",
    Flag.unknown_bases: "The motif, or the 200 nt either side, holds N or another ambiguity code",
    Flag.score_extrapolated: "The motif, or one of its loops, is longer than those in training",
    Flag.tm_extrapolated: "The sequence or the buffer is far from all measured ones",
    Flag.rna: "The input is RNA, and both models are of DNA",
    Flag.too_few_tracts: "Only from `g4annot tm`: the sequence cannot fold by itself, so has no Tm",
}

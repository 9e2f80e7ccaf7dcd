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
    optional: bool = False  # a whole number that can be NA, and so is held as a float

    @property
    def named_by_user(self) -> bool:
        return (
            self.name in ("chrom", "name", "id", "transcript", "biotype", "genome", "error")
            or "gene" in self.name
        )


SCAN_COLUMNS = (
    Column("chrom", str, "The record's name: the first word of its header"),
    Column("start", int, "First base, 0-based, on the + strand", "nt"),
    Column("end", int, "One past the last base", "nt"),
    Column("name", str, "`G4_RECORD_START_STRAND`: unique, and the same whatever the filters"),
    Column("strand", str, "The strand that carries the G-runs, `+` or `-`"),
    Column("motif", str, "The class: `canonical`, `long_loop`, `bulged` or `two_tetrad`"),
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
    Column("n_tracts", int, "Number of runs of 3 or more G; 2 or more if `bulged` or `two_tetrad`"),
    Column("loops", str, "Gaps between those runs, 5' to 3'; `NA` for a single run", "nt"),
    Column("g4hunter", float, "G4Hunter score of `sequence`, from -4 to 4", decimals=2),
    Column("flags", str, "Reasons to trust the row less, joined by commas; `.` for none"),
)
GENE_COLUMNS = (
    Column("gene", str, "The gene with the nearest TSS: its name, or else its ID"),
    Column("transcript", str, "The transcript with that TSS"),
    Column(
        "tss_distance",
        float,
        "From the motif's nearest base: negative upstream of the gene, 0 if it covers the TSS",
        "nt",
        optional=True,
    ),
    Column("in_promoter", int, "1 if it overlaps any promoter, else 0"),
    Column("promoter_genes", str, "Every gene whose promoter it overlaps, joined by commas"),
    Column(
        "promoter_strands",
        str,
        "For each of those, `coding` if the G-runs are on the mRNA-like strand, else `template`",
    ),
    Column("host_gene", str, "The gene that it lies in"),
    Column(
        "region",
        str,
        "`CDS`, `5_prime_UTR`, `3_prime_UTR`, `exon` (non-coding), `intron`, `genic` (the file "
        "gives no exons) or `intergenic`",
    ),
    Column("host_strand", str, "`coding` or `template`, for the host gene"),
)
PROMOTER_COLUMNS = (
    Column("gene", str, "The gene's name, or else its ID"),
    Column("gene_id", str, "Its ID"),
    Column("biotype", str, "As the file gives it; else by whether it has a CDS"),
    Column("chrom", str, "The record that it is on"),
    Column("strand", str, "The gene's strand"),
    Column("tss", int, "Its most upstream TSS, 0-based", "nt"),
    Column("n_tss", int, "Number of distinct TSSs, each with a promoter"),
    Column("n_motifs", int, "Motifs that overlap any of its promoters"),
    Column("n_template", int, "Those with their G-runs on the template strand"),
    Column("n_coding", int, "Those with their G-runs on the mRNA-like strand"),
    Column("n_likely", int, "Likely G4s among the motifs"),
    Column("n_likely_template", int, "Those on the template strand"),
    Column("n_likely_coding", int, "Those on the mRNA-like strand"),
    Column("best_g4_score", float, "Highest `g4_score`; `NA` with no motif", "mm%", 1),
    Column("best_p_g4", float, "Highest `p_g4`", decimals=3),
    Column("best_tm_c", float, "Highest `tm_c`", "°C", 1),
)
ENRICHMENT_COLUMNS = (
    Column("motifs", str, "`all`, or `likely_g4`"),
    Column("null", str, "`plain` or `gc_matched`"),
    Column("observed", int, "Motifs that overlap a region"),
    Column("expected", float, "Their mean number under the null", decimals=2),
    Column(
        "fold_change", float, "`observed` over `expected`; `NA` if none is expected", decimals=3
    ),
    Column("fold_low", float, "Lower end of its 95% interval", decimals=3),
    Column("fold_high", float, "Upper end", decimals=3),
    Column("p", float, "One-sided P of so many motifs: at least 1 / (`draws` + 1)", decimals=None),
    Column("p_depleted", float, "The same for so few", decimals=None),
    Column("draws", int, "Number of draws from the null"),
    Column("n_regions", int, "Regions, once merged and cut at gaps"),
    Column("regions_hit", int, "Regions with a motif"),
    Column("regions_hit_expected", float, "Their mean number under the null", decimals=2),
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
_SCAN = {column.name: column for column in SCAN_COLUMNS}
TM_COLUMNS = (
    Column("name", str, "As given, or else `seq1`, `seq2` and so on"),
    Column("sequence", str, "As it was understood: upper case, with T for U"),
    *(_SCAN[name] for name in ("motif", "g4hunter", "tm_c", "tm_sd_c", "flags")),
    *BENCH_COLUMNS[: len(CATIONS)],
)
EFFECTS = ("gained", "lost", "changed", "flank")
VARIANT_COLUMNS = (
    Column("chrom", str, "As in the VCF"),
    Column("pos", int, "As in the VCF, so 1-based", "nt"),
    Column("id", str, "As in the VCF"),
    Column("ref", str, "The reference allele"),
    Column("alt", str, "One alternative allele"),
    Column("strand", str, "The strand that carries the G-runs, `+` or `-`"),
    Column("effect", str, "A G4 motif is `gained`, `lost` or `changed`, or only its `flank` is"),
    Column("delta_score", float, "Change in `g4_score`, with 0 for no motif", "mm%", 1),
    Column("delta_tm_c", float, "Change in `tm_c`, if there is a motif on both sides", "°C", 1),
    Column("motif", str, "The class of the motif with the allele, or of the lost one"),
    Column("motif_start", float, "Of the reference's motif, 0-based", "nt", optional=True),
    Column("motif_end", float, "One past its last base", "nt", optional=True),
    Column("n_lost", int, "Motifs that only the reference has: 2 in a merger"),
    Column("n_gained", int, "Motifs that only the alternative has: 2 in a split"),
    Column("ref_score", float, "`g4_score` without the allele; of several, the highest", "mm%", 1),
    Column("alt_score", float, "The same with the allele", "mm%", 1),
    Column("ref_p", float, "`p_g4` of that motif without the allele", decimals=3),
    Column("alt_p", float, "The same with it", decimals=3),
    Column("ref_tm_c", float, "`tm_c` of that motif without the allele", "°C", 1),
    Column("alt_tm_c", float, "The same with it", "°C", 1),
    Column("ref_sequence", str, "That motif's G-rich strand without the allele"),
    Column("alt_sequence", str, "The same with it"),
)
BATCH_COLUMNS = (
    Column("name", str, "The sample's name, which its files also have"),
    Column("status", str, "`ok` or `failed`"),
    Column("records", float, "Number of records", optional=True),
    Column("length", float, "Number of bases", "nt", optional=True),
    Column("gc", float, "G and C, as a share of the known bases", decimals=4),
    Column("motifs", float, "Number of rows, after any filters", optional=True),
    Column("density", float, "`motifs` for each Mb of `length`", decimals=2),
    Column("likely_g4", float, "Rows with `p_g4` of 0.5 or more", optional=True),
    Column("median_tm_c", float, "Median `tm_c` of all rows", "°C", 2),
    Column("genome", str, "The input file"),
    Column("error", str, "Why it failed; `.` if it did not"),
)
_ALL = (
    *TM_COLUMNS,
    *BATCH_COLUMNS,
    *VARIANT_COLUMNS,
    *PROMOTER_COLUMNS,
    *ENRICHMENT_COLUMNS,
    *BENCH_COLUMNS,
    *GENE_COLUMNS,
    *SCAN_COLUMNS,
)
COLUMNS = {column.name: column for column in _ALL}

# Text stands in column 7 and there are never 12 columns: IGV and bedtools would see BED12.
BED_EXTRA = (
    *("motif", "g4_score", "p_g4", "tm_c", "tm_sd_c", "flags", "sequence"),
    *(column.name for column in GENE_COLUMNS),
)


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

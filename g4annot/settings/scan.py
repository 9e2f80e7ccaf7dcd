"""Settings of the main job."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

from g4annot.errors import UsageError
from g4annot.settings.common import (
    StrPath,
    keywords_for,
    listed,
    require_choice,
    require_named,
    require_range,
)

CATIONS = {"k_mm": "K+", "na_mm": "Na+", "li_mm": "Li+", "nh4_mm": "NH4+", "mg_mm": "Mg2+"}
MONOVALENT = ("k_mm", "na_mm", "li_mm", "nh4_mm")
MAX_CATION_MM = 5000
STRANDS = ("both", "plus", "minus")
CLASSES = ("canonical", "long_loop", "bulged", "two_tetrad")  # in order of precedence
CANONICAL_LOOP = 12
MAX_LOOP = 50
MAX_PROMOTER = 1_000_000
LIKELY_P = 0.5
BED_COLUMNS = (6, 13)


@dataclass(frozen=True)
class Buffer:
    """Total concentration of each cation, in mM."""

    k_mm: float = 0.0
    na_mm: float = 0.0
    li_mm: float = 0.0
    nh4_mm: float = 0.0
    mg_mm: float = 0.0

    def __post_init__(self) -> None:
        for name in CATIONS:
            require_range(name, getattr(self, name), 0, MAX_CATION_MM)

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        """K+ is 100 mM unless a monovalent cation is given."""
        given = {name: float(mm) for name, mm in keywords_for(cls, keywords).items()}
        return cls(**given) if given.keys() & MONOVALENT else cls(k_mm=100.0, **given)

    def __str__(self) -> str:
        present = [f"{mm:g} mM {ion}" for key, ion in CATIONS.items() if (mm := getattr(self, key))]
        return ", ".join(present) or "no salt"


@dataclass(frozen=True)
class Search:
    """Where to look, and for what."""

    region: str | None = None
    strand: str = "both"
    motifs: str | Sequence[str] = "canonical"
    max_loop: int = CANONICAL_LOOP
    circular: bool = False
    rna: bool = False
    genome_coordinates: bool = False

    def __post_init__(self) -> None:
        require_range("max_loop", self.max_loop, 1, MAX_LOOP)
        require_choice("strand", self.strand, STRANDS)
        for name in listed(self.motifs) or [""]:
            require_choice("motifs", name, ("all", *CLASSES))
        if self.rna and self.strand == "minus":
            raise UsageError("RNA has no minus strand: drop --rna or --strand minus")
        if self.circular and self.genome_coordinates:
            raise UsageError(
                "a piece of a chromosome is not a circle: drop --circular or --genome-coordinates"
            )

    @property
    def classes(self) -> list[int]:
        """Those wanted, as indexes into CLASSES."""
        return [i for i, name in enumerate(CLASSES) if {name, "all"} & set(listed(self.motifs))]

    @property
    def relaxed(self) -> bool:
        return self.classes != [0]


@dataclass(frozen=True)
class Filters:
    """The least value that a row needs to be kept."""

    min_p: float | None = None
    min_score: float | None = None
    min_tm: float | None = None

    def __post_init__(self) -> None:
        require_range("min_p", self.min_p, 0, 1)
        require_range("min_score", self.min_score, 0, 100)
        require_range("min_tm", self.min_tm, -273, 1000)


@dataclass(frozen=True)
class GeneSettings:
    """`biotype` is a list, or names joined by commas."""

    genes: StrPath | None = None
    upstream: int = 200
    downstream: int = 0
    biotype: str | Sequence[str] | None = None
    aliases: StrPath | None = None
    partial_genome: bool = False

    def __post_init__(self) -> None:
        require_range("upstream", self.upstream, 0, MAX_PROMOTER)
        require_range("downstream", self.downstream, 0, MAX_PROMOTER)
        if not self.upstream + self.downstream:
            raise UsageError("--upstream and --downstream are both 0, which leaves no promoter")
        if self.genes == "":
            raise UsageError("give --genes the name of a file")

    @property
    def biotypes(self) -> list[str]:
        return listed(self.biotype or [])


@dataclass(frozen=True)
class Outputs:
    """Paths, with `-` for standard output. `bigwig` is a prefix and `hub` a folder."""

    bed: StrPath | None = None
    tsv: StrPath | None = None
    gff: StrPath | None = None
    bigbed: StrPath | None = None
    bigwig: StrPath | None = None
    density: StrPath | None = None
    hub: StrPath | None = None
    summary: StrPath | None = None
    report: StrPath | None = None
    bed_columns: int = BED_COLUMNS[-1]
    window: int = 10_000
    assembly: str | None = None
    email: str = "not-given@example.org"

    def __post_init__(self) -> None:
        require_choice("bed_columns", str(self.bed_columns), list(map(str, BED_COLUMNS)))
        require_range("window", self.window, 1, 1 << 31)
        if "-" in (self.bigwig, self.hub):
            raise UsageError("--bigwig and --hub write several files, so they need a name, not '-'")
        require_named(self.paths)
        if self.assembly is not None and not (self.hub and re.fullmatch(r"[\w.-]+", self.assembly)):
            raise UsageError("--assembly goes with --hub, and is UCSC's name for one, such as hg38")
        if not re.fullmatch(r"\S+@\S+", self.email):
            raise UsageError(f"--email {self.email!r} is not an address")

    @property
    def paths(self) -> list[StrPath]:
        given = (getattr(self, f.name) for f in fields(self) if f.type == StrPath | None)
        return [path for path in given if path is not None]


@dataclass(frozen=True)
class ScanSettings:
    """Everything that the main job needs to know but its input and outputs."""

    search: Search = field(default_factory=Search)
    filters: Filters = field(default_factory=Filters)
    buffer: Buffer = field(default_factory=lambda: Buffer.from_keywords({}))
    gene_settings: GeneSettings = field(default_factory=GeneSettings)
    ucsc_names: bool = False
    score_model: StrPath | None = None
    tm_model: StrPath | None = None
    threads: int | None = None
    block_size: int = 16_000_000

    def __post_init__(self) -> None:
        require_range("threads", self.threads, 1)
        require_range("block_size", self.block_size, 1)

    @property
    def inputs(self) -> list[StrPath | None]:
        genes = self.gene_settings
        return [self.score_model, self.tm_model, genes.genes, genes.aliases]

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        """Group the flat keywords of the command line and of `g4annot.scan`."""
        groups = {
            "search": Search(**keywords_for(Search, keywords)),
            "filters": Filters(**keywords_for(Filters, keywords)),
            "buffer": Buffer.from_keywords(keywords),
            "gene_settings": GeneSettings(**keywords_for(GeneSettings, keywords)),
        }
        return cls(**keywords_for(cls, {**keywords, **groups}))

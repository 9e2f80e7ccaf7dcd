"""One set of genes in every format, and the join worked out base by base."""

from typing import NamedTuple

from hypothesis import strategies as st

REGIONS = ["CDS", "5_prime_UTR", "3_prime_UTR", "exon", "intron"]


class Transcript(NamedTuple):
    gene: str
    name: str
    strand: str
    exons: list
    cds: tuple | None
    chrom: str = "chr1"

    @property
    def span(self):
        return self.exons[0][0], self.exons[-1][1]

    @property
    def tss(self):
        return self.span[0] if self.strand == "+" else self.span[1] - 1

    def parts(self):
        low, high = self.cds or (0, 0)
        yield from (("exon", a, b) for a, b in self.exons)
        coding = ((max(a, low), min(b, high)) for a, b in self.exons)
        yield from (("CDS", a, b) for a, b in coding if a < b)

    def region_at(self, base):
        if not any(a <= base < b for a, b in self.exons):
            return "intron"
        if not self.cds:
            return "exon"
        if self.cds[0] <= base < self.cds[1]:
            return "CDS"
        return "5_prime_UTR" if (base < self.cds[0]) == (self.strand == "+") else "3_prime_UTR"


@st.composite
def transcripts(draw, length, circular=False):
    found = []
    for i in range(draw(st.integers(1, 6))):
        gene, n = draw(st.sampled_from("ABCD")), draw(st.sampled_from([2, 4, 6]))
        edges = sorted(draw(st.sets(st.integers(0, length), min_size=n, max_size=n)))
        turn = draw(st.integers(0, length - 1 - edges[0])) if circular else 0
        exons = [(a + turn, b + turn) for a, b in zip(edges[::2], edges[1::2], strict=True)]
        ends = sorted(draw(st.sampled_from([p for e in exons for p in range(*e)])) for _ in "ab")
        cds = (ends[0], ends[1] + 1) if draw(st.booleans()) else None
        found.append(Transcript(gene, f"t{i}", "+-"[gene in "BD"], exons, cds))
    return found


def _line(t, kind, start, end, attributes):
    return f"{t.chrom}\tx\t{kind}\t{start + 1}\t{end}\t.\t{t.strand}\t.\t{attributes}\n"


def gtf(some):
    return "".join(
        _line(t, *part, f'gene_id "{t.gene}"; transcript_id "{t.name}";')
        for t in some
        for part in t.parts()
    )


def gff3(some):
    text = "##gff-version 3\n"
    for gene in dict.fromkeys(t.gene for t in some):
        own = [t for t in some if t.gene == gene]
        span = min(t.span[0] for t in own), max(t.span[1] for t in own)
        text += _line(own[0], "gene", *span, f"ID=gene:id{gene};Name={gene}")
        for t in own:
            text += _line(t, "mRNA", *t.span, f"ID=transcript:{t.name};Parent=gene:id{gene}")
            text += "".join(_line(t, *part, f"Parent=transcript:{t.name}") for part in t.parts())
    return text + "##FASTA\n>chr1\nACGT\n"


def genepred(some):
    rows = (
        [
            *(585, t.name, t.chrom, t.strand, *t.span, *(t.cds or t.span[1:] * 2), len(t.exons)),
            *("".join(f"{exon[i]}," for exon in t.exons) for i in (0, 1)),
            *(0, t.gene, "cmpl", "cmpl", "0,"),
        ]
        for t in some
    )
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def bed12(some):
    rows = (
        [
            *(t.chrom, *t.span, t.gene, 0, t.strand, *(t.cds or t.span[1:] * 2), 0, len(t.exons)),
            ",".join(str(b - a) for a, b in t.exons),
            ",".join(str(a - t.span[0]) for a, _ in t.exons),
        ]
        for t in some
    )
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def joined(start, end, strand, some, upstream, downstream, turns=(0,)):
    """The gene columns of one motif. `turns` are the shifts that bring a circle onto itself."""
    bases = [base + turn for base in range(start, end) for turn in turns]

    def side(t):
        return "coding" if t.strand == strand else "template"

    def offsets(t):
        return [(base - t.tss) * (1 if t.strand == "+" else -1) for base in bases]

    nearest = min(some, key=lambda t: (min(map(abs, offsets(t))), t.gene, t.name))
    promoters = {
        t.gene: side(t) for t in some if any(-upstream <= o < downstream for o in offsets(t))
    }
    hosts = [
        (REGIONS.index(t.region_at(base)), t.gene, side(t))
        for t in some
        for base in bases
        if t.span[0] <= base < t.span[1]
    ]
    region, host, host_strand = min(hosts, default=(-1, "NA", "NA"))
    return {
        "gene": nearest.gene,
        "transcript": nearest.name,
        "tss_distance": min(offsets(nearest), key=abs),
        "in_promoter": int(bool(promoters)),
        "promoter_genes": ",".join(sorted(promoters)) or "NA",
        "promoter_strands": ",".join(promoters[gene] for gene in sorted(promoters)) or "NA",
        "host_gene": host,
        "region": [*REGIONS, "intergenic"][region],
        "host_strand": host_strand,
    }

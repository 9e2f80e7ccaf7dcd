"""Reading gene models, meeting the genome, and the join."""

import gzip

import gene_files
import pytest
from gene_files import Transcript, bed12, genepred, gff3, gtf
from helpers import TEST_DATA, fasta, rows_of, run, same_table
from hypothesis import given, settings
from hypothesis import strategies as st

import g4annot
from g4annot.files import coordinates
from g4annot.genes import annotation
from g4annot.genes.reading import read_genes

G, C = "GGGAGGGAGGGAGGG", "CCCTCCCTCCCTCCC"
SEQUENCE = G + ("AT" * 7 + C + "A" * 13 + G) * 2 + "T" * 14 + C
GENES = [
    Transcript("A", "t1", "+", [(40, 60), (80, 120)], (50, 100)),
    Transcript("A", "t2", "+", [(40, 70)], None),
    Transcript("B", "t3", "-", [(5, 20), (125, 140)], (10, 130)),
]


def scan(folder, genes, records=None, **options):
    (folder / "x.fa").write_text(fasta(records or {"chr1": SEQUENCE}))
    (folder / "genes").write_bytes(genes if isinstance(genes, bytes) else genes.encode())
    return g4annot.scan(folder / "x.fa", genes=folder / "genes", **options)


@settings(max_examples=60)
@given(st.data(), st.booleans(), st.sampled_from([gtf, gff3, genepred]), st.integers(0, 30))
def test_the_join_agrees_with_looking_at_every_base(tmp_path, data, circular, written, upstream):
    sequence = SEQUENCE[7:] + "T" * 13 + SEQUENCE[:7] if circular else SEQUENCE
    some = data.draw(gene_files.transcripts(n := len(sequence), circular))
    downstream = data.draw(st.integers(not upstream, 30))
    options = {"upstream": upstream, "downstream": downstream, "circular": circular}
    rows = scan(tmp_path, written(some), {"chr1": sequence}, **options).to_pandas()
    assert len(rows) == 6
    for row in rows.to_dict("records"):
        turns = (0, n, -n, -2 * n) if circular else (0,)
        place = row["start"], row["end"], row["strand"]
        expected = gene_files.joined(*place, some, upstream, downstream, turns)
        assert {name: row[name] for name in expected} == expected


def test_bed12_and_bed6(tmp_path):
    full, short = (scan(tmp_path, written(GENES)).to_pandas() for written in (gtf, bed12))
    assert short.drop(columns="transcript").equals(full.drop(columns="transcript"))
    bed6 = "".join("\t".join(line.split()[:6]) + "\n" for line in bed12(GENES).splitlines())
    table = scan(tmp_path, bed6)
    assert set(table["region"]) == {"genic", "intergenic"}
    assert table["tss_distance"].tolist() == full["tss_distance"].tolist()


def quoted(text, separator):
    cells = (line.replace('"', '""').split("\t") for line in text.splitlines())
    return "".join(separator.join(f'"{cell}"' for cell in row) + "\r\n" for row in cells)


@pytest.mark.parametrize("written", [gtf, gff3, genepred, bed12])
@pytest.mark.parametrize(
    "saved_as",
    [
        lambda t: "\ufeffMy genes, 2020\r\ntrack name=x\r\n" + t.replace("\n", "\r\n\r\n"),
        lambda t: t.replace("\n", "\r").rstrip(),
        lambda t: t.replace("\t", "  "),
        lambda t: t.encode("utf-16"),
        lambda t: gzip.compress(t.encode()),
        lambda t: quoted(t.split("##FASTA")[0], ";"),
        lambda t: quoted(t.split("##FASTA")[0], "\t"),
        lambda t: "".join(t.split("##FASTA")[0].splitlines(True)[::-1]),
    ],
    ids=["windows", "old mac", "spaces", "utf-16", "gzip", "csv", "excel", "reversed"],
)
def test_gene_files_as_people_save_them(tmp_path, monkeypatch, written, saved_as):
    clean = scan(tmp_path, written(GENES))
    monkeypatch.setattr(coordinates, "PIECE", 250)
    same_table(scan(tmp_path, saved_as(written(GENES))), clean)


@pytest.mark.parametrize("name", ["1", "Chr1", "NC_000001.10", "gi|9|ref|NC_000001.10|", "other"])
def test_names_meet(tmp_path, name):
    (tmp_path / "aliases").write_text("# names\nother\tchr1\tucsc\nx\ty\tucsc\n")
    options = {"aliases": tmp_path / "aliases"} if name == "other" else {}
    table = scan(tmp_path, gtf(GENES), {name: SEQUENCE, "x": G}, **options)
    assert table["gene"].tolist() == [*scan(tmp_path, gtf(GENES))["gene"], "NA"]


def on(chrom):
    return gtf([t._replace(chrom=chrom) for t in GENES])


@pytest.mark.parametrize(
    ("genes", "records", "message"),
    [
        (on("chr2"), {"1": SEQUENCE}, "shares no chromosome.*'chr2'.*'1'"),
        (on("chr2"), {"1": "ACGT"}, "shares no chromosome"),
        (on("NC_000001.11"), {"NC_000001.10": SEQUENCE}, "shares no chromosome"),
        (on("chr1") + on("Chr1"), {"1": SEQUENCE}, "could each be"),
        (on("chr1"), {"1": SEQUENCE[:139]}, "'B' ends at chr1:140.* 1 has 139 bases"),
        (on("chr1") + "chr1\tx\texon\t5\tten\t.\t+\t.\tx\n", None, "line 10 is not"),
        ("chr1\tx\t9\tA\t0\t+\nchr1\t5\t9\tB\t0\t+\n", None, "none of them|line 1 is not"),
        ("chr1\t5\t9\n", None, "no strand"),
        ("chr1\t5\t9\tA\t0\t+\nchr1\t1.23E+08\t9\tA\t0\t+\n", None, "line 2 is not"),
        ("chr1\tx\tmatch\t5\t9\t.\t+\t.\tID=a\n", None, "has no gene"),
        (">chr1\nACGT\n", None, "is not GTF"),
        ("", None, "is not GTF"),
    ],
    ids=range(12),
)
def test_genes_that_do_not_fit_are_an_error(tmp_path, genes, records, message):
    with pytest.raises(g4annot.InputError, match=message):
        scan(tmp_path, genes, records, bed=tmp_path / "o.bed")
    assert not (tmp_path / "o.bed").exists()


def test_partial_genome_and_biotype_drop_genes(tmp_path):
    only_a = scan(tmp_path, gtf(GENES[:2]), {"1": SEQUENCE[:139]})
    same_table(scan(tmp_path, gtf(GENES), {"1": SEQUENCE[:139]}, partial_genome=True), only_a)
    done = run(tmp_path / "x.fa", "--genes", tmp_path / "genes", "--partial-genome")
    assert b"Dropped 1 transcripts" in done.stderr
    mixed = gtf([GENES[1], GENES[2]])
    assert set(scan(tmp_path, mixed, biotype="non_coding")["gene"]) == {"A"}
    with pytest.raises(g4annot.InputError, match="It has: non_coding, protein_coding"):
        scan(tmp_path, mixed, biotype="lncRNA")


def test_rows_do_not_depend_on_how_many_are_joined_at_a_time(tmp_path, monkeypatch):
    records = {f"c{i}": SEQUENCE * (1 + i % 3) for i in range(12)}
    genes = "".join(map(on, list(records)[::2]))
    whole = scan(tmp_path, genes, records)
    monkeypatch.setattr(annotation, "_LEAST_ROWS", 4)
    same_table(scan(tmp_path, genes, records, block_size=100), whole)


def test_a_bed_with_genes_has_no_empty_field_and_names_stay_text(tmp_path):
    genes = "chr1\tx\tgene\t70\t90\t.\t+\t.\tID=g;Name=%3Dodd name%2C1\n"
    scan(tmp_path, genes, {"chr1": SEQUENCE, "x": G}, bed=tmp_path / "o.bed", tsv=tmp_path / "o")
    lines = (tmp_path / "o.bed").read_text().splitlines()
    assert {(len(line.split()), line.count("\t")) for line in lines} == {(22, 21)}
    rows = rows_of((tmp_path / "o").read_bytes())
    assert [rows[0]["gene"], rows[-1]["gene"], rows[-1]["tss_distance"]] == [
        "'=odd_name_1",
        "NA",
        "NA",
    ]


def test_the_gene_table_agrees_with_the_join():
    options = {"genes": TEST_DATA / "genes.gtf", "upstream": 3000, "downstream": 500}
    motifs = g4annot.scan(TEST_DATA / "genome.fa", **options).to_pandas()
    for name in ("promoter_genes", "promoter_strands"):
        motifs[name] = motifs[name].str.split(",")
    motifs = motifs.explode(["promoter_genes", "promoter_strands"])
    genes = g4annot.promoters(TEST_DATA / "genome.fa", draws=5, **options).table.to_pandas()
    assert len(genes) == read_genes(options["genes"], []).transcripts["gene"].n_unique() > 2
    for gene in genes.itertuples():
        own = motifs[motifs.promoter_genes == gene.gene]
        sides = own.promoter_strands.tolist()
        assert (gene.n_template, gene.n_coding) == (sides.count("template"), sides.count("coding"))
        assert (gene.n_likely, gene.best_tm_c) == ((own.p_g4 >= 0.5).sum(), own.tm_c.max())


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "transcripts", "first"),
    [
        ("FBgn0031208.gff", 4, ("CG11023", "FBtr0300689", 7528, 9484)),
        ("ensembl_gtf.txt", 2, ("Y74C9A.6", "Y74C9A.6", 3746, 3909)),
        ("gencode-v19.gtf", 4, ("DDX11L1", "ENST00000450305.2", 12009, 13670)),
        ("gff_example1.gff3", 1, ("ENSMUSG00000033845", "ENSMUST00000045689", 4764516, 4775779)),
        ("glimmer_nokeyval.gff3", 2, ("GL0000006", "GL0000006", 2, 62)),
        ("gms2_example.gff3", 2, ("gene_1", "gene_1", 2, 365)),
        ("hybrid1.gff3", 1, ("A00469", "A00469", 62467933, 62469545)),
        ("jgi_gff2.txt", 1, ("fgenesh1_pg.C_chr_1000007",) * 2 + (37060, 38216)),
        (
            "mouse_extra_comma.gff3",
            1,
            ("NC_000083.5:LOC100040603", "XM_001475631.1", 6797759, 6818159),
        ),
        ("ncbi_gff3.txt", 5, ("MSMEG_0013", "MSMEG_0013", 12271, 13301)),
        ("nonascii", 1, ("alpha-Spec", "FBgn0250789", 1778484, 1795328)),
        ("sharr.gtf", 1, ("ENSSHAG00000008256", "ENSSHAT00000029637", 536870512, 536872365)),
        ("wormbase_gff2.txt", 2, ("WBGene00000138", "B0019.1", 12759581, 12764949)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_projects_gene_files(data, name, transcripts, first):
    found = read_genes(data / "formats/genes" / name, []).transcripts
    assert (len(found), found.select("gene", "transcript", "start", "end").row(0)) == (
        transcripts,
        first,
    )


@pytest.mark.shared
def test_the_join_on_chr20_agrees_with_bedtools(data):
    from pybedtools import BedTool

    path = data / "annotations/hg19_refGene.txt.gz"
    table = g4annot.scan(data / "genomes/hg19_chr20.fa.gz", genes=path)
    motifs = BedTool.from_dataframe(table.to_pandas()[["chrom", "start", "end", "name"]])
    rows = [line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
    genes = BedTool([("20", r[4], r[5], r[12], "0", r[3]) for r in rows if r[2] == "chr20"]).sort()
    sizes = {"20": (0, 63_025_520)}
    promoters = genes.flank(l=200, r=0, s=True, genome=sizes).saveas()
    starts = BedTool(
        [
            ("20", t := g.start if g.strand == "+" else g.end - 1, t + 1, *g.fields[3:])
            for g in genes
        ]
    ).sort()

    def by_motif(found, *columns):
        sets = {name: set() for name in table["name"]}
        for row in found:
            sets[row.name].add(tuple(row[i] for i in columns))
        return sets

    nearest = by_motif(motifs.closest(starts, D="b", t="all"), 7, 10)
    inside = by_motif(motifs.intersect(promoters, wa=True, wb=True), 7)
    hosts = by_motif(motifs.intersect(genes, wa=True, wb=True), 7)
    assert len(table) == 22_272
    for row in table.to_pandas().itertuples():
        assert (row.gene, f"{row.tss_distance:.0f}") == min(nearest[row.name])
        assert row.promoter_genes == (",".join(sorted(g for (g,) in inside[row.name])) or "NA")
        assert (row.host_gene,) in (hosts[row.name] or {("NA",)})


@pytest.mark.shared
def test_promoters_of_e_coli_and_of_a_cut_chromosome(data):
    genome, genes = data / "genomes/ecoli_K12.fna.gz", data / "annotations/ecoli_K12.gff.gz"
    found = g4annot.promoters(genome, genes, circular=True, draws=20)
    assert len(found.table) == 4494 + 145  # the file's gene and pseudogene lines
    assert found.table["gene"][0] == "thrL"
    genome = data / "genomes/hg19_chrX_first70Mb.fa.gz"
    genes = data / "annotations/ensembl75_chr20_chrX.gtf.gz"
    with pytest.raises(g4annot.InputError, match="another assembly"):
        g4annot.promoters(genome, genes)
    counts = g4annot.promoters(genome, genes, partial_genome=True, draws=20).summary["counts"]
    parts = [counts[name] for name in ("genes", "genes_past_the_end", "genes_not_in_genome")]
    assert (sum(parts), min(parts) > 100) == (1446, True)  # the file's distinct gene IDs

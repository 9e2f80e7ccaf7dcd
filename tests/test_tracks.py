"""GFF3, bigBed, density and hubs, read back by other libraries."""

from collections import Counter
from urllib.parse import unquote
from xml.etree import ElementTree

import pyBigWig
import pysam
import pytest
from helpers import TELOMERE, TEST_DATA, fasta, run, same_table

import g4annot
from g4annot.sequence.genome import Genome
from g4annot.tracks import bigbed

WITH_GENES = {"genome": TEST_DATA / "genome.fa", "genes": TEST_DATA / "genes.gtf"}


def entries(path):
    with pyBigWig.open(str(path)) as file:
        found = ((chrom, file.entries(chrom, 0, n) or []) for chrom, n in file.chroms().items())
        return [(chrom, *entry) for chrom, some in found for entry in some]


def test_gff_holds_the_table(tmp_path):
    table = g4annot.scan(**WITH_GENES, gff=tmp_path / "o.gff.gz").to_pandas()
    with pysam.TabixFile(str(tmp_path / "o.gff.gz"), parser=pysam.asGFF3()) as file:
        assert file.header == ["##gff-version 3"]
        for line, row in zip(file.fetch("chr20"), table.itertuples(), strict=True):
            assert (line.start, line.end, line.strand) == (row.start, row.end, row.strand)
            given = dict(pair.split("=") for pair in line.attributes.split(";"))
            assert (given["ID"], float(given["tm_c"])) == (row.name, row.tm_c)
            assert (given["gene"], given.get("host_gene", "NA")) == (row.gene, row.host_gene)


def test_gff_escapes_names():
    name = "a;b=c,100%"
    line = run("--gff", "-", input=f">{name}\n{TELOMERE}".encode()).stdout.decode().splitlines()[1]
    attributes = dict(pair.split("=") for pair in line.split("\t")[8].split(";"))
    assert line.startswith("a%3Bb%3Dc%2C100%25\tg4annot\tG_quartet\t1\t21\t")
    assert unquote(attributes["ID"]) == f"G4_{name}_0_plus"


def test_bigbed_holds_the_bed(tmp_path, genome):
    g4annot.scan(genome, bed=tmp_path / "o.bed", bigbed=tmp_path / "o.dat")
    heading, *lines = (tmp_path / "o.bed").read_text().splitlines()
    assert sorted("\t".join(map(str, row)) for row in entries(tmp_path / "o.dat")) == sorted(lines)
    sql = pyBigWig.open(str(tmp_path / "o.dat")).SQL().decode()
    assert [line.split()[1][:-1] for line in sql.splitlines()[9:-1]] == heading.split()[6:]


def test_bigbed_with_no_motif_across_an_origin_and_past_its_limit(tmp_path, genome, monkeypatch):
    (tmp_path / "x.fa").write_text(fasta({"x": TELOMERE[10:] + "A" * 50 + TELOMERE[:10]}))
    for circular, expected in ((False, []), (True, [("x", 0, 11), ("x", 61, 71)])):
        g4annot.scan(tmp_path / "x.fa", bigbed=tmp_path / "o.bb", circular=circular)
        assert [row[:3] for row in entries(tmp_path / "o.bb")] == expected
    monkeypatch.setattr(bigbed, "MAX_RECORDS", 1)
    with pytest.raises(g4annot.OutputError, match="limited to 1 records"):
        g4annot.scan(genome, bigbed=tmp_path / "o.bb")


def test_density(tmp_path, genome):
    table = g4annot.scan(genome, density=tmp_path / "o.bw", window=7000)
    counts = Counter(table["start"][table["chrom"] == "chr2"] // 7000 * 7000)
    ends = {start: min(start + 7000, 40_000) for start in sorted(counts)}
    expected = [(a, b, pytest.approx(1000 * counts[a] / (b - a))) for a, b in ends.items()]
    assert list(pyBigWig.open(str(tmp_path / "o.bw")).intervals("chr2")) == expected


def stanzas(path):
    blocks = path.read_text().strip().split("\n\n")
    return [dict(line.split(" ", 1) for line in block.splitlines()) for block in blocks]


@pytest.mark.parametrize("assembly", [None, "hg19"])
def test_a_hub_is_whole_and_follows_the_specification(tmp_path, human, assembly):
    records = {"20": human[:30_001] + "N" * 700_000 + human[30_001:], "MT": "ACN", "odd": ""}
    (tmp_path / "x.fa").write_text(fasta(records))
    table = g4annot.scan(tmp_path / "x.fa", hub=tmp_path / "made", assembly=assembly, na_mm=70)
    hub = (tmp_path / "made").rename(tmp_path / "moved")
    (top,) = stanzas(hub / "hub.txt")
    assert list(top)[:5] == ["hub", "shortLabel", "longLabel", "genomesFile", "email"]
    (genome,) = stanzas(hub / top["genomesFile"])
    tracks = {track["track"]: track for track in stanzas(hub / genome["trackDb"])}
    assert len(tracks) == 7
    for track in tracks.values():
        assert len(track["shortLabel"]) <= 17
        assert len(track["longLabel"]) <= 76
        assert "parent" not in track or tracks[track["parent"]]["container"] == "multiWig"
        if "container" not in track:
            file = pyBigWig.open(str(hub / track["bigDataUrl"]))
            assert file.isBigBed() == track["type"].startswith("bigBed")
            assert file.chroms("chr20" if assembly else "20") == len(records["20"])
    sql = pyBigWig.open(str(hub / "g4.bb")).SQL().decode()
    assert all(f"float {key[7:]};" in sql for key in tracks["g4Motifs"] if key[:7] == "filter.")
    assert "70 mM Na+" in (hub / "description.html").read_text()
    session = ElementTree.parse(hub / "igv_session.xml").getroot()
    assert [(hub / r.get("path")).is_file() for r in session.iter("Resource")] == [True] * 5
    assert session.get("genome") == (assembly or genome["twoBitPath"])
    if not assembly:
        assert genome.keys() >= {"organism", "defaultPos", "scientificName", "description"}
        same_table(g4annot.scan(hub / genome["twoBitPath"], na_mm=70), table)
        with Genome(str(hub / genome["twoBitPath"])) as packed:
            stream = b"".join(chunk.bases.tobytes() for chunk in packed.chunks())
        assert stream.decode().split("\0")[1:] == list(records.values())


def test_a_failed_hub_leaves_no_folder(tmp_path):
    (tmp_path / "x.fa").write_text(fasta({"20": TELOMERE, "chr20": TELOMERE}))
    with pytest.raises(g4annot.InputError, match="same name at UCSC"):
        g4annot.scan(tmp_path / "x.fa", hub=tmp_path / "hub", assembly="hg19")
    assert not (tmp_path / "hub").exists()


def test_ucsc_names(tmp_path):
    names = {"20": "chr20", "MT": "chrM", "NC_000023.10": "chrX", "GL1.1": "chrUn_gl1", "c7": "c7"}
    (tmp_path / "x.fa").write_text(fasta(dict.fromkeys(names, TELOMERE)))
    (tmp_path / "aliases").write_text("GL1.1\tchrUn_gl1\n")
    options = {"ucsc_names": True, "aliases": tmp_path / "aliases", "bigwig": tmp_path / "o"}
    assert g4annot.scan(tmp_path / "x.fa", **options)["chrom"].tolist() == list(names.values())
    assert set(pyBigWig.open(str(tmp_path / "o.tm.plus.bw")).chroms()) == set(names.values())

import os

import pysam
import pytest
from helpers import fasta, reverse_complement, same_table, twobit

import g4annot


@pytest.fixture(params=["stream", "fai", "bgzf", "2bit"])
def source(request, tmp_path, records):
    records = records | {"tel": "A" * 500 + "TTAGGG" * 5000 + records["chr10"], "a:1-9": "G" * 20}
    path = tmp_path / "x"
    path.write_bytes(twobit(records) if request.param == "2bit" else fasta(records).encode())
    if request.param == "bgzf":
        pysam.tabix_compress(str(path), str(path := tmp_path / "x.gz"))
    if request.param in ("fai", "bgzf"):
        pysam.faidx(str(path))
    return path


def test_a_region_has_the_rows_of_a_whole_scan_that_overlap_it(source):
    whole = g4annot.scan(source)
    start, end = whole["start"][9], whole["end"][20]
    for region, chrom, low, high in [
        (f"chr2:{whole['end'][9]:,}-{whole['start'][20] + 1:,}", "chr2", start, end),
        ("chr10", "chr10", 0, 10**9),
        ("chr10:9000", "chr10", 8999, 10**9),
        ("chr10:9000-99999999", "chr10", 8999, 10**9),
        ("tel:15000-15001", "tel", 14999, 15001),
        ("a:1-9", "a:1-9", 0, 20),
    ]:
        rows = (whole["chrom"] == chrom) & (whole["end"] > low) & (whole["start"] < high)
        same_table(g4annot.scan(source, region=region), whole[rows])


def test_a_region_that_is_not_there(source):
    with pytest.raises(g4annot.InputError, match=r"no record named '10'.*'chr10'"):
        g4annot.scan(source, region="10:1-500")
    with pytest.raises(g4annot.InputError, match="only 40,000 bases"):
        g4annot.scan(source, region="chr2:50000-60000")


def test_an_index_is_used_unless_it_is_stale(genome):
    expected = g4annot.scan(genome, region="chr2:1-9000")
    pysam.faidx(str(genome))
    genome.write_text(genome.read_text().replace(">tiny\nGG", ">tiny\n!!"))
    os.utime(genome, (0, 0))
    same_table(g4annot.scan(genome, region="chr2:1-9000"), expected)
    os.utime(genome, (2**32, 2**32))
    with pytest.raises(g4annot.InputError, match="not a base"):
        g4annot.scan(genome, region="chr2:1-9000")


def test_a_region_at_the_origin_of_a_circle(tmp_path):
    (tmp_path / "x").write_text(">x\nAGGGAGGG" + "T" * 500 + "GGGAGGG\n")
    table = g4annot.scan(tmp_path / "x", circular=True, region="x:1-3")
    assert (table["start"].tolist(), table["end"].tolist()) == ([508], [523])


def test_pieces_go_back_to_their_chromosome(tmp_path, human):
    pieces = {
        "c:40000-60000(-)": reverse_complement(human[40_000:]),
        "c:1-20000": human[:20_000],
        "gene::c:20000-40000": human[20_000:40_000],
    }
    (tmp_path / "whole").write_text(fasta({"c": human}))
    (tmp_path / "pieces").write_text(fasta(pieces))
    for options in ({}, {"strand": "minus", "region": "c:30000-50000"}):
        whole = g4annot.scan(tmp_path / "whole", **options).to_pandas()
        placed = g4annot.scan(tmp_path / "pieces", genome_coordinates=True, **options).to_pandas()
        columns = ["chrom", "start", "end", "strand", "sequence"]
        assert placed[columns].values.tolist() == whole[columns].values.tolist() != []

    (tmp_path / "pieces").write_text(fasta({"c:1-10": human}))
    with pytest.raises(g4annot.InputError, match="more than its name allows"):
        g4annot.scan(tmp_path / "pieces", genome_coordinates=True)

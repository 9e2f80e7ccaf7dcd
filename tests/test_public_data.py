"""Whole genomes and other projects' files, against counts that five other tools agree on."""

import pybigtools
import pytest
from helpers import TELOMERE, fasta, run, same_table

import g4annot

pytestmark = pytest.mark.shared


@pytest.mark.parametrize(
    ("name", "motifs", "plus", "loops_to_7"),
    [
        ("hg19_chr20.fa.gz", 22_272, 11_300, 11_069),
        ("hg19_chrX_first70Mb.fa.gz", 13_723, 6_940, 7_438),
        ("hg19_fragments.fa.gz", 13_673, 6_860, 6_269),
        ("ce10.2bit", 4_291, 2_033, 2_226),
        ("yeast_R64.fa.gz", 143, 66, 38),
        ("ecoli_K12.fna.gz", 131, 61, 52),
        ("human_mito.fasta", 11, 0, 5),
    ],
)
def test_counts(data, name, motifs, plus, loops_to_7):
    table = g4annot.scan(data / "genomes" / name)
    assert (len(table), (table["strand"] == "+").sum()) == (motifs, plus)
    assert table.to_pandas().notna().all(axis=None)
    assert len(g4annot.scan(data / "genomes" / name, max_loop=7)) == loops_to_7


def test_chr20_gives_the_same_bytes_however_it_is_run(tmp_path, data):
    chr20, written = data / "genomes/hg19_chr20.fa.gz", []
    for folder in (tmp_path / "command", tmp_path / "python"):
        folder.mkdir()
        if folder.name == "command":
            run(chr20, "--bed", "o.bed", "--bigwig", "o", "--threads", 2, cwd=folder)
        else:
            g4annot.scan(
                chr20, bed=folder / "o.bed", bigwig=folder / "o", threads=1, block_size=333_333
            )
        written.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert len(written[0]) == 5
    assert written[0] == written[1]


def test_yeast_as_2bit_and_as_fasta(data):
    plain = g4annot.scan(data / "genomes/yeast_R64.fa.gz")
    packed = g4annot.scan(data / "genomes/yeast_R64.2bit")
    assert len(packed) == 139
    assert sorted(packed["sequence"]) == sorted(plain[plain["chrom"] != "Mito"]["sequence"])


@pytest.mark.parametrize("name", ["volvox.2bit", "volvox.long.2bit"])
def test_other_projects_2bit_files(data, name):
    folder = data / "formats/twobit"
    same_table(*(g4annot.scan(folder / n, max_loop=40) for n in (name, "volvox.2bit.fa")))


def test_70000_contigs(tmp_path):
    (tmp_path / "x.fa").write_text(fasta({f"c{i}": f"AT{TELOMERE}A" for i in range(70_000)}))
    table = g4annot.scan(tmp_path / "x.fa", bigwig=tmp_path / "o")
    track = pybigtools.open(str(tmp_path / "o.tm.plus.bw"))
    assert len(track.chroms()) == len(table) == 70_000
    for name in ("c0", "c9999", "c33000", "c69999"):
        assert list(track.records(name)) == [(2, 23, pytest.approx(table["tm_c"][0]))]

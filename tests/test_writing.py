import json
import statistics

import numpy as np
import pybigtools
import pyBigWig
import pysam
import pytest
from helpers import TELOMERE, fasta, rows_of, run, twobit
from hypothesis import given
from hypothesis import strategies as st

import g4annot
from g4annot.text import format_numbers
from g4annot.tracks import bigwig

TRACKS = [
    (t, c, s, sign)
    for t, c in (("score", "g4_score"), ("tm", "tm_c"))
    for s, sign in (("plus", "+"), ("minus", "-"))
]


def write_all(genome, folder, **options):
    folder.mkdir()
    outputs = {"bed": "o.bed", "tsv": "o.tsv", "summary": "o.json", "bigwig": "o"}
    return g4annot.scan(genome, **{k: folder / name for k, name in outputs.items()}, **options)


def intervals(path):
    """As a second library reads them."""
    file = pybigtools.open(str(path))
    return [(c, a, b, round(v, 1)) for c in file.chroms() for a, b, v in file.records(c)]


@given(st.lists(st.integers(-(10**12), 10**12) | st.integers(-1100, 1100)), st.integers(0, 3))
def test_numbers_are_formatted_as_python_does(integers, decimals):
    values = np.array([*integers, np.nan]) / 10**decimals
    expected = [f"{value:.{decimals}f}".encode() for value in values[:-1]]
    assert format_numbers(values, decimals).tolist() == [*expected, b"NA"]


def test_all_outputs_hold_the_same_rows(tmp_path, genome, records):
    table = write_all(genome, tmp_path / "out", na_mm=50)
    frame = table.to_pandas()
    rows = rows_of((tmp_path / "out/o.tsv").read_bytes())
    assert len(rows) == len(table) > 50
    for row, expected in zip(rows, frame.to_dict("records"), strict=True):
        assert {name: type(value)(row[name]) for name, value in expected.items()} == expected

    header, *lines = (tmp_path / "out/o.bed").read_text().splitlines()
    columns = "chrom start end name score strand motif g4_score p_g4 tm_c tm_sd_c flags sequence"
    assert header == "#" + columns.replace(" ", "\t")
    for line, row in zip(lines, rows, strict=True):
        row["score"] = str(round(1000 * float(row["p_g4"])))
        assert line.split("\t") == line.split() == [row[name] for name in columns.split()]
    assert [str(feature).rstrip() for feature in table.to_bedtool()] == lines

    for track, column, strand, sign in TRACKS:
        path = tmp_path / f"out/o.{track}.{strand}.bw"
        expected = frame[frame.strand == sign][["chrom", "start", "end", column]]
        assert sorted(intervals(path)) == sorted(expected.itertuples(index=False, name=None))
        with pyBigWig.open(str(path)) as file:
            assert file.header()["nLevels"] > 0
            assert file.chroms() == {name: len(bases) or 1 for name, bases in records.items()}

    summary = json.loads((tmp_path / "out/o.json").read_text())
    assert summary["counts"] == {
        "records": 4,
        "bases": 60_002,
        "motifs": len(rows),
        "plus": sum(frame.strand == "+"),
        "minus": sum(frame.strand == "-"),
        "likely_g4": sum(frame.p_g4 >= 0.5),
    }
    assert summary["medians"]["tm_c"] == pytest.approx(statistics.median(frame.tm_c))
    assert summary["buffer"] == {"k_mm": 0, "na_mm": 50, "li_mm": 0, "nh4_mm": 0, "mg_mm": 0}


def test_bytes_do_not_depend_on_threads_blocks_or_format(tmp_path, genome, records):
    (tmp_path / "x.2bit").write_bytes(twobit(records))
    runs = [(genome, 1, 10**7), (genome, 2, 777), (tmp_path / "x.2bit", 5, 5000)]
    contents = []
    for i, (path, threads, block_size) in enumerate(runs):
        write_all(path, tmp_path / str(i), threads=threads, block_size=block_size)
        contents.append({file.name: file.read_bytes() for file in (tmp_path / str(i)).iterdir()})
    assert len(contents[0]) == 7
    assert contents[0] == contents[1] == contents[2]


def test_no_motif(tmp_path):
    (tmp_path / "x.fa").write_text(">empty\n>x\nACGT\n")
    table = write_all(tmp_path / "x.fa", tmp_path / "out")
    assert len(table) == len(table.to_pandas()) == len(list(table.to_bedtool())) == 0
    assert (tmp_path / "out/o.tsv").read_text().split() == table.columns
    assert (tmp_path / "out/o.bed").read_text().count("\n") == 1
    assert intervals(tmp_path / "out/o.tm.plus.bw") == [("empty", 0, 1, 0)]


def test_a_motif_across_the_origin_is_two_pieces_in_tracks(tmp_path):
    (tmp_path / "x.fa").write_text(">é\nAGGGAGGG" + "T" * 500 + "GGGAGGG\n")
    (tm,) = write_all(tmp_path / "x.fa", tmp_path / "out", circular=True)["tm_c"]
    assert intervals(tmp_path / "out/o.tm.plus.bw") == [("é", 0, 8, tm), ("é", 508, 515, tm)]


def test_overlapping_pieces_give_valid_tracks(tmp_path):
    pieces = {"c:107-133": TELOMERE + "TTAGGG", "c:101-121": TELOMERE, "c:100-121": TELOMERE}
    (tmp_path / "x.fa").write_text(fasta(pieces))
    table = write_all(tmp_path / "x.fa", tmp_path / "out", genome_coordinates=True)
    assert len(set(table["name"])) == 3
    assert [i[1:3] for i in intervals(tmp_path / "out/o.tm.plus.bw")] == [(100, 121), (121, 133)]


def test_limits_on_the_records_of_a_bigwig(tmp_path, genome, monkeypatch):
    monkeypatch.setattr(bigwig, "MAX_LISTED", 3)
    write_all(genome, tmp_path / "out")
    assert list(pybigtools.open(str(tmp_path / "out/o.tm.plus.bw")).chroms()) == ["chr10", "chr2"]
    monkeypatch.setattr(bigwig, "MAX_WITH_MOTIFS", 1)
    with pytest.raises(g4annot.OutputError, match="limited to 1 records"):
        write_all(genome, tmp_path / "refused")
    assert list((tmp_path / "refused").iterdir()) == []


def test_a_killed_bigwig_writer_leaves_nothing(tmp_path, genome, monkeypatch):
    (worker := tmp_path / "worker.py").write_text("import os; os.kill(os.getpid(), 9)")
    monkeypatch.setattr(bigwig, "_WORKER", worker)
    (out := tmp_path / "out").mkdir()
    with pytest.raises(g4annot.OutputError, match="killed"):
        g4annot.scan(genome, bed=out / "o.bed", bigwig=out / "o")
    assert list(out.iterdir()) == []


def test_gz_is_bgzf_with_an_index(tmp_path, genome):
    (tmp_path / "o.bed.gz.csi").write_text("of an older file")
    table = g4annot.scan(genome, bed=tmp_path / "o.bed.gz", bed_columns=6)
    with pysam.TabixFile(str(tmp_path / "o.bed.gz")) as file:
        found = [line.split("\t") for line in file.fetch("chr10")]
    assert [fields[3] for fields in found] == table["name"][table["chrom"] == "chr10"].tolist()
    assert {len(fields) for fields in found} == {6}
    assert sorted(p.name for p in tmp_path.iterdir()) == ["genome.fa", "o.bed.gz", "o.bed.gz.tbi"]


def test_a_name_cannot_become_a_formula():
    content = fasta({"=1+1": TELOMERE, "plain": TELOMERE}).encode()
    assert [row["chrom"] for row in rows_of(run(input=content).stdout)] == ["'=1+1", "plain"]
    assert b"\n=1+1\t0" in run("--bed", "-", input=content).stdout

import bz2
import gzip
import lzma
import os
import struct

import pysam
import pytest
from helpers import TELOMERE, fasta, run, same_table, twobit
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

import g4annot
from g4annot.sequence import fasta as fasta_reader
from g4annot.sequence.genome import Genome
from g4annot.text import readable


def read(path):
    with Genome(str(path)) as genome:
        bases = b"".join(chunk.bases.tobytes() for chunk in genome.chunks())
    records = dict(zip(map(readable, genome.lengths), bases.decode().split("\0")[1:], strict=True))
    assert list(genome.lengths.values()) == list(map(len, records.values()))
    return records


def numbered(text):
    lines = text.split("\n")
    return "\n".join(
        x if x[:1] in ">" else f"{i:>9} {x[:10]} {x[10:]}" for i, x in enumerate(lines)
    )


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "lower case": str.lower,
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n\n"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "no last newline": str.rstrip,
    "comments": lambda text: ";a > b\n" + text.replace("\n>", "\n; GGG > é\n>"),
    "descriptions": lambda text: text.replace(">chr2", "> chr2 a; b > c #d é"),
    "title": lambda text: "My sequences, 2019\n\n" + text,
    "joined by cat": lambda text: text.replace("\n>chr10", "\ufeff>chr10").replace(
        "\n>tiny", ">tiny"
    ),
    "numbered": numbered,
}


@pytest.mark.parametrize("chunk_size", [999, 1 << 19])
@pytest.mark.parametrize("width", [61, 10**6])
@pytest.mark.parametrize("name", SAVED_AS)
def test_fasta_as_people_save_it(tmp_path, records, monkeypatch, name, width, chunk_size):
    monkeypatch.setattr(fasta_reader, "CHUNK_SIZE", chunk_size)
    text = SAVED_AS[name](fasta(records, width).replace(">empty\n", ">empty\n\n"))
    (tmp_path / "x").write_bytes(text.encode())
    assert read(tmp_path / "x") == records


@given(st.lists(st.text("ACGTNacgtnRYx", max_size=90), min_size=1, max_size=6), st.integers(1, 70))
def test_fasta_and_every_kind_of_2bit_agree_with_pysam(tmp_path, sequences, width):
    path = tmp_path / "x"
    path.write_text(fasta({f"r{i}": bases for i, bases in enumerate(sequences)}, width))
    unknown = str.maketrans("RYx", "NNn")
    with pysam.FastxFile(str(path)) as file:
        masked = {record.name: record.sequence.translate(unknown) for record in file}
    expected = {name: bases.upper() for name, bases in masked.items()}
    assert read(path) == expected
    for order, version in ("<", 0), (">", 0), ("<", 1), (">", 1):
        path.write_bytes(twobit(masked, order, version))
        assert read(path) == expected


def zstd(data, folder):
    with xopen(folder / "x.zst", "wb", threads=0) as file:
        file.write(data)
    return (folder / "x.zst").read_bytes()


def bgzf(data, folder):
    with pysam.BGZFile(str(folder / "x.bgz"), "wb") as file:
        file.write(data)
    return (folder / "x.bgz").read_bytes()


ARCHIVES = {
    "gzip": lambda data, _: gzip.compress(data),
    "xz": lambda data, _: lzma.compress(data),
    "bzip2": lambda data, _: bz2.compress(data),
    "zstd": zstd,
    "bgzf": bgzf,
}


@pytest.mark.parametrize("kind", ARCHIVES)
def test_archives_are_told_by_content_and_must_be_whole(tmp_path, records, kind):
    path = tmp_path / "misnamed.xz"
    for content in (twobit(records), fasta(records).encode()):
        packed = ARCHIVES[kind](content, tmp_path)
        path.write_bytes(packed)
        assert read(path) == records
        for size in (20, len(packed) // 2, len(packed) - 28, len(packed) - 1):
            path.write_bytes(packed[:size])
            with pytest.raises(g4annot.InputError, match="truncated"):
                read(path)


def test_a_pipe_gives_the_same_bytes(genome, records):
    expected = run(genome).stdout
    assert expected.count(b"\n") > 50
    assert run(input=gzip.compress(genome.read_bytes())).stdout == expected
    assert run("scan", "-", input=twobit(records)).stdout == expected


@pytest.mark.parametrize("text", [TELOMERE, f"\n{TELOMERE[:9]}\r\n{TELOMERE[9:].lower()}\r\n"])
def test_a_bare_sequence(tmp_path, text):
    (tmp_path / "x").write_text(text)
    assert read(tmp_path / "x") == {"sequence": TELOMERE}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b">p\nMKVLAAGIVGLLLAQEPSFA*\n", "protein"),
        (b"MKVLAAGIVGLLLAQEPSFA\n", "protein"),
        (b">a one\nACGT\n>b\nAC\n>a two\nACGT\n", "duplicate record names.*'a'"),
        (b">a\nACGT\n>b\nAC\nG-T\n", "record 'b', position 4.*alignment"),
        (b">a\nACGT\nchr2\nACGT\n", "'2' is not a base"),
        (b"@r\nACGT\n+\n>>>>\n", "FASTQ"),
        (b"LOCUS       X\n", "GenBank"),
        (b"chr1\t100\t200\n", "not FASTA"),
        (b"<html><body>Not found</body></html>", "not FASTA"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        (b">a\n" + b"ACGT" * 999 + bytes(9), "damaged"),
        (b">" + b"x" * 2_000_000, "line break"),
        (b">a\nACGT\n>b\nACGU\n", "mixes DNA"),
        (b"", "no sequence"),
        (b" \n\n", "no sequence"),
        (twobit({"a": "ACGT" * 50})[:-1], "truncated"),
        (twobit({"a": "ACGT"})[:9], "truncated"),
        (struct.pack("<4I", 0x1A412743, 0, 4 * 10**9, 0), "truncated"),
        (struct.pack("<4I", 0x1A412743, 2, 1, 0), "version 2"),
        (twobit({}), "no sequence"),
        (twobit({"a": "ACGT", "b": "A"}).replace(b"\1b", b"\1a"), "duplicate record names"),
    ],
    ids=range(21),
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(g4annot.InputError, match=f"bad: .*{message}"):
        read(tmp_path / "bad")


@given(st.lists(st.sampled_from(["", "A", "CG", "ACGT", "TTGA", "GCAT"]), max_size=20))
def test_ragged_lines(tmp_path, lines):
    (tmp_path / "x").write_text("\n".join([">a", "ACGT", *lines]))
    assert read(tmp_path / "x") == {"a": "".join(["ACGT", *lines])}


@given(st.integers(4, 130), st.integers(0, 255))
def test_a_damaged_2bit_is_read_or_refused(tmp_path, position, byte):
    content = bytearray(twobit({"a": "ACGTNNNNacgtNN" * 2, "b": "GGGNGGG"}))
    content[position % len(content)] = byte
    (tmp_path / "x").write_bytes(content)
    try:
        assert set("".join(read(tmp_path / "x").values())) <= set("ACGTN")
    except g4annot.InputError as error:
        assert str(error).startswith(str(tmp_path))


def test_u_means_rna(tmp_path, genome):
    (tmp_path / "rna.fa").write_text(genome.read_text().replace("T", "u"))
    implied, dna = g4annot.scan(tmp_path / "rna.fa"), g4annot.scan(genome, strand="plus")
    same_table(implied, g4annot.scan(genome, rna=True))
    assert implied["name"].tolist() == dna["name"].tolist()
    assert all("rna" in flags for flags in implied["flags"])
    with pytest.raises(g4annot.InputError, match="no minus strand"):
        g4annot.scan(tmp_path / "rna.fa", strand="minus")


def test_nothing_is_written_beside_the_input(genome):
    g4annot.scan(genome, region="chr2:1-5000")
    assert os.listdir(genome.parent) == [genome.name]

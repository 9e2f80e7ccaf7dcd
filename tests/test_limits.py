"""Input past a stated limit is refused before it can fill memory."""

import gzip
import os
import resource
import struct
import zipfile

import pytest
from helpers import TEST_DATA, run

GENOME = TEST_DATA / "genome.fa"
CAP = 3 << 30  # of address space


def endless(opening, unit):
    """A small archive that unpacks to more than the cap."""
    return gzip.compress(opening) + gzip.compress(unit * ((1 << 24) // len(unit))) * 256


def refused(folder, *arguments):
    done = run(
        *arguments,
        "--threads=1",
        status=1,
        cwd=folder,
        timeout=120,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
    )
    assert os.listdir(folder) == ["big"]
    return done.stderr.decode()


@pytest.mark.parametrize(
    ("opening", "unit", "arguments", "message"),
    [
        (b">", b"x", ["big"], "header of over"),
        (b">a\n", b"G", ["big", "--bed", "o"], "unbroken motif"),
        (b">a\n", b"ACGT", ["big", "--circular", "--bed", "o"], "100,000,000"),
        (b"", b"GGGTGGGTGGGTGGG\n", ["tm", "big"], "256 MiB"),
        (b"", b"x", [GENOME, "--genes", "big"], "line of over"),
        (b"", b"x", ["variants", GENOME, "--vcf", "big"], "line of over"),
    ],
    ids=["header", "motif", "circle", "table", "genes", "vcf"],
)
def test_an_endless_input(tmp_path, opening, unit, arguments, message):
    (tmp_path / "big").write_bytes(endless(opening, unit))
    assert message in refused(tmp_path, *arguments)


def test_a_2bit_that_claims_four_billion_records(tmp_path):
    (tmp_path / "big").write_bytes(struct.pack("<4I", 0x1A412743, 0, 4 * 10**9, 0))
    assert "damaged" in refused(tmp_path, "big")


def test_a_model_that_claims_to_be_huge(tmp_path):
    with zipfile.ZipFile(tmp_path / "big", "w") as archive:
        archive.writestr("model.json", "{}")
        archive.infolist()[0].file_size = 1 << 40
    assert "unpacks to over" in refused(tmp_path, GENOME, "--score-model", "big")

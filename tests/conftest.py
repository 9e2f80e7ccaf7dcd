import gzip
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import g4annot
from g4annot import compiled

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("G4ANNOT_EXAMPLES", 100)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(params=["plain", "compiled"])
def both_ways(request, monkeypatch):
    """Runs a test with the inner loops as plain Python, and as machine code."""
    compiled.from_now_on()
    if request.param == "plain":
        monkeypatch.setattr(compiled, "machine_code", lambda loop: loop)


@pytest.fixture(scope="session")
def human():
    """60 kb of real, G-rich sequence."""
    lines = gzip.decompress(g4annot.EXAMPLE.read_bytes()).decode().split("\n")
    return "".join(lines[1:]).upper()[140_000:200_000]


@pytest.fixture(scope="session")
def records(human):
    return {"chr2": human[:40_000], "empty": "", "chr10": human[40_000:], "tiny": "GG"}


@pytest.fixture
def genome(tmp_path, records):
    from helpers import fasta

    (tmp_path / "genome.fa").write_text(fasta(records))
    return tmp_path / "genome.fa"


@pytest.fixture(scope="session")
def data():
    """The public data. Tests that use it are marked `shared`, and fail if it is missing."""
    path = Path(os.environ.get("G4ANNOT_DATA", Path(__file__).parents[2] / "shared" / "data"))
    assert path.is_dir(), f"{path} is missing"
    return path

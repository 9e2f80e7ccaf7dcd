"""Plain, slow references to test against, and ways to run the command."""

import csv
import io
import re
import struct
import subprocess
import sys
from itertools import groupby
from pathlib import Path

from hypothesis import strategies as st

TEST_DATA = Path(__file__).with_name("test-data")
COMMAND = [sys.executable, "-m", "g4annot"]
TELOMERE = "GGGTTAGGGTTAGGGTTAGGG"


def run(*arguments, status=0, **options):
    options = ({} if "input" in options else {"stdin": subprocess.DEVNULL}) | options
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, **options)
    assert done.returncode == status, done.stderr.decode()
    assert b"Traceback" not in done.stderr
    return done


def rows_of(output):
    return list(csv.DictReader(io.StringIO(output.decode()), delimiter="\t"))


def reverse_complement(sequence):
    return sequence[::-1].translate(str.maketrans("ACGT", "TGCA"))


def fasta(records, width=60):
    lines = []
    for name, bases in records.items():
        lines += [f">{name}", *(bases[i : i + width] for i in range(0, len(bases), width))]
    return "\n".join(lines) + "\n"


def regex_motifs(sequence, max_loop=12):
    """(start, end, strand) of the longest matches: Python's are greedy, so try every end."""
    found = []
    for base, strand in ("G+", "C-"):
        pattern = re.compile(f"(?:{base}{{3,}}.{{1,{max_loop}}}){{3,}}{base}{{3,}}")
        step = re.compile(f".{{0,{max_loop}}}{base}{{3}}|{base}")
        position = 0
        while match := pattern.search(sequence, position):
            position = match.end()
            while longer := step.match(sequence, position):
                position = longer.end()
            found.append((match.start(), position, strand))
    return sorted(found)


def g4hunter(sequence):
    runs = [(base, len(list(run))) for base, run in groupby(sequence)]
    return sum({"G": 1, "C": -1}.get(base, 0) * min(n, 4) * n for base, n in runs) / len(sequence)


def twobit(records, order="<", version=0):
    def blocks(pattern, bases):
        spans = [m.span() for m in re.finditer(pattern, bases)]
        numbers = [len(spans), *(a for a, _ in spans), *(b - a for a, b in spans)]
        return struct.pack(f"{order}{len(numbers)}I", *numbers)

    index, bodies = b"", b""
    start = 16 + sum(len(name) + 5 + 4 * version for name in records)
    for name, bases in records.items():
        index += bytes([len(name)]) + name.encode()
        index += struct.pack(order + "IQ"[version], start + len(bodies))
        digits = bases.upper().translate(str.maketrans("TCAGN", "01230"))
        packed = bytes(int(digits[i : i + 4].ljust(4, "0"), 4) for i in range(0, len(digits), 4))
        bodies += struct.pack(order + "I", len(bases)) + blocks("[Nn]+", bases)
        bodies += blocks("[a-z]+", bases) + bytes(4) + packed
    return struct.pack(order + "4I", 0x1A412743, version, len(records), 0) + index + bodies


def same_table(a, b):
    assert len(a) > 0
    assert a.to_pandas().equals(b.to_pandas())


# Runs and gaps near every threshold of the motif, and a few gaps longer than a flank.
g_rich = st.lists(
    st.one_of(
        st.builds(str.__mul__, st.sampled_from("GGC"), st.integers(1, 8)),
        st.sampled_from(["GGGA", "GGGTTA", "TCCC", "GGGGGG" + "T" * 12, "G" * 15, "AT" * 130]),
        st.builds(str.__mul__, st.sampled_from("AT"), st.sampled_from([1, 2, 7, 11, 12, 13])),
        st.text("ACGTN", max_size=5),
    ),
    max_size=40,
).map("".join)

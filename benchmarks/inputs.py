"""The benchmark's inputs, made once from the public genomes."""

import shutil
import struct
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path

import numpy as np
from xopen import xopen

GENOME_BASES = 3_100_000_000
LONGEST_RECORD = 250_000_000
SHORT_RECORDS, SHORT_LENGTH = 1_000_000, 200


def human_like(data: Path, bases: int, seed: int = 0) -> Iterator[tuple[str, bytes]]:
    """Copies of chr20 and chrX, both ways round, in records of up to 250 Mb.

    In each copy 30% of A and T are swapped. Motifs stay in place but become distinct, as in a real
    genome, so that de-duplication does not flatter the time.
    """
    sources = []
    for name in ("hg19_chr20.fa.gz", "hg19_chrX_first70Mb.fa.gz"):
        with xopen(data / "genomes" / name, "rb") as file:
            sources.append(file.read().split(b"\n", 1)[1].replace(b"\n", b""))
    sources += [s[::-1].translate(bytes.maketrans(b"ACGTacgt", b"TGCAtgca")) for s in sources]
    random, record, number = np.random.default_rng(seed), b"", 1
    for source in cycle(sources):
        source = source[:bases]
        if not source or len(record) + len(source) > LONGEST_RECORD:
            yield f"chr{number}", record
            record, number = b"", number + 1
        if not source:
            return
        swapped = np.frombuffer(source.translate(bytes.maketrans(b"ATat", b"TAta")), np.uint8)
        chosen = random.integers(0, 10, len(source), np.uint8) < 3
        record += np.where(chosen, swapped, np.frombuffer(source, np.uint8)).tobytes()
        bases -= len(source)


def write_fasta(path: Path, records: Iterator[tuple[str, bytes]], width: int = 60) -> None:
    with path.open("wb") as file:
        for name, bases in records:
            lines = (bases[i : i + width] for i in range(0, len(bases), width))
            file.write(b">%b\n%b\n" % (name.encode(), b"\n".join(lines)))


def write_twobit(path: Path, records: Iterator[tuple[str, bytes]]) -> None:
    code = bytes(max(b"TCAG".find(bytes([byte]).upper()), 0) for byte in range(256))
    bodies = {}
    for name, bases in records:
        is_n = np.frombuffer(bases.upper(), np.uint8) == ord("N")
        edges = np.flatnonzero(np.diff(is_n, prepend=False, append=False)).astype("<u4")
        a, b, c, d = (
            np.frombuffer(bases.translate(code) + bytes(-len(bases) % 4), "u1").reshape(-1, 4).T
        )
        gaps = edges[::2].tobytes() + (edges[1::2] - edges[::2]).tobytes()
        head = struct.pack("<2I", len(bases), len(edges) // 2) + gaps + bytes(8)
        bodies[name.encode()] = head + (a << 6 | b << 4 | c << 2 | d).tobytes()
    offset = 16 + sum(5 + len(name) for name in bodies)
    with path.open("wb") as file:
        file.write(struct.pack("<4I", 0x1A412743, 0, len(bodies), 0))
        for name, body in bodies.items():
            file.write(bytes([len(name)]) + name + struct.pack("<I", offset))
            offset += len(body)
        file.writelines(bodies.values())


def make_inputs(data: Path, folder: Path) -> None:
    def flat(path: Path) -> None:
        with path.open("wb") as file:
            file.writelines(bases.upper() + b"\n" for _, bases in human_like(data, GENOME_BASES))

    def gzipped(path: Path) -> None:
        with (
            (folder / "genome.fa").open("rb") as plain,
            xopen(path, "wb", 6, format="gz") as packed,
        ):
            shutil.copyfileobj(plain, packed, 1 << 20)

    def short(path: Path) -> None:
        _, bases = next(human_like(data, SHORT_RECORDS * SHORT_LENGTH))
        starts = range(0, len(bases), SHORT_LENGTH)
        write_fasta(path, ((f"r{i}", bases[i : i + SHORT_LENGTH]) for i in starts))

    makers: dict[str, Callable[[Path], None]] = {
        "genome.fa": lambda path: write_fasta(path, human_like(data, GENOME_BASES)),
        "genome.txt": flat,
        "genome.2bit": lambda path: write_twobit(path, human_like(data, GENOME_BASES)),
        "genome.fa.gz": gzipped,
        "one.fa": lambda path: write_fasta(path, human_like(data, SHORT_RECORDS * SHORT_LENGTH)),
        "short.fa": short,
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, make in makers.items():
        if not (folder / name).exists():
            make(folder / "unfinished")
            (folder / "unfinished").rename(folder / name)

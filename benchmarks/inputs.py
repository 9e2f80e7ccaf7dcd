"""The benchmark's inputs, made once from the public genomes."""

import shutil
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path

import numpy as np
import pysam
from xopen import xopen

from g4annot.files.staging import Staging
from g4annot.sequence.genome import Genome
from g4annot.tracks.twobit import TwoBitWriter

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


def write_twobit(path: Path, fasta: Path) -> None:
    with Staging([]) as staging, Genome(str(fasta)) as genome:
        writer = TwoBitWriter(staging, str(path))
        for chunk in genome.chunks():
            writer.add(chunk)
        writer.finish(genome.lengths)
        staging.commit()


def write_gtf(path: Path, data: Path) -> None:
    """Twenty copies of Ensembl's chr20 and chrX genes: 2.5 million lines."""
    with xopen(data / "annotations/ensembl75_chr20_chrX.gtf.gz") as file:
        rows = [line.split("\t") for line in file]
    with path.open("w") as file:
        for copy in range(20):
            chrom, shift = f"chr{1 + copy % 15}", copy // 15 * 30_000_000
            for _, source, kind, start, end, *middle, attributes in rows:
                place = [chrom, source, kind, str(int(start) + shift), str(int(end) + shift)]
                file.write("\t".join([*place, *middle, attributes.replace("ENS", f"E{copy:02}")]))


def write_regions(path: Path) -> None:
    random = np.random.default_rng(0)
    chrom, start, length = random.integers([1, 0, 150], [16, 180_000_000, 1500], (20_000, 3)).T
    rows = zip(chrom, start, start + length, strict=True)
    path.write_text("".join("chr{}\t{}\t{}\n".format(*row) for row in rows))


def write_vcf(path: Path, fasta: Path) -> None:
    """A million sorted variants, spread evenly, of which a tenth are deletions."""
    random = np.random.default_rng(0)
    with pysam.FastxFile(str(fasta)) as records, path.open("w") as file:
        file.write("##fileformat=VCFv4.2\n")
        file.writelines(f"##contig=<ID=chr{i}>\n" for i in range(1, 30))
        file.write("#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n")
        for record in records:
            bases = record.sequence.upper()
            n = round(1_050_000 * len(bases) / GENOME_BASES)
            for at in np.sort(random.integers(0, len(bases) - 9, n)).tolist():
                ref = bases[at : at + (4 if at % 10 == 0 else 1)]
                if "N" not in ref:
                    alt = ref[0] if len(ref) > 1 else "ACGT".replace(ref, "")[at % 3]
                    file.write(f"{record.name}\t{at + 1}\t.\t{ref}\t{alt}\t.\t.\t.\n")


def write_oligos(path: Path, n: int) -> None:
    random = np.random.default_rng(0)
    loops = ["".join(random.choice(list("ACT"), random.integers(1, 8))) for _ in range(3 * n)]
    path.write_text("".join(f"GGG{'GGG'.join(loops[i::n])}GGG\n" for i in range(n)))


def write_bacteria(path: Path, data: Path, as_folder: bool) -> None:
    """A thousand copies of E. coli: as links in a folder, or as the records of one file."""
    with xopen(data / "genomes/ecoli_K12.fna.gz", "rb") as file:
        lines = file.read().split(b"\n", 1)[1]
    if as_folder:
        path.mkdir()
        (path / "g0.fa").write_bytes(b">g\n" + lines)
        for i in range(1, 1000):
            (path / f"g{i}.fa").hardlink_to(path / "g0.fa")
    else:
        with path.open("wb") as file:
            file.writelines(b">g%d\n%b" % (i, lines) for i in range(1000))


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

    def pieces(path: Path, records: int, length: int) -> None:
        _, bases = next(human_like(data, records * length))
        write_fasta(path, ((f"r{i}", bases[i : i + length]) for i in range(0, len(bases), length)))

    repeats = (b"GGGTTA" * 4 + b"ACTCATCAGT" * 2 + b"ACTCAT") * 200_000

    makers: dict[str, Callable[[Path], None]] = {
        "genome.fa": lambda path: write_fasta(path, human_like(data, GENOME_BASES)),
        "genome.txt": flat,
        "genome.2bit": lambda path: write_twobit(path, folder / "genome.fa"),
        "genes.gtf": lambda path: write_gtf(path, data),
        "regions.bed": write_regions,
        "genome.fa.gz": gzipped,
        "one.fa": lambda path: write_fasta(path, human_like(data, SHORT_RECORDS * SHORT_LENGTH)),
        "short.fa": lambda path: pieces(path, SHORT_RECORDS, SHORT_LENGTH),
        "contigs.fa": lambda path: pieces(path, 70_000, 1000),
        "repeats.fa": lambda path: write_fasta(path, iter([("repeats", repeats)])),
        "variants.vcf": lambda path: write_vcf(path, folder / "genome.fa"),
        "oligos.txt": lambda path: write_oligos(path, 100_000),
        "candidates.txt": lambda path: write_oligos(path, 11_000),
        "bacteria": lambda path: write_bacteria(path, data, True),
        "bacteria.fa": lambda path: write_bacteria(path, data, False),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, make in makers.items():
        if not (folder / name).exists():
            make(folder / "unfinished")
            (folder / "unfinished").rename(folder / name)

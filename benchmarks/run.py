"""Time g4annot beside its peers, and print the manual's table.

python benchmarks/run.py DATA FOLDER [--only WORD]

FOLDER gets 14 GB of inputs, once. It needs ripgrep, seqkit, bedtools and g4annot[web] on PATH,
and the Galaxy that scripts/galaxy-test installs.
"""

import argparse
import math
import os
import re
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
from in_galaxy import seconds_in_galaxy
from inputs import GENOME_BASES, SHORT_LENGTH, SHORT_RECORDS, make_inputs

G, C = (f"({b}{{3,}}[ACGTN]{{1,12}}){{3,}}{b}{{3,}}" for b in "GC")
SCAN, TRACKS = "g4annot --threads 2", "--bed o.bed --bigwig o"
MAIN, TO_BED = f"{SCAN} $I/genome.fa {TRACKS}", f"{SCAN} $I/genome.fa --bed o.bed"
MITO = "$D/genomes/human_mito.fasta"
BEDTOOLS_JOIN = r"""
awk -F'\t' -v OFS='\t' '$3 == "transcript" {
  match($9, /gene_name "[^"]*"/); name = substr($9, RSTART + 11, RLENGTH - 12)
  tss = $7 == "+" ? $4 - 1 : $5 - 1; low = $7 == "+" ? tss - 200 : tss + 1
  print $1, tss, tss + 1, name, 0, $7 > "tss.bed"
  print $1, low < 0 ? 0 : low, low + 200, name, 0, $7 > "promoters.bed"
  print $1, $4 - 1, $5, name, 0, $7 > "hosts.bed" }' $I/genes.gtf
bedtools sort -i tss.bed > sorted.bed
bedtools sort -i $I/motifs.bed | bedtools closest -a - -b sorted.bed -D b -t first > nearest.txt
bedtools intersect -a $I/motifs.bed -b promoters.bed -loj > promoters.txt
bedtools intersect -a $I/motifs.bed -b hosts.bed -loj > hosts.txt
"""
SHUFFLES = """for i in $(seq 10); do bedtools shuffle -i $I/regions.bed -g $I/sizes.txt -seed $i |
bedtools intersect -u -a $I/motifs.bed -b - | wc -l; done"""
READ_VCF = (
    "python -c \"import pysam; all(r.alleles for r in pysam.VariantFile('$I/variants.vcf'))\""
)


class Run(NamedTuple):
    seconds: float
    mib: float


@cache
def timed(command: str) -> Run:
    """The fastest of a few runs, and the peak memory of all its processes together."""
    runs: list[Run] = []
    while len(runs) < 2 or (len(runs) < 9 and sum(run.seconds for run in runs) < 5):
        runs.append(_once(command))
        if runs[0].seconds > 40:
            break
    return Run(min(run.seconds for run in runs), max(run.mib for run in runs))


def _once(command: str) -> Run:
    with tempfile.TemporaryDirectory(dir=os.environ["I"]) as folder:
        started, peak = time.perf_counter(), 0
        shell = ["bash", "-euo", "pipefail", "-c", command]
        job = psutil.Popen(
            shell, cwd=folder, stdout=subprocess.DEVNULL, env=os.environ | {"TMPDIR": folder}
        )
        while job.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in (job, *job.children(True))))
            with suppress(psutil.TimeoutExpired):
                job.wait(min(0.1, 0.002 + (time.perf_counter() - started) / 50))
        if job.returncode:
            raise SystemExit(f"failed: {command}")
        return Run(time.perf_counter() - started, peak / 2**20)


def web_page() -> Run:
    """The median of 21 requests to a running server, each with another buffer."""
    with psutil.Popen(["g4annot", "serve", "--port", "0"], stderr=subprocess.PIPE) as server:
        address, times = re.findall(r"http\S+", server.stderr.readline().decode())[0], []
        for k_mm in range(1, 22):
            started = time.perf_counter()
            urllib.request.urlopen(f"{address}api/scan?k_mm={k_mm}", b"TTAGGGCA" * 125).read()
            times.append(time.perf_counter() - started)
        run = Run(median(times), server.memory_info().rss / 2**20)
        server.terminate()
    return run


def seconds(command: str) -> float:
    return timed(command).seconds


def cases() -> Iterator[tuple[str, Callable[[], Run], str, Callable[[], float] | None]]:
    """A job, how to time it, what it is compared with, and how to time that."""

    def case(job: str, command: str, peer: str = "", time_of: Callable[[], float] | str = ""):
        other = partial(seconds, time_of) if isinstance(time_of, str) else time_of
        return job, partial(timed, command), peer, other if peer else None

    def added(job: str, command: str, peer: str, time_of: Callable[[], float]):
        def run() -> Run:
            return Run(*(a - b for a, b in zip(timed(command), timed(TO_BED), strict=True)))

        return job, run, peer, time_of

    ripgrep = ("ripgrep, finding only", f"rg -j1 -ob '{G}|{C}' $I/genome.txt > o.txt")
    seqkit = f"seqkit locate -j 2 -i -r -G -p '\"{G}\"' $I/one.fa"
    scale = GENOME_BASES / (SHORT_RECORDS * SHORT_LENGTH)
    fasta, plain = ("the main job", MAIN), ("FASTA to BED", TO_BED)
    yield case("**Main job: 3.1 Gb FASTA to BED and four bigWigs**", MAIN, *ripgrep)
    yield case(
        "The same", MAIN, "seqkit locate, scaled from 200 Mb", lambda: scale * seconds(seqkit)
    )
    yield case("FASTA to BED", TO_BED, *ripgrep)
    yield case("Main job from 2bit", f"{SCAN} $I/genome.2bit {TRACKS}", *fasta)
    yield case("Main job from gzip", f"{SCAN} $I/genome.fa.gz {TRACKS}", *fasta)
    yield case("Main job from a pipe", f"cat $I/genome.fa | {SCAN} {TRACKS}", *fasta)
    yield case(
        "Python: `scan()`", "python -c \"import g4annot; g4annot.scan('$I/genome.fa')\"", *plain
    )
    yield (
        "Galaxy: the main job, in one slot",
        lambda: Run(seconds_in_galaxy(Path(os.environ["I"], "genome.fa")), math.nan),
        "the command with `--threads 1`",
        partial(seconds, f"g4annot --threads 1 $I/genome.fa {TRACKS}"),
    )
    ten = 'for i in $(seq 10); do sed "/^>/s/$/_$i/" $I/genome.fa; done'
    yield case("Main job on 31 Gb, piped through sed", f"{ten} | {SCAN} {TRACKS}", *fasta)
    for name in ("tsv", "gff", "bigbed", "report", "hub"):
        yield case(f"`--{name}` alone", f"{SCAN} $I/genome.fa --{name} o", *plain)
    yield case("`--motifs all --min-p 0.4`", f"{TO_BED} --motifs all --min-p 0.4", *plain)
    short, one = (f"{SCAN} $I/{name}.fa --bed o.bed" for name in ("short", "one"))
    yield case("1,000,000 records of 200 nt", short, "the same bases as one record", one)
    genes, regions = "$I/genome.fa --genes $I/genes.gtf", "$I/genome.fa --regions $I/regions.bed"
    yield added(
        "What `--genes` adds: a GTF of 2.5 million lines",
        f"{SCAN} {genes} --bed o.bed",
        "awk and bedtools",
        partial(seconds, BEDTOOLS_JOIN),
    )
    yield case("`promoters`, with its report", f"g4annot promoters {genes} --report o", *plain)
    yield case(
        "`enrich`: scan and 1,000 draws of 20,000 regions",
        f"g4annot enrich {regions}",
        "bedtools shuffle, scaled from 10 draws",
        lambda: 100 * seconds(SHUFFLES),
    )
    yield case(
        "`variants`: 1,000,000 records",
        "g4annot variants $I/genome.fa --vcf $I/variants.vcf --tsv o.tsv --out-vcf o.vcf",
        "3 x pysam reading them, plus FASTA to BED",
        lambda: 3 * seconds(READ_VCF) + seconds(TO_BED),
    )
    together = "the same bases as one file", f"{SCAN} $I/bacteria.fa --bed o.bed"
    yield case("`batch`: 1,000 E. coli genomes", "g4annot batch $I/bacteria --out o", *together)
    for name, path in (
        ("C. elegans, 2bit", "$D/genomes/ce10.2bit"),
        ("E. coli, gzip", "$D/genomes/ecoli_K12.fna.gz"),
        ("70,000 contigs of 1 kb", "$I/contigs.fa"),
        ("10 Mb of G-rich repeats, with 200,000 motifs", "$I/repeats.fa"),
        ("the mitochondrion", MITO),
    ):
        yield case(f"Main job on {name}", f"{SCAN} {path} {TRACKS}")
    yield case("`--help`", "g4annot --help")
    yield case("`tm`: one sequence", "g4annot tm GGGTTAGGGTTAGGGTTAGGG")
    yield case("`tm`: 100,000 sequences", "g4annot tm $I/oligos.txt")
    yield case("`suggest`: 10 of 11,000", "g4annot suggest $I/candidates.txt")
    yield "`serve`: 1 kb pasted", web_page, "", None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for the jobs to time")
    options = parser.parse_args()
    make_inputs(options.data, options.folder)
    os.environ |= {"D": str(options.data.resolve()), "I": str(options.folder.resolve())}
    # These also fill Numba's cache.
    _once(f"{SCAN} $I/one.fa --motifs all --min-p 0.4")
    if not (options.folder / "sizes.txt").exists():
        _once(f"{SCAN} $I/genome.fa --bed $I/motifs.bed --bed-columns 6")
        _once("seqkit fx2tab -nil $I/genome.fa > $I/sizes.txt")
    print("| Job | Seconds | Peak MiB | Compared with | Its seconds | Ratio |")
    print("|---|--:|--:|---|--:|--:|")
    for job, run, peer, time_of in cases():
        if re.search(options.only, job):
            own, other = run(), time_of and time_of()
            compared = f"{peer} | {other:.1f} | {own.seconds / other:.2f}" if other else " | |"
            mib = "" if math.isnan(own.mib) else f"{own.mib:.0f}"
            print(f"| {job} | {own.seconds:.3g} | {mib} | {compared} |", flush=True)


if __name__ == "__main__":
    main()

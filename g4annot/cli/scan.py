"""Find G-quadruplex motifs in a genome, and predict which fold and how stable they are.

g4annot genome.fa --bed out.bed --bigwig out
"""

import sys
import time
from argparse import Namespace
from typing import TYPE_CHECKING

from g4annot.cli.options import COMMANDS, Parser, add_genome_coordinates, add_tm_options
from g4annot.errors import UsageError
from g4annot.example import EXAMPLE
from g4annot.settings.common import keywords_for
from g4annot.settings.scan import BED_COLUMNS, CANONICAL_LOOP, STRANDS, Outputs, ScanSettings

if TYPE_CHECKING:
    from g4annot.sequence.genome import Genome
    from g4annot.table import Table


def add_arguments(parser: Parser) -> None:
    parser.usage = "g4annot [COMMAND] [GENOME] [options]"
    parser.epilog = "commands, each with its own --help:\n" + "\n".join(
        f"  {name:<13}{job}" for name, job in COMMANDS.items()
    )
    parser.add_argument(
        "genome",
        nargs="?",
        metavar="GENOME",
        help="FASTA or 2bit, compressed or not (default: standard input)",
    )
    parser.add_argument("--example", action="store_true", help="use 500 kb of human chr20")

    out = parser.add_argument_group("outputs", "With none, the table goes to standard output (-).")
    out.add_argument("--bed", metavar="F", help="BED6+7; a .gz name adds BGZF and a tabix index")
    out.add_argument("--bed-columns", type=int, choices=BED_COLUMNS, help="6 gives plain BED6")
    out.add_argument("--tsv", metavar="F", help="a table of all columns")
    out.add_argument("--bigwig", metavar="PREFIX", help="PREFIX.{score,tm}.{plus,minus}.bw")
    out.add_argument("--summary", metavar="F", help="counts, settings and models, as JSON")

    search = parser.add_argument_group("search")
    search.add_argument("--region", metavar="CHROM[:START-END]", help="1-based, inclusive")
    search.add_argument("--strand", choices=STRANDS, help="of the G-runs (default: both)")
    search.add_argument(
        "--max-loop", type=int, metavar="N", help=f"longest loop (default: {CANONICAL_LOOP})"
    )
    search.add_argument("--circular", action="store_true", help="every record is a circle")
    search.add_argument("--rna", action="store_true", help="search the given strand only")
    add_genome_coordinates(search)

    filters = parser.add_argument_group("filters", "By default nothing is dropped.")
    filters.add_argument("--min-p", type=float, metavar="P", help="0.5 keeps the likely G4s")
    filters.add_argument("--min-score", type=float, metavar="LEVEL", help="least g4_score, in mm%%")
    filters.add_argument("--min-tm", type=float, metavar="C", help="least tm_c")

    add_tm_options(parser)
    parser.add_argument("--score-model", metavar="F", help="a model from `g4annot train-score`")
    parser.add_argument(
        "--block-size", type=int, metavar="N", help="bases a thread takes at a time; no row changes"
    )


def run(options: Namespace) -> None:
    started = time.perf_counter()
    if options.example and options.genome:
        raise UsageError("give GENOME or --example, not both")
    path = str(EXAMPLE) if options.example else options.genome or "-"
    if not (options.example or options.genome) and sys.stdin.isatty():
        raise UsageError("give a FASTA or 2bit file, or try --example; see `g4annot --help`")
    if all(getattr(options, name) is None for name in ("bed", "tsv", "bigwig", "summary")):
        options.tsv = "-"
    settings = ScanSettings.from_keywords(vars(options))
    outputs = Outputs(**keywords_for(Outputs, vars(options)))

    from tqdm import tqdm

    from g4annot.outputs import run_scan

    terminal = sys.stderr.isatty()
    rows_on_screen = "-" in (outputs.bed, outputs.tsv) and sys.stdout.isatty()
    with tqdm(
        unit="b", unit_scale=True, leave=False, disable=rows_on_screen or not terminal
    ) as bar:

        def show(_: "Table", genome: "Genome") -> None:
            share = genome.share_read()
            bar.total = round(genome.bases_read / share) if share else None
            bar.update(genome.bases_read - bar.n)

        summary = run_scan(path, settings, outputs, show)
    if terminal and summary:
        counts = summary["counts"]
        print(
            f"{counts['motifs']:,} motifs, {counts['likely_g4']:,} of them likely G4s, in "
            f"{counts['bases']:,} bases; Tm in {settings.buffer}; "
            f"{time.perf_counter() - started:.1f} s",
            file=sys.stderr,
        )

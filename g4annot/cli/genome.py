"""What the commands that scan a genome share: options, progress and the closing line."""

import sys
import time
from argparse import Namespace, _ActionsContainer
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from g4annot.cli.options import Parser, add_model_option, add_tm_options
from g4annot.errors import UsageError
from g4annot.example import EXAMPLE
from g4annot.settings.analysis import DRAWS, NullSettings
from g4annot.settings.common import keywords_for
from g4annot.settings.scan import CANONICAL_LOOP, CLASSES, GeneSettings, Outputs, ScanSettings

if TYPE_CHECKING:
    from g4annot.outputs import Watch
    from g4annot.sequence.genome import Genome


def add_input_and_models(parser: Parser) -> None:
    parser.add_argument(
        "genome",
        nargs="?",
        metavar="GENOME",
        help="FASTA or 2bit, compressed or not (default: standard input)",
    )
    parser.add_argument("--example", action="store_true", help="use 500 kb of human chr20")
    add_models(parser)


def add_models(parser: Parser) -> None:
    add_tm_options(parser)
    add_model_option(parser, "score")
    parser.add_argument(
        "--block-size", type=int, metavar="N", help="bases a thread takes at a time; no row changes"
    )


def add_documents(group: _ActionsContainer, summary: str) -> None:
    group.add_argument("--summary", metavar="F", help=f"{summary}, as JSON")
    group.add_argument("--report", metavar="F", help="one HTML page, with plots and methods")


def add_search(group: _ActionsContainer, circular: bool = True) -> None:
    group.add_argument(
        "--motifs",
        metavar="CLASS,...",
        help=f"`all`, or any of {', '.join(CLASSES)} (default: canonical)",
    )
    group.add_argument(
        "--max-loop",
        type=int,
        metavar="N",
        help=f"longest canonical loop (default: {CANONICAL_LOOP})",
    )
    if circular:
        group.add_argument("--circular", action="store_true", help="every record is a circle")


def add_filters(parser: Parser) -> None:
    filters = parser.add_argument_group("filters", "By default nothing is dropped.")
    filters.add_argument("--min-p", type=float, metavar="P", help="0.5 keeps the likely G4s")
    filters.add_argument("--min-score", type=float, metavar="LEVEL", help="least g4_score, in mm%%")
    filters.add_argument("--min-tm", type=float, metavar="C", help="least tm_c")


def add_genes(parser: Parser, required: bool = False) -> None:
    group = parser.add_argument_group("genes")
    group.add_argument(
        "--genes", metavar="F", required=required, help="GTF, GFF3, BED6, BED12 or genePred"
    )
    for side in ("upstream", "downstream"):
        text = f"a promoter's bases {side} of the TSS (default: {getattr(GeneSettings, side)})"
        group.add_argument(f"--{side}", type=int, metavar="N", help=text)
    group.add_argument("--biotype", metavar="NAME,...", help="only these, such as protein_coding")
    add_fitting(group)


def add_fitting(group: _ActionsContainer) -> None:
    group.add_argument("--aliases", metavar="F", help="a line of names for each chromosome")
    group.add_argument(
        "--partial-genome", action="store_true", help="drop what lies past a record's end"
    )


def add_analysis(parser: Parser, table: str) -> None:
    out = parser.add_argument_group("outputs", "With none, the table goes to standard output (-).")
    out.add_argument("--tsv", metavar="F", help=table)
    add_documents(out, "counts and statistics")
    nulls = parser.add_argument_group("nulls")
    nulls.add_argument(
        "--draws",
        type=int,
        metavar="N",
        help=f"from each null (default: {DRAWS}, or fewer for many regions)",
    )
    nulls.add_argument("--seed", type=int, metavar="N", help="of the draws (default: 0)")
    add_search(parser.add_argument_group("search"))
    add_input_and_models(parser)


def path_of(options: Namespace) -> str:
    if options.example and options.genome:
        raise UsageError("give GENOME or --example, not both")
    if not (options.example or options.genome) and sys.stdin.isatty():
        raise UsageError("give a FASTA or 2bit file, or try --example; see `g4annot --help`")
    return str(EXAMPLE) if options.example else options.genome or "-"


def outputs_of(options: Namespace) -> Outputs:
    outputs = Outputs(**keywords_for(Outputs, vars(options)))
    return outputs if outputs.paths else replace(outputs, tsv="-")


def analysis_of(options: Namespace) -> tuple[str, ScanSettings, NullSettings, Outputs]:
    path, settings = path_of(options), ScanSettings.from_keywords(vars(options))
    nulls = NullSettings(**keywords_for(NullSettings, vars(options)))
    return path, settings, nulls, outputs_of(options)


def with_progress(
    settings: ScanSettings, outputs: Outputs, job: "Callable[[Watch], dict[str, Any] | None]"
) -> None:
    """`job` returns its summary."""
    started, terminal = time.perf_counter(), sys.stderr.isatty()
    if not terminal or ("-" in outputs.paths and sys.stdout.isatty()):
        summary = job(lambda *_: None)
    else:
        from tqdm import tqdm

        with tqdm(unit="b", unit_scale=True, leave=False) as bar:

            def show(_: object, genome: "Genome") -> None:
                share = genome.share_read()
                bar.total = round(genome.bases_read / share) if share else None
                bar.update(genome.bases_read - bar.n)

            summary = job(show)
    if not summary:
        return
    counts = summary["counts"]
    for kind in ("transcripts", "regions"):
        if dropped := counts.get(f"{kind}_past_the_end"):
            print(f"Dropped {dropped:,} {kind} that pass the end of a record.", file=sys.stderr)
    if terminal:
        print(
            f"{counts['motifs']:,} motifs, {counts['likely_g4']:,} of them likely G4s, in "
            f"{counts['bases']:,} bases; Tm in {settings.buffer}; "
            f"{time.perf_counter() - started:.1f} s",
            file=sys.stderr,
        )

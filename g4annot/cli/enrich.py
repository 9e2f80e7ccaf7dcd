"""Test whether regions hold more motifs than random ones, also of the same GC content.

g4annot enrich genome.fa --regions peaks.narrowPeak --report peaks.html
"""

from argparse import Namespace

from g4annot.cli import genome
from g4annot.cli.options import Parser


def add_arguments(parser: Parser) -> None:
    group = parser.add_argument_group("regions")
    group.add_argument("--regions", metavar="F", required=True, help="BED, narrowPeak or GFF")
    genome.add_fitting(group)
    genome.add_analysis(parser, "a row for each null and set of motifs")


def run(options: Namespace) -> None:
    path, settings, nulls, outputs = genome.analysis_of(options)
    from g4annot.analyses import run_enrich

    genome.with_progress(
        settings,
        outputs,
        lambda watch: run_enrich(path, options.regions, settings, nulls, outputs, watch).summary,
    )

"""Test whether regions hold more motifs than random ones, also of the same GC content.

g4annot enrich genome.fa --regions peaks.narrowPeak --report peaks.html
"""

from argparse import Namespace

from g4annot.cli import genome
from g4annot.cli.options import Parser
from g4annot.settings.analysis import NullSettings
from g4annot.settings.common import keywords_for
from g4annot.settings.scan import ScanSettings


def add_arguments(parser: Parser) -> None:
    group = parser.add_argument_group("regions")
    group.add_argument("--regions", metavar="F", required=True, help="BED, narrowPeak or GFF")
    genome.add_fitting(group)
    genome.add_analysis(parser, "a row for each null and set of motifs")


def run(options: Namespace) -> None:
    path, settings = genome.path_of(options), ScanSettings.from_keywords(vars(options))
    nulls, outputs = (
        NullSettings(**keywords_for(NullSettings, vars(options))),
        genome.outputs_of(options),
    )
    from g4annot.analyses import run_enrich

    genome.with_progress(
        settings,
        outputs,
        lambda watch: run_enrich(path, options.regions, settings, nulls, outputs, watch).summary,
    )

"""Count the motifs in each gene's promoter, and test promoters against the rest of the genome.

g4annot promoters genome.fa --genes genes.gtf --tsv genes.tsv --report promoters.html
"""

from argparse import Namespace

from g4annot.cli import genome
from g4annot.cli.options import Parser


def add_arguments(parser: Parser) -> None:
    genome.add_genes(parser, required=True)
    genome.add_analysis(parser, "a row for each gene")


def run(options: Namespace) -> None:
    path, settings, nulls, outputs = genome.analysis_of(options)
    from g4annot.analyses import run_promoters

    genome.with_progress(
        settings,
        outputs,
        lambda watch: run_promoters(path, settings, nulls, outputs, watch).summary,
    )

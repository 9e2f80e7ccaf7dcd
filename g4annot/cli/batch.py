"""Scan many genomes. Run it again, and it skips those that are finished and unchanged.

g4annot batch assemblies/ --out results
g4annot batch samples.csv --out results --scheduler tcp://HOST:8786
"""

import sys
from argparse import Namespace

from g4annot.cli import genome
from g4annot.cli.options import Parser
from g4annot.errors import G4annotError
from g4annot.settings.batch import SUFFIXES, BatchSettings
from g4annot.settings.common import keywords_for
from g4annot.settings.scan import ScanSettings

_LISTED = 10


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "source",
        metavar="FOLDER|SHEET",
        help="genomes, or a table with the column `genome` and perhaps `genes` and `name`",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="Dask's (default: local processes)")
    out = parser.add_argument_group("outputs")
    out.add_argument("--out", metavar="DIR", required=True, help="gets the files and summary.tsv")
    out.add_argument(
        "--formats", metavar="NAME,...", help=f"of {', '.join(SUFFIXES)} (default: bed)"
    )
    genome.add_search(parser.add_argument_group("search"))
    genome.add_filters(parser)
    genome.add_genes(parser)
    genome.add_models(parser)


def run(options: Namespace) -> None:
    settings = ScanSettings.from_keywords(vars(options))
    batch = BatchSettings(**keywords_for(BatchSettings, vars(options)))
    from g4annot.batch.run import run_batch

    rows, skipped = run_batch(options.source, settings, batch)
    failed = [f"{row['name']}: {row['error']}" for row in rows if "error" in row]
    if skipped or sys.stderr.isatty():
        scanned = len(rows) - skipped - len(failed)
        print(
            f"Scanned {scanned:,} genomes, and skipped {skipped:,} finished ones.", file=sys.stderr
        )
    if failed:
        heading = f"{len(failed):,} of {len(rows):,} genomes failed; summary.tsv has each cause"
        raise G4annotError("\n  ".join([heading, *failed[:_LISTED]]))

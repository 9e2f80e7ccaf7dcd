"""Predict the melting temperature of oligonucleotides: one row for each, in input order.

g4annot tm "d(TTAGGG)4" GGGTGGGTGGGTGGG --na-mm 100
g4annot tm oligos.xlsx
"""

import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from g4annot.cli.options import Parser, add_tm_options
from g4annot.errors import UsageError

if TYPE_CHECKING:
    from collections.abc import Callable

    from g4annot.table import Table
    from g4annot.tm.model import TmModel
    from g4annot.tm.oligos.reading import Oligos


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "input",
        nargs="*",
        metavar="SEQUENCE|FILE",
        help="sequences as typed, or one file: FASTA, a sequence on each line, or a table with a "
        "`sequence` column and perhaps k_mm, na_mm and so on (default: standard input)",
    )
    parser.add_argument("--tsv", metavar="F", default="-", help="(default: standard output)")
    add_tm_options(parser)


def run(options: Namespace) -> None:
    from g4annot.tm.oligos.table import tm_table

    write_table(options, tm_table)


def write_table(options: Namespace, make: "Callable[[Oligos, TmModel], Table]") -> None:
    from g4annot.files.staging import Staging
    from g4annot.tm.model import TmModel
    from g4annot.tm.oligos.reading import is_path, read_oligos
    from g4annot.tracks.delimited import DelimitedWriter

    if not options.input and sys.stdin.isatty():
        raise UsageError("give sequences, or a file of them")
    given = options.input or ["-"]
    files = list(filter(is_path, given))
    if files and len(given) > 1:
        raise UsageError(f"{files[0]} looks like a file; give one file, or only sequences")
    with Staging([*files, options.tm_model]) as staging:
        writer = DelimitedWriter(staging, options.tsv)
        oligos = read_oligos(files[0] if files else given, vars(options))
        table = make(oligos, TmModel.load(options.tm_model))
        for batch in table.batches(50_000):
            writer.write(batch)
        writer.finish({})
        staging.commit()

"""Choose the measurements that would most lower the uncertainty about a set of candidates.

g4annot suggest motifs.tsv -n 10
"""

from argparse import Namespace
from functools import partial

from g4annot.cli import tm
from g4annot.cli.options import Parser
from g4annot.settings.common import require_range

MAX_PICKS = 1000


def add_arguments(parser: Parser) -> None:
    tm.add_arguments(parser)
    parser.add_argument(
        "-n", "--picks", type=int, default=10, metavar="N", help="how many (default: 10)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the random picks")


def run(options: Namespace) -> None:
    require_range("picks", options.picks, 1, MAX_PICKS)
    require_range("seed", options.seed, 0)
    from g4annot.tm.oligos.suggestions import suggestion_table

    tm.write_table(options, partial(suggestion_table, n=options.picks, seed=options.seed))

"""The parser, and the options that several commands share."""

import argparse
from typing import NoReturn

from g4annot.errors import UsageError
from g4annot.settings.common import option
from g4annot.settings.scan import CATIONS
from g4annot.version import __version__

COMMANDS = {
    "scan": "find and score the motifs in a genome (the default)",
    "promoters": "motifs by gene, and statistics on promoters",
    "enrich": "test whether regions hold more motifs than chance gives",
    "variants": "what each allele of a VCF does to motifs, score and Tm",
    "batch": "scan many genomes, on one machine or on a Dask cluster",
    "serve": "a web page on this machine",
    "tm": "predict the Tm of oligonucleotides",
    "suggest": "choose which sequences to measure next",
    "train-score": "fit a score to a G4-seq track",
    "train-tm": "fit a Tm model to measurements",
}


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str | None) -> None:
        super().__init__(
            prog,
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        self.add_argument("--version", action="version", version=f"g4annot {__version__}")
        self.add_argument(
            "--threads", type=int, metavar="N", help="most threads to use (default: all cores)"
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def add_buffer_options(parser: Parser, description: str) -> None:
    group = parser.add_argument_group("buffer", description)
    for name, ion in CATIONS.items():
        group.add_argument(option(name), type=float, metavar="MM", help=f"{ion} in mM")


def add_tm_options(parser: Parser) -> None:
    add_buffer_options(parser, "K+ is 100 mM unless a monovalent cation is given; the rest are 0.")
    add_model_option(parser, "tm")


def add_model_option(parser: Parser, kind: str) -> None:
    parser.add_argument(f"--{kind}-model", metavar="F", help=f"a model from `g4annot train-{kind}`")


def add_genome_coordinates(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--genome-coordinates",
        action="store_true",
        help="place records named like chr22:100-200 on their chromosome",
    )

"""Fit and evaluate a Tm model, for use with --tm-model.

g4annot train-tm measurements.xlsx --add-to-shipped -o my.g4model
"""

import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from g4annot.cli.options import Parser, add_buffer_options
from g4annot.cli.training import add_training_options, train_into_files
from g4annot.settings.common import keywords_for
from g4annot.settings.tm import TM_RECIPES, TmTraining

_LISTED = 20


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "table",
        metavar="TABLE",
        help="CSV, TSV or xlsx with `sequence`, `tm_c` (>90 is a bound) and k_mm, na_mm and so on",
    )
    parser.add_argument("--recipe", choices=TM_RECIPES, help="(default: fold, as shipped)")
    parser.add_argument(
        "--add-to-shipped", action="store_true", help="fit these rows and the shipped model's"
    )
    parser.add_argument(
        "--no-evaluation", dest="evaluate", action="store_false", help="skip cross-validation"
    )
    parser.add_argument("--credit", metavar="TEXT", help="who made the data; kept in the model")
    add_buffer_options(parser, "For rows that do not give their own.")
    paper = parser.add_argument_group("analyses of --recipe stegle")
    paper.add_argument("--explain", action="store_true", help="relevance of each feature")
    paper.add_argument("--restarts", type=int, metavar="N", help="for --explain (default: 100)")
    paper.add_argument("--samples", type=int, metavar="N", help="for --explain (default: 500)")
    paper.add_argument("--compare", action="store_true", help="with three simpler methods")
    paper.add_argument("--splits", type=int, metavar="N", help="for --compare (default: 100)")
    add_training_options(parser)


def run(options: Namespace) -> None:
    training = TmTraining(**keywords_for(TmTraining, vars(options)))
    from g4annot.report.tm_plots import draw
    from g4annot.tm.training.train import train_tm

    trained = train_into_files(
        options, [options.table], lambda: train_tm(options.table, vars(options), training), draw
    )
    print(*_report(trained.model.about), sep="\n", file=sys.stderr)


def _report(about: dict[str, Any]) -> Iterator[str]:
    data, outliers = about["data"], about["outliers"]
    yield f"Fitted {data['rows']:,} rows, {data['bounds']:,} of them bounds."
    for reason, lines in data["skipped_lines"].items():
        yield f"Skipped {len(lines):,} ({reason}): line {', '.join(map(str, lines[:_LISTED]))}"
    for name, figures in about["evaluation"].items():
        new, own = figures["new_lab"], figures["own_lab"]
        yield (
            f"{name}: RMSE {new['rmse_c']:.2f} C ({own['rmse_c']:.2f} given the study); "
            f"95% intervals cover {new['coverage_95']:.1%}"
        )
    for row in outliers[:_LISTED]:
        yield (
            f"Outlier? line {row['line']}: {row['sequence'][:60]} melts at {row['tm_c']:g} C, "
            f"where the other rows suggest {row['expected_c']:g}"
        )
    if len(outliers) > _LISTED:
        yield f"and {len(outliers) - _LISTED} more outliers, which --summary lists."

"""Fit and evaluate a G4-seq score, for use with --score-model.

g4annot train-score genome.fa --plus plus.bedGraph --minus minus.bedGraph -o my.g4model
"""

import sys
from argparse import Namespace
from dataclasses import fields

from g4annot.cli.options import Parser, add_genome_coordinates
from g4annot.cli.training import add_training_options, train_into_files
from g4annot.settings.common import keywords_for, option
from g4annot.settings.score import (
    CHOSEN_RECIPES,
    EVALUATIONS,
    SCORE_RECIPES,
    TRACK_KINDS,
    TRAINED_MOTIFS,
    Boosting,
    G4SeqTracks,
    ScoreTraining,
)


def add_arguments(parser: Parser) -> None:
    parser.add_argument("genomes", nargs="+", metavar="GENOME", help="FASTA or 2bit")
    add_genome_coordinates(parser)
    track = parser.add_argument_group(
        "G4-seq track", "bedGraph, BED or bigWig, of mismatch levels."
    )
    track.add_argument("--plus", metavar="F", help="for motifs with their G-runs on the + strand")
    track.add_argument("--minus", metavar="F", help="and on the - strand")
    track.add_argument("--track", metavar="F", help="both strands, with a strand column")
    track.add_argument(
        "--kind",
        choices=TRACK_KINDS,
        help="only the hits, or all levels (default: hits if no value is under 10)",
    )
    track.add_argument(
        "--threshold",
        type=float,
        metavar="LEVEL",
        help="the level of a hit (default: a hit list's lowest value, else 19.1)",
    )
    model = parser.add_argument_group(
        "model", "Give any of the five boosting parameters as a list, 6,10,14, for a grid search."
    )
    model.add_argument("--recipe", choices=CHOSEN_RECIPES, help="(default: context, as shipped)")
    model.add_argument(
        "--motifs", choices=TRAINED_MOTIFS, help="`all` adds trees for the non-canonical classes"
    )
    for field in fields(Boosting):
        defaults = (f"{n} {getattr(SCORE_RECIPES[n].boosting, field.name)}" for n in CHOSEN_RECIPES)
        model.add_argument(
            option(field.name),
            type=integers if field.type is int else numbers,
            metavar="N,...",
            help=f"(default: {', '.join(defaults)})",
        )
    model.add_argument(
        "--keep-features", type=int, metavar="N", help="the most important (default: quadron 119)"
    )
    model.add_argument(
        "--evaluate", choices=EVALUATIONS, help="five folds, or 70/30 (default for quadron)"
    )
    add_training_options(parser)


def integers(text: str) -> list[int]:
    return list(map(int, text.split(",")))


def numbers(text: str) -> list[float]:
    return list(map(float, text.split(",")))


def run(options: Namespace) -> None:
    given = vars(options)
    tracks = G4SeqTracks(**keywords_for(G4SeqTracks, given))
    training = ScoreTraining(
        boosting=keywords_for(Boosting, given), **keywords_for(ScoreTraining, given)
    )
    from g4annot.report.score_plots import draw
    from g4annot.score.training.train import train_score

    inputs = [*options.genomes, *(path for path, _ in tracks.by_strand())]
    trained = train_into_files(
        options, inputs, lambda: train_score(options.genomes, tracks, training), draw
    )
    evaluation = trained.model.about["evaluation"]
    figures = ((name, evaluation["all"].get(name)) for name in ("auc", "r", "rmse", "tpr", "tnr"))
    shown = ", ".join(f"{name} {value:.3f}" for name, value in figures if value is not None)
    motifs = evaluation["all"]["motifs"]
    print(f"{motifs:,} held-out motifs ({evaluation['method']}): {shown}", file=sys.stderr)
    for row in evaluation.get("sites", []):
        shown = ", ".join(f"{n} {row['calls'][n]:.3f}" for n in ("precision", "recall", "f1"))
        print(f"Sites of all classes in {row['genome']}: {shown}", file=sys.stderr)

"""Say which alleles create a motif, destroy one, change one or alter its flanks.

g4annot variants genome.fa --vcf calls.vcf.gz --tsv effects.tsv --out-vcf annotated.vcf.gz
"""

import sys
from argparse import Namespace

from g4annot.cli import genome
from g4annot.cli.options import Parser
from g4annot.settings.common import keywords_for
from g4annot.settings.scan import ScanSettings
from g4annot.settings.variants import VariantOutputs

_NOT_EXAMINED = {
    "symbolic": "are symbolic",
    "alleles_not_in_genome": "are on chromosomes that the genome lacks",
    "alleles_past_the_end": "pass the end of a record",
}


def add_arguments(parser: Parser) -> None:
    group = parser.add_argument_group("variants")
    group.add_argument("--vcf", metavar="F", required=True, help="VCF or BCF, in any order")
    genome.add_fitting(group)
    out = parser.add_argument_group("outputs", "With none, the table goes to standard output (-).")
    out.add_argument("--tsv", metavar="F", help="a row for each allele and strand with an effect")
    out.add_argument("--out-vcf", metavar="F", help="every record, with INFO fields; .gz is BGZF")
    out.add_argument("--summary", metavar="F", help="counts, settings and models, as JSON")
    genome.add_search(parser.add_argument_group("search"), circular=False)
    genome.add_input_and_models(parser)


def run(options: Namespace) -> None:
    path, settings = genome.path_of(options), ScanSettings.from_keywords(vars(options))
    outputs = VariantOutputs(**keywords_for(VariantOutputs, vars(options)) or {"tsv": "-"})
    from tqdm import tqdm

    from g4annot.columns import EFFECTS
    from g4annot.vcf.run import run_variants

    with tqdm(
        unit=" records",
        unit_scale=True,
        leave=False,
        disable=(sys.stdout.isatty() and outputs.tsv == "-") or None,
    ) as bar:
        counts = run_variants(path, options.vcf, settings, outputs, lambda _, n: bar.update(n))[
            "counts"
        ]
    for name, reason in _NOT_EXAMINED.items():
        if counts[name]:
            print(f"Passed over {counts[name]:,} alleles that {reason}.", file=sys.stderr)
    if sys.stderr.isatty():
        found = ", ".join(f"{counts[effect]:,} {effect}" for effect in EFFECTS)
        print(f"{counts['alleles']:,} alleles: {found}; Tm in {settings.buffer}", file=sys.stderr)

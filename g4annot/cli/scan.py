"""Find G-quadruplex motifs in a genome, and predict which fold and how stable they are.

g4annot genome.fa --bed out.bed --bigwig out
"""

from argparse import Namespace

from g4annot.cli import genome
from g4annot.cli.options import COMMANDS, Parser, add_genome_coordinates
from g4annot.settings.scan import BED_COLUMNS, STRANDS, Outputs, ScanSettings


def add_arguments(parser: Parser) -> None:
    parser.usage = "g4annot [COMMAND] [GENOME] [options]"
    parser.epilog = "commands, each with its own --help:\n" + "\n".join(
        f"  {name:<13}{job}" for name, job in COMMANDS.items()
    )
    out = parser.add_argument_group("outputs", "With none, the table goes to standard output (-).")
    out.add_argument("--bed", metavar="F", help="BED6+7; a .gz name adds BGZF and a tabix index")
    out.add_argument("--bed-columns", type=int, choices=BED_COLUMNS, help="6 gives plain BED6")
    out.add_argument("--tsv", metavar="F", help="a table of all columns")
    out.add_argument("--gff", metavar="F", help="GFF3; .gz as for --bed")
    genome.add_documents(out, "counts, settings and models")

    tracks = parser.add_argument_group("outputs for genome browsers")
    tracks.add_argument("--bigwig", metavar="PREFIX", help="PREFIX.{score,tm}.{plus,minus}.bw")
    tracks.add_argument("--bigbed", metavar="F", help="the BED's rows, with named fields")
    tracks.add_argument("--density", metavar="F", help="a bigWig of motifs for each kb")
    tracks.add_argument(
        "--window", type=int, metavar="N", help=f"of --density (default: {Outputs.window})"
    )
    tracks.add_argument("--hub", metavar="DIR", help="a UCSC track hub, and an IGV session")
    tracks.add_argument(
        "--assembly", metavar="NAME", help="UCSC's, such as hg38 (default: the hub has the genome)"
    )
    tracks.add_argument("--email", metavar="ADDRESS", help="the hub's contact")
    tracks.add_argument("--ucsc-names", action="store_true", help="write 20 as chr20, MT as chrM")

    search = parser.add_argument_group("search")
    search.add_argument("--region", metavar="CHROM[:START-END]", help="1-based, inclusive")
    search.add_argument("--strand", choices=STRANDS, help="of the G-runs (default: both)")
    genome.add_search(search)
    search.add_argument("--rna", action="store_true", help="search the given strand only")
    add_genome_coordinates(search)

    genome.add_filters(parser)
    genome.add_genes(parser)
    genome.add_input_and_models(parser)


def run(options: Namespace) -> None:
    path, settings = genome.path_of(options), ScanSettings.from_keywords(vars(options))
    outputs = genome.outputs_of(options)
    from g4annot.outputs import run_scan

    genome.with_progress(settings, outputs, lambda watch: run_scan(path, settings, outputs, watch))

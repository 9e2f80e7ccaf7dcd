"""`promoters` and `enrich`: a scan, and then statistics on what it found."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from g4annot.columns import ENRICHMENT_COLUMNS
from g4annot.enrichment.landscape import Landscape, LandscapeBuilder
from g4annot.enrichment.testing import enrichment
from g4annot.errors import InputError, UsageError
from g4annot.files.staging import Staging
from g4annot.genes.promoters import gene_table, genomic_regions, tss_profile
from g4annot.intervals import Intervals
from g4annot.outputs import Documents, Watch, scanned, summary_of
from g4annot.pipeline import Scan
from g4annot.sequence.genome import Genome
from g4annot.sequence.names import read_aliases
from g4annot.settings.analysis import NullSettings
from g4annot.settings.common import StrPath, thread_count
from g4annot.settings.scan import Outputs, ScanSettings
from g4annot.survey import Survey
from g4annot.table import Table
from g4annot.text import Text
from g4annot.tm.comparison import compare_tm, well_predicted
from g4annot.tracks.delimited import DelimitedWriter


@dataclass(frozen=True)
class Analysis:
    """What `--tsv` and `--summary` write."""

    table: Table
    summary: dict[str, Any]


def run_promoters(
    path: str, settings: ScanSettings, nulls: NullSettings, outputs: Outputs, watch: Watch
) -> Analysis:
    if not settings.gene_settings.genes:
        raise UsageError("promoters need --genes")
    with Staging([path, *settings.inputs]) as staging:
        files = _Files(staging, outputs)
        with Genome(path, settings.search.rna) as genome:
            scan = Scan(genome, settings, join_genes=False)
            model, buffer = scan.annotator.tm_model, settings.buffer
            choose = well_predicted(model, buffer)
            survey = Survey(lambda table: {"well_predicted": choose(table.data["sequence"])})
            summary, landscape = _surveyed(scan, survey, watch)
        layout = scan.layout()
        genes, regions = gene_table(survey, layout), genomic_regions(layout)
        inside = survey.intervals.touching(regions["promoter"])
        # A record with no gene may just not have been annotated, so it is left out.
        with_genes = layout.transcripts["record"].unique().to_numpy()
        annotated = np.isin(survey.motifs["record"], with_genes)
        summary["counts"] |= {
            "genes_with_motif": int(np.count_nonzero(genes["n_motifs"])),
            "genes_with_likely_g4": int(np.count_nonzero(genes["n_likely"])),
            "motifs_in_promoters": int(inside.sum()),
            "likely_g4_in_promoters": int(np.sum(inside & survey.likely)),
        }
        sets = {"paper": survey.motifs["well_predicted"], "all": True, "likely_g4": survey.likely}
        tm_c = survey.motifs["tm_c"]
        summary["tm_comparison"] = {
            name: compare_tm(tm_c[chosen & inside], tm_c[chosen & annotated & ~inside])
            for name, chosen in sets.items()
        }
        summary["tss_profile"] = tss_profile(survey, layout)
        summary |= _enrichment(
            regions, survey, landscape.of_records(with_genes), nulls, settings.threads
        )
        files.write(genes, summary, "promoters", survey, genes)
    return Analysis(genes, summary)


def run_enrich(
    path: str,
    regions_path: StrPath,
    settings: ScanSettings,
    nulls: NullSettings,
    outputs: Outputs,
    watch: Watch,
) -> Analysis:
    from g4annot.enrichment.regions import Regions

    with Staging([path, regions_path, *settings.inputs]) as staging:
        files, survey = _Files(staging, outputs), Survey()
        regions = Regions(regions_path, read_aliases(settings.gene_settings.aliases))
        with Genome(path, settings.search.rna) as genome:
            summary, landscape = _surveyed(Scan(genome, settings), survey, watch)
        placed, counts = regions.on(
            survey.lengths,
            genome.source,
            settings.search.circular,
            settings.gene_settings.partial_genome,
        )
        summary["counts"] |= counts
        summary |= _enrichment({"regions": placed}, survey, landscape, nulls, settings.threads)
        if not summary["enrichment"]:
            raise InputError(
                os.fspath(regions_path), f"has only regions in the gaps of {genome.source}"
            )
        table = enrichment_table(summary["enrichment"])
        files.write(table, summary, "enrich", survey, None)
    return Analysis(table, summary)


def enrichment_table(rows: list[dict[str, Any]]) -> Table:
    return Table(
        {
            c.name: Text.of(row[c.name].encode() for row in rows)
            if c.type is str
            else np.array([row[c.name] for row in rows], c.type)
            for c in ENRICHMENT_COLUMNS
        }
    )


class _Files:
    def __init__(self, staging: Staging, outputs: Outputs) -> None:
        self._staging, self._documents = staging, Documents(staging, outputs)
        self._table = DelimitedWriter(staging, os.fspath(outputs.tsv)) if outputs.tsv else None

    def write(
        self, table: Table, summary: dict[str, Any], job: str, survey: Survey, genes: Table | None
    ) -> None:
        if self._table:
            self._table.write(table)
            self._table.finish({})
        self._documents.write(summary, job, survey, genes)
        self._staging.commit()


def _surveyed(scan: Scan, survey: Survey, watch: Watch) -> tuple[dict[str, Any], Landscape]:
    scan.genome.observers.append((builder := LandscapeBuilder()).add)
    tally = scanned(scan, [survey], watch)
    assert tally
    return summary_of(scan, tally), builder.finish(survey.lengths)


def _enrichment(
    regions: dict[str, Intervals],
    survey: Survey,
    landscape: Landscape,
    nulls: NullSettings,
    threads: int | None,
) -> dict[str, Any]:
    regions = {name: landscape.from_axis(some) for name, some in regions.items()}
    motifs = landscape.from_axis(survey.intervals)
    return {
        "seed": nulls.seed,
        "enrichment": enrichment(
            regions, motifs, survey.likely, landscape, nulls, thread_count(threads)
        ),
    }

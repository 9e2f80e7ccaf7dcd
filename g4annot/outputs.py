"""Running the main job into its outputs."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict
from typing import Any, Protocol

from threadpoolctl import threadpool_limits

from g4annot.annotator import Annotator
from g4annot.files.jsontext import to_json
from g4annot.files.staging import Staging, writing
from g4annot.pipeline import Scan
from g4annot.sequence.bases import Chunk
from g4annot.sequence.genome import Genome
from g4annot.settings.common import thread_count
from g4annot.settings.scan import CLASSES, Outputs, ScanSettings
from g4annot.survey import Survey
from g4annot.table import Table
from g4annot.tracks.bigbed import BigBedWriter
from g4annot.tracks.bigwig import BigWigWriter, density_track, stranded_tracks
from g4annot.tracks.delimited import BedWriter, DelimitedWriter
from g4annot.tracks.gff import GffWriter
from g4annot.tracks.summary import Tally
from g4annot.version import __version__

Watch = Callable[[Table, Genome], object]


class Writer(Protocol):
    closed: bool

    def write(self, table: Table) -> None: ...

    def finish(self, lengths: dict[bytes, int]) -> None: ...


def run_scan(
    path: str,
    settings: ScanSettings,
    outputs: Outputs,
    watch: Watch | None = None,
    annotator: Annotator | None = None,
    observer: Callable[[Chunk], None] | None = None,
) -> dict[str, Any] | None:
    """Write the outputs and return the summary. `watch` sees the rows, and `observer` the bases.

    If the only output is a pipe and its reader leaves, the run stops there and has no summary.
    """
    with Staging([path, *settings.inputs]) as staging:
        writers = _writers(staging, outputs, thread_count(settings.threads))
        documents, survey, hub = Documents(staging, outputs), Survey(), None
        if outputs.report:
            writers.append(survey)
        if outputs.hub:
            from g4annot.tracks.hub import HubWriter

            writers.append(hub := HubWriter(staging, outputs, settings))
        with Genome(path, settings.search.rna) as genome:
            genome.observers += filter(None, (observer, hub.observer if hub else None))
            scan = Scan(genome, settings, annotator)
            tally = scanned(scan, writers, watch, may_stop=not outputs.summary)
        if not tally:
            return None
        summary, genes = summary_of(scan, tally), None
        if hub:
            hub.describe(summary)
        shown = summary
        if outputs.report and scan.gene_counts:
            from g4annot.genes.promoters import gene_table, tss_profile

            layout = scan.layout()
            genes = gene_table(survey, layout)
            shown = summary | {"tss_profile": tss_profile(survey, layout)}
        documents.write(summary, "scan", survey, genes, shown)
        staging.commit()
    return summary


def scanned(
    scan: Scan, writers: Sequence[Writer], watch: Watch | None, may_stop: bool = False
) -> Tally | None:
    tally = Tally()
    # Blocks are spread over the threads, so the libraries' own pools get one each.
    with threadpool_limits(1), closing(scan.tables()) as tables:
        for table in tables:
            tally.add(table)
            if watch:
                watch(table, scan.genome)
            for writer in writers:
                writer.write(table)
            if may_stop and writers and all(writer.closed for writer in writers):
                return None
    for writer in writers:
        writer.finish(scan.lengths)
    return tally


class Documents:
    """The summary and the report."""

    def __init__(self, staging: Staging, outputs: Outputs) -> None:
        self._summary, self._report = outputs.summary, outputs.report
        targets = filter(None, (self._summary, self._report))
        self._paths = {target: staging.path(os.fspath(target)) for target in targets}

    def write(
        self,
        summary: dict[str, Any],
        job: str,
        survey: Survey,
        genes: Table | None,
        shown: dict[str, Any] | None = None,
    ) -> None:
        contents = {self._summary: to_json(summary)}
        if self._report:
            from g4annot.report.page import report_page

            contents[self._report] = report_page(job, shown or summary, survey, genes).encode()
        for target, path in self._paths.items():
            with writing(target):
                path.write_bytes(contents[target])


def _writers(staging: Staging, outputs: Outputs, threads: int) -> list[Writer]:
    makers: dict[str, Callable[[str], Writer]] = {
        "bed": lambda path: BedWriter(staging, path, plain=outputs.bed_columns == 6),
        "tsv": lambda path: DelimitedWriter(staging, path),
        "gff": lambda path: GffWriter(staging, path),
        "bigbed": lambda path: BigBedWriter(staging, path),
        "bigwig": lambda prefix: BigWigWriter(staging, stranded_tracks(prefix), threads),
        "density": lambda path: BigWigWriter(staging, {path: density_track(outputs.window)}, 1),
    }
    return [make(os.fspath(at)) for name, make in makers.items() if (at := getattr(outputs, name))]


def summary_of(scan: Scan, tally: Tally) -> dict[str, Any]:
    """It leaves out the input's name, threads and times, so that equal runs give equal bytes."""
    settings = scan.settings
    used = asdict(settings.search) | {"rna": scan.genome.rna} | asdict(settings.filters)
    used["motifs"] = [CLASSES[i] for i in settings.search.classes]
    if scan.gene_counts:
        genes, names = settings.gene_settings, ("upstream", "downstream", "partial_genome")
        used |= {name: getattr(genes, name) for name in names} | {"biotype": genes.biotypes}
    counts = {"records": len(scan.lengths), "bases": scan.bases, **tally.counts}
    return {
        "g4annot": __version__,
        "counts": counts | scan.gene_counts,
        "medians": tally.medians(),
        "settings": used,
        "buffer": asdict(settings.buffer),
        "models": scan.annotator.identities,
    }

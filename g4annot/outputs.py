"""Running the main job into its outputs."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from typing import Any

from threadpoolctl import threadpool_limits

from g4annot.files.jsontext import to_json
from g4annot.files.staging import Staging, writing
from g4annot.modelfile import identity
from g4annot.pipeline import Scan
from g4annot.sequence.genome import Genome
from g4annot.settings.common import thread_count
from g4annot.settings.scan import Outputs, ScanSettings
from g4annot.table import Table
from g4annot.tracks.bigwig import BigWigWriter
from g4annot.tracks.delimited import BedWriter, DelimitedWriter
from g4annot.tracks.summary import Tally
from g4annot.version import __version__

Writer = DelimitedWriter | BigWigWriter


def run_scan(
    path: str, settings: ScanSettings, outputs: Outputs, watch: Callable[[Table, Genome], object]
) -> dict[str, Any] | None:
    """Write the outputs, showing `watch` each table on the way, and return the summary.

    If the only output is a pipe and its reader leaves, the run stops there and has no summary.
    """
    with Staging([path, settings.score_model, settings.tm_model]) as staging:
        writers = _writers(staging, outputs, thread_count(settings.threads))
        summary_file = staging.path(os.fspath(outputs.summary)) if outputs.summary else None
        tally = Tally()
        # Blocks are spread over the threads, so the libraries' own pools get one each.
        with Genome(path, settings.search.rna) as genome, threadpool_limits(1):
            scan = Scan(genome, settings)
            with closing(scan.tables()) as tables:
                for table in tables:
                    tally.add(table)
                    watch(table, genome)
                    for writer in writers:
                        writer.write(table)
                    if writers and not summary_file and all(w.closed for w in writers):
                        return None
        for writer in writers:
            writer.finish(scan.lengths)
        summary = _summary(scan, tally)
        if summary_file:
            with writing(outputs.summary):
                summary_file.write_bytes(to_json(summary))
        staging.commit()
    return summary


def _writers(staging: Staging, outputs: Outputs, threads: int) -> list[Writer]:
    writers: list[Writer] = []
    if outputs.bed:
        writers.append(BedWriter(staging, os.fspath(outputs.bed), plain=outputs.bed_columns == 6))
    if outputs.tsv:
        writers.append(DelimitedWriter(staging, os.fspath(outputs.tsv)))
    if outputs.bigwig:
        writers.append(BigWigWriter(staging, os.fspath(outputs.bigwig), threads))
    return writers


def _summary(scan: Scan, tally: Tally) -> dict[str, Any]:
    """It leaves out the input's name, threads and times, so that equal runs give equal bytes."""
    settings, annotator = scan.settings, scan.annotator
    return {
        "g4annot": __version__,
        "counts": {"records": len(scan.lengths), "bases": scan.bases, **tally.counts},
        "medians": tally.medians(),
        "settings": asdict(settings.search) | {"rna": scan.genome.rna} | asdict(settings.filters),
        "buffer": asdict(settings.buffer),
        "models": {
            "score": identity(annotator.score_model.about),
            "tm": identity(annotator.tm_model.about),
        },
    }

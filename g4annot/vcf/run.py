"""`variants`: a VCF against a genome, batch by batch."""

import os
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from g4annot.annotator import Annotator
from g4annot.columns import EFFECTS, VARIANT_COLUMNS
from g4annot.files.jsontext import to_json
from g4annot.files.staging import Staging, writing
from g4annot.runner import keep_freed_memory, ordered_map
from g4annot.sequence.bases import Indexed
from g4annot.sequence.genome import Genome
from g4annot.sequence.names import read_aliases
from g4annot.sequence.twobit import TwoBit
from g4annot.settings.common import thread_count
from g4annot.settings.scan import CLASSES, ScanSettings
from g4annot.settings.variants import VariantOutputs
from g4annot.table import Table
from g4annot.text import Text
from g4annot.tracks.delimited import DelimitedWriter
from g4annot.tracks.twobit import TwoBitWriter
from g4annot.vcf.alleles import AlleleReader, Alleles
from g4annot.vcf.annotated import VcfWriter
from g4annot.vcf.effects import Effects
from g4annot.vcf.haplotypes import Reference
from g4annot.vcf.reading import Vcf
from g4annot.version import __version__


def run_variants(
    path: str,
    vcf_path: str,
    settings: ScanSettings,
    outputs: VariantOutputs,
    watch: Callable[[Table, int], object],
) -> dict[str, Any]:
    """Write the outputs and return the summary. `watch` sees each table, and records read."""
    fitting, search = settings.gene_settings, settings.search
    with Staging([path, vcf_path, *settings.inputs]) as staging:
        annotator, aliases = Annotator(settings), read_aliases(fitting.aliases)
        vcf = staging.enter_context(Vcf(vcf_path, samples=bool(outputs.out_vcf)))
        summary_path = staging.path(os.fspath(outputs.summary)) if outputs.summary else None
        tsv = DelimitedWriter(staging, os.fspath(outputs.tsv)) if outputs.tsv else None
        annotated = None
        if outputs.out_vcf:
            note = f"{__version__}; Tm in {settings.buffer}"
            annotated = VcfWriter(staging, os.fspath(outputs.out_vcf), vcf.header, note)
        writers = [writer for writer in (tsv, annotated) if writer]

        genome = staging.enter_context(Genome(path))
        index = genome.index() or _spooled(genome, staging)
        read = AlleleReader(index.lengths(), aliases, vcf.source, fitting.partial_genome)
        effects = Effects(Reference(index, genome.source), annotator, search, vcf.source)
        found = Counter(dict.fromkeys(EFFECTS, 0))

        def compare(batch: tuple[list[Any], Alleles]) -> tuple[list[Any], Table]:
            return batch[0], Table.concatenate([_no_effects(), *effects(batch[1])])

        keep_freed_memory()
        heading = Table.empty(VARIANT_COLUMNS)
        if tsv:
            tsv.write(heading)
        watch(heading, 0)
        batches = ((lines, read(lines)) for lines in vcf.batches())
        with threadpool_limits(1):
            for lines, rows in ordered_map(compare, batches, thread_count(settings.threads)):
                table = _described(lines, rows)
                found.update(
                    {e: int(table.data["effect"].equals(e.encode()).sum()) for e in EFFECTS}
                )
                watch(table, len(lines))
                if tsv:
                    tsv.write(table)
                if annotated:
                    annotated.write_records(lines, rows)
                if writers and not summary_path and all(writer.closed for writer in writers):
                    break
        read.require_shared_names(genome.source)
        summary = {
            "g4annot": __version__,
            "counts": {**read.counts, **found},
            "settings": {
                "motifs": [CLASSES[i] for i in search.classes],
                "max_loop": search.max_loop,
            },
            "buffer": asdict(settings.buffer),
            "models": annotator.identities,
        }
        for writer in writers:
            writer.finish({})
        if summary_path:
            with writing(outputs.summary):
                summary_path.write_bytes(to_json(summary))
        staging.commit()
    return summary


def _spooled(genome: Genome, staging: Staging) -> Indexed:
    """A temporary 2bit copy, since a VCF may visit the genome in any order."""
    with writing("the temporary folder"):
        folder = staging.enter_context(tempfile.TemporaryDirectory(prefix="g4annot-"))
    copy = os.path.join(folder, "genome.2bit")
    with Staging([]) as own:
        writer = TwoBitWriter(own, copy)
        for chunk in genome.chunks():
            writer.add(chunk)
        writer.finish(genome.lengths)
        own.commit()
    return TwoBit(staging.enter_context(open(copy, "rb")), genome.source)


def _no_effects() -> Table:
    own = {name: np.zeros(0, np.int64) for name in ("line", "number")}
    return Table(own | Table.empty(VARIANT_COLUMNS[5:]).data)


def _described(lines: list[Any], rows: Table) -> Table:
    """In the VCF's order, and with its own words for each allele."""
    rows = rows[np.lexsort((rows.minus, rows["number"], rows["line"]))]
    records = list(map(lines.__getitem__, rows["line"].tolist()))
    alleles = list(
        zip((record.alleles for record in records), rows["number"].tolist(), strict=True)
    )
    words = {
        "chrom": (record.chrom for record in records),
        "id": (record.id or "." for record in records),
        "ref": (spelt[0].upper() for spelt, _ in alleles),
        "alt": (spelt[number].upper() for spelt, number in alleles),
    }
    columns = rows.data | {name: Text.of(map(str.encode, texts)) for name, texts in words.items()}
    columns["pos"] = np.array([record.pos for record in records], np.int64)
    return Table({column.name: columns[column.name] for column in VARIANT_COLUMNS})

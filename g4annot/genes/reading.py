"""Gene models from a file of any kind, which is told by its content."""

import os
from typing import IO, cast

from g4annot.errors import InputError
from g4annot.files.coordinates import Lines, read_lines
from g4annot.files.reading import Decompressed, open_raw, source_name
from g4annot.genes.gff import read_gff
from g4annot.genes.models import Models
from g4annot.genes.ucsc import read_bed, read_genepred
from g4annot.settings.common import StrPath

_KINDS = "GTF, GFF3, BED6, BED12 or genePred"


def read_genes(path: StrPath, biotypes: list[str]) -> Models:
    source = source_name(path)
    with open_raw(os.fspath(path)) as raw:
        models = _read(read_lines(cast(IO[bytes], Decompressed(raw, source)), source, _KINDS))
    if models.transcripts.is_empty():
        raise InputError(source, "has no gene, transcript, exon or CDS with a strand")
    present = set(models.transcripts["biotype"].unique())
    for biotype in biotypes:
        if biotype.lower() not in map(str.lower, present):
            listed = ", ".join(sorted(present)[:60])
            raise InputError(source, f"has no gene of --biotype {biotype}. It has: {listed}")
    return models.of_biotypes(biotypes) if biotypes else models


def _read(lines: Lines) -> Models:
    if lines.is_gff:
        return read_gff(lines)
    for strand in (2, 3):
        if lines.is_strand(strand) and lines.is_number(*range(strand + 1, strand + 8)):
            return read_genepred(lines, strand)
    if lines.is_number(1, 2):
        return read_bed(lines)
    raise InputError(lines.source, f"is not {_KINDS}; its columns fit none of them")

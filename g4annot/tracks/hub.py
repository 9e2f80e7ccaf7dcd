"""A UCSC track hub, with an IGV session on the same files. Every path in it is relative."""

import os
from typing import Any

from g4annot.errors import UsageError
from g4annot.files.staging import Staging, writing
from g4annot.report.templating import render
from g4annot.sequence.names import read_aliases, renamed_lengths, ucsc_namer
from g4annot.settings.common import thread_count
from g4annot.settings.scan import Outputs, ScanSettings
from g4annot.table import Table
from g4annot.text import readable
from g4annot.tracks.bigbed import BigBedWriter
from g4annot.tracks.bigwig import BigWigWriter, stranded_tracks
from g4annot.tracks.twobit import TwoBitWriter

_PAGES = ("hub.txt", "genomes.txt", "trackDb.txt", "description.html", "igv_session.xml")
_VIEW = 2000  # bases either side of the best motif


class HubWriter:
    """With no `assembly`, it is an assembly hub, and `observer` must be shown the genome."""

    closed = False

    def __init__(self, staging: Staging, outputs: Outputs, settings: ScanSettings) -> None:
        assembly, search = outputs.assembly, settings.search
        if not assembly and (search.region or search.genome_coordinates):
            raise UsageError("--hub needs --assembly, since only a part of the genome is read")
        self._outputs, self._folder = outputs, staging.folder(os.fspath(outputs.hub or ""))
        self._pages = {name: staging.path(str(self._folder / name)) for name in _PAGES}
        tracks = stranded_tracks(str(self._folder / "g4"))
        self._writers = (
            BigBedWriter(staging, str(self._folder / "g4.bb")),
            BigWigWriter(staging, tracks, thread_count(settings.threads)),
        )
        self._genome = (
            None if assembly else TwoBitWriter(staging, str(self._folder / "genome.2bit"))
        )
        self.observer = self._genome.add if self._genome else None
        self._rename = None
        # Assemblies that UCSC lists by accession keep their accessions as names.
        if assembly and not assembly.startswith(("GCA_", "GCF_")):
            self._rename = ucsc_namer(read_aliases(settings.gene_settings.aliases))
        self._best: tuple[float, bytes, int] | None = None

    def write(self, table: Table) -> None:
        table = table.renamed(self._rename) if self._rename else table
        for writer in self._writers:
            writer.write(table)
        if len(table):
            row = table[table["g4_score"].argmax(keepdims=True)]
            if not self._best or row["g4_score"][0] > self._best[0]:
                self._best = row["g4_score"][0], row.data["chrom"].tolist()[0], row["start"][0]

    def finish(self, lengths: dict[bytes, int]) -> None:
        if self._rename:
            lengths = renamed_lengths(lengths, self._rename, str(self._folder))
        for writer in self._writers:
            writer.finish(lengths)
        if self._genome:
            self._genome.finish(lengths)
        _, chrom, start = self._best or (0, max(lengths, key=lengths.__getitem__), 0)
        first, last = max(start - _VIEW, 1), min(start + _VIEW, lengths[chrom])
        self._locus = f"{readable(chrom)}:{first}-{last}"

    def describe(self, summary: dict[str, Any]) -> None:
        for name, path in self._pages.items():
            text = render(f"hub/{name}", summary=summary, outputs=self._outputs, locus=self._locus)
            with writing(self._folder / name):
                path.write_text(text, encoding="utf-8")

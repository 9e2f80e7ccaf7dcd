"""GFF3, with the Sequence Ontology's term for a G4 (SO:0001002)."""

import re

import numpy as np

from g4annot.table import Table
from g4annot.text import MISSING, Text, format_numbers, join
from g4annot.tracks.delimited import IndexedWriter

_ELSEWHERE = ("chrom", "start", "end", "name", "strand")
_NOT_IN_SEQID = re.compile(rb"[^a-zA-Z0-9.:^*$@!+_?|-]")
_NOT_IN_VALUES = re.compile(rb"[;=&%\x00-\x1f\x7f]")
_NOT_IN_ID = re.compile(rb"[,;=&%\x00-\x1f\x7f]")


class GffWriter(IndexedWriter):
    preset = "gff"

    def heading(self, fields: dict[str, Text]) -> str:
        return "##gff-version 3\n"

    def fields(self, table: Table) -> dict[str, Text]:
        attributes: list[Text | bytes] = [b"ID=", _escaped(table.data["name"], _NOT_IN_ID)]
        for name in table.columns:
            if name not in _ELSEWHERE:
                value = _escaped(table.text(name), _NOT_IN_VALUES)
                known = ~(value.equals(MISSING) | value.equals(b"."))
                attributes.append(join(f";{name}=".encode(), value).where(known, b""))

        def constant(text: bytes) -> Text:
            return Text.of([text])[np.zeros(len(table), np.int64)]

        return {
            "seqid": _escaped(table.data["chrom"], _NOT_IN_SEQID),
            "source": constant(b"g4annot"),
            "type": constant(b"G_quartet"),
            "start": format_numbers(table["start"] + 1),
            "end": table.text("end"),
            "score": table.text("g4_score"),
            "strand": table.text("strand"),
            "phase": constant(b"."),
            "attributes": join(*attributes),
        }


def _escaped(text: Text, reserved: re.Pattern[bytes]) -> Text:
    text = text.packed()
    if not reserved.search(np.flatnonzero(np.bincount(text.data)).astype(np.uint8).tobytes()):
        return text
    return text.mapped(lambda row: reserved.sub(lambda m: b"%%%02X" % m[0][0], row))

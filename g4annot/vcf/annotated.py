"""The input's records again, with INFO fields for each alternative allele."""

from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from g4annot.columns import COLUMNS, EFFECTS
from g4annot.files.staging import Staging
from g4annot.table import Table
from g4annot.tracks.delimited import DelimitedWriter

if TYPE_CHECKING:
    from pysam import VariantHeader, VariantRecord

INFO = {
    "G4_EFFECT": "effect",
    "G4_STRAND": "strand",
    "G4_DELTA_SCORE": "delta_score",
    "G4_DELTA_TM": "delta_tm_c",
}


class VcfWriter(DelimitedWriter):
    """An allele with an effect on both strands gets the stronger."""

    def __init__(self, staging: Staging, target: str, header: "VariantHeader", note: str) -> None:
        super().__init__(staging, target)
        self._annotated_before = [name for name in INFO if name in header.info]
        for name, column in INFO.items():
            if name not in header.info:
                kind = "String" if COLUMNS[column].type is str else "Float"
                header.info.add(name, "A", kind, COLUMNS[column].meaning.replace("`", ""))
        header.add_meta("g4annot", note)
        self.write_text(str(header).encode())

    def write_records(self, lines: "list[VariantRecord]", effects: Table) -> None:
        for name in self._annotated_before:
            for line in lines:
                line.info.pop(name, None)
        rank = effects.data["effect"].index_in(map(str.encode, EFFECTS))
        weakest_first = np.lexsort((abs(effects["delta_score"]), -rank, effects["line"]))
        effects = effects[weakest_first]
        values = zip(*(effects.text(name).tolist() for name in INFO.values()), strict=True)
        rows = zip(effects["line"].tolist(), effects["number"].tolist(), values, strict=True)
        texts = list(map(str, lines))
        for line, own in groupby(rows, lambda row: row[0]):
            fields = texts[line].rstrip("\n").split("\t", 8)
            alleles = [(b".",) * len(INFO)] * (fields[4].count(",") + 1)
            for _, number, value in own:
                alleles[number - 1] = value
            added = (b",".join(v).replace(b"NA", b".").decode() for v in zip(*alleles, strict=True))
            info = [fields[7], *map("{}={}".format, INFO, added)]
            fields[7] = ";".join(info[fields[7] == "." :])
            texts[line] = "\t".join(fields) + "\n"
        self.write_text("".join(texts).encode())

"""Files with a line for each row. A name that ends in .gz gives BGZF."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

import numpy as np

from g4annot.columns import COLUMNS
from g4annot.files.staging import Staging, writing
from g4annot.table import Table, tab_separated
from g4annot.text import Text, as_array, join

_FORMULA_STARTS = as_array(b'=+-@"')
_TBI_LIMIT = 1 << 29


class DelimitedWriter:
    """A TSV. `closed` turns true when the reader of a pipe has had enough, as `head` does."""

    def __init__(self, staging: Staging, target: str) -> None:
        self.closed = False
        self._staging, self._target, self._begun = staging, target, False
        self._packed: Path | None = None
        if target.endswith(".gz"):
            self._packed = staging.path(target)
            self._plain = staging.scratch(target)
            self._file = staging.append_to(self._plain)
        else:
            self._file = staging.open(target)

    def fields(self, table: Table) -> dict[str, Text]:
        """A user's name that a spreadsheet would run or unquote gets an apostrophe."""
        fields = {name: table.text(name) for name in table.columns}
        for name, text in fields.items():
            if COLUMNS[name].named_by_user:
                risky = np.isin(text.data[text.start], _FORMULA_STARTS)
                if risky.any():
                    fields[name] = join(Text.of([b"", b"'"])[risky.astype(np.int64)], text)
        return fields

    def heading(self, fields: dict[str, Text]) -> str:
        return "\t".join(fields) + "\n"

    def write(self, table: Table) -> None:
        """The first table, which may be empty, also gives the header."""
        if self.closed:
            return
        fields = self.fields(table)
        lines = tab_separated(fields)
        if not self._begun:
            lines, self._begun = self.heading(fields).encode() + lines, True
        self.write_text(lines)

    def write_text(self, lines: bytes) -> None:
        with writing(self._target):
            self.closed = True
            with suppress(BrokenPipeError):
                self._file.write(lines)
                self._file.flush()
                self.closed = False

    def finish(self, lengths: dict[bytes, int]) -> None:
        if self._packed:
            import pysam

            pysam.set_verbosity(0)
            with writing(self._target):
                pysam.tabix_compress(str(self._plain), str(self._packed), force=True)


class IndexedWriter(DelimitedWriter):
    """Its BGZF comes with a tabix index."""

    preset: Literal["bed", "gff"]

    def finish(self, lengths: dict[bytes, int]) -> None:
        super().finish(lengths)
        if not self._packed or self._staging.is_stream(self._target):
            return
        import pysam

        csi = max(lengths.values()) >= _TBI_LIMIT
        name, other = (".csi", ".tbi") if csi else (".tbi", ".csi")
        index = self._staging.path(self._target + name)
        self._staging.supersede(self._target + other)
        with writing(self._target + name):
            pysam.tabix_index(
                str(self._packed), preset=self.preset, index=str(index), csi=csi, force=True
            )


class BedWriter(IndexedWriter):
    preset = "bed"

    def __init__(self, staging: Staging, target: str, plain: bool) -> None:
        """`plain` is BED6."""
        super().__init__(staging, target)
        self._plain_bed = plain

    def fields(self, table: Table) -> dict[str, Text]:
        return table.bed_fields(self._plain_bed)

    def heading(self, fields: dict[str, Text]) -> str:
        return "#" + super().heading(fields)

"""BED and TSV. A name ending in .gz gives BGZF, and a BED then has a tabix index."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from g4annot.columns import BED_EXTRA
from g4annot.files.staging import Staging, writing
from g4annot.table import Table, tab_separated
from g4annot.text import Text, as_array, join

Fields = Callable[[Table], dict[str, Text]]

_FORMULA_STARTS = as_array(b'=+-@"')
_TBI_LIMIT = 1 << 29


def tsv_fields(table: Table) -> dict[str, Text]:
    """Every column. A user's name that a spreadsheet would run or unquote gets an apostrophe."""
    fields = {name: table.text(name) for name in table.columns}
    for name in fields.keys() & {"chrom", "name"}:
        text = fields[name]
        risky = np.isin(text.data[text.start], _FORMULA_STARTS)
        if risky.any():
            fields[name] = join(Text.of([b"", b"'"])[risky.astype(np.int64)], text)
    return fields


class DelimitedWriter:
    """`closed` turns true when the reader of a pipe has had enough, as `head` does."""

    def __init__(
        self, staging: Staging, target: str, fields: Fields = tsv_fields, comment: str = ""
    ) -> None:
        self.closed = False
        self._target, self._fields = target, fields
        self._comment: str | None = comment
        self._packed: Path | None = None
        if target.endswith(".gz"):
            self._packed = staging.path(target)
            self._plain = staging.scratch(target)
            self._file = staging.append_to(self._plain)
        else:
            self._file = staging.open(target)

    def write(self, table: Table) -> None:
        """The first table, which may be empty, also gives the header."""
        if self.closed:
            return
        fields = self._fields(table)
        lines = tab_separated(fields)
        if self._comment is not None:
            lines = (self._comment + "\t".join(fields) + "\n").encode() + lines
            self._comment = None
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


class BedWriter(DelimitedWriter):
    def __init__(self, staging: Staging, target: str, plain: bool) -> None:
        """`plain` is BED6."""
        extra = () if plain else BED_EXTRA
        super().__init__(staging, target, lambda table: table.bed_fields(extra), comment="#")
        self._staging = staging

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
                str(self._packed), preset="bed", index=str(index), csi=csi, force=True
            )

"""bigBed, with autoSql that names the extra fields, so that a click in a browser shows them."""

import os
import struct
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from g4annot.columns import COLUMNS
from g4annot.errors import OutputError, missing_extra
from g4annot.files.staging import Staging, writing
from g4annot.table import Table, tab_separated
from g4annot.text import readable
from g4annot.tracks.bigwig import MAX_LENGTH

MAX_RECORDS = 65_535  # with motifs: pybigtools lists them in one node

_BED6 = """string chrom; "Record"
uint chromStart; "First base, from 0"
uint chromEnd; "One past the last base"
string name; "Name"
uint score; "1000 times p_g4"
char[1] strand; "Strand with the G-runs"
"""
_MAGIC = struct.pack("=I", 0x8789F2EB)


class BigBedWriter:
    """Records must be in order of name, so rows wait in a file."""

    closed = False

    def __init__(self, staging: Staging, target: str) -> None:
        if not find_spec("pybigtools"):
            raise missing_extra("bigBed, alone or in a hub,", "pybigtools", "bigbed")
        self._target, self._path = target, staging.path(target)
        self._spool, self._named = staging.scratch(target), staging.scratch(target, ".bb")
        self._file = staging.append_to(self._spool)
        self._chroms: dict[bytes, int] = {}

    def write(self, table: Table) -> None:
        fields = table.bed_fields()
        self._extra = list(fields)[6:]
        table.data["chrom"].numbered(self._chroms)
        if len(self._chroms) > MAX_RECORDS:
            raise self._past_limit(f"{MAX_RECORDS:,} records with motifs")
        with writing(self._target):
            self._file.write(tab_separated(fields))
            self._file.flush()

    def finish(self, lengths: dict[bytes, int]) -> None:
        import pybigtools

        if max(lengths.values()) > MAX_LENGTH:
            raise self._past_limit(f"records of {MAX_LENGTH:,} bases")
        sizes = {readable(name): max(lengths[name], 1) for name in self._chroms or [min(lengths)]}
        # pybigtools cannot write a file with no row, so one is written and then hidden.
        placeholder = (min(sizes), 0, 1, "\t".join([".", "0", "+", *"0" * len(self._extra)]))
        rows = self._rows(lengths) if self._chroms else iter([placeholder])
        with writing(self._target):
            # pybigtools tells the format by the name.
            pybigtools.open(str(self._named), "w").write(sizes, rows, autosql=autosql(self._extra))
            self._named.replace(self._path)
            _mend(self._path, empty=not self._chroms)

    def _rows(self, lengths: dict[bytes, int]) -> Iterator[tuple[str, int, int, str]]:
        with self._spool.open("rb") as file:
            first: dict[bytes, int] = {}
            offset = 0
            for line in file:
                first.setdefault(line[: line.index(b"\t")], offset)
                offset += len(line)
            for name in sorted(first, key=readable):
                file.seek(first[name])
                chrom, size = readable(name), lengths[name]
                lines = (readable(line[:-1]).split("\t", 3) for line in file)
                own = next(groupby(lines, itemgetter(0)))[1]
                rows = [(int(start), int(end), rest) for _, start, end, rest in own]
                # What passes the end of a circle goes on from its origin.
                yield from ((chrom, 0, end - size, rest) for _, end, rest in rows if end > size)
                yield from ((chrom, start, min(end, size), rest) for start, end, rest in rows)

    def _past_limit(self, limit: str) -> OutputError:
        return OutputError(f"{self._target}: bigBed is limited to {limit}; use --bed out.bed.gz")


def autosql(extra: list[str]) -> str:
    fields = ""
    for column in map(COLUMNS.__getitem__, extra):
        # A number that can be NA has to be text.
        kind = {float: "float", int: "int"}.get(column.type) if not column.optional else None
        meaning = column.meaning.replace("`", "") + f" ({column.unit})" * bool(column.unit)
        fields += f'{kind or "lstring"} {column.name}; "{meaning.replace("°", "")}"\n'
    return f'table g4annot\n"G-quadruplex motifs"\n(\n{_BED6}{fields})\n'


def _mend(path: Path, empty: bool) -> None:
    with path.open("r+b") as file:
        header = file.read(32)
        file.seek(max(file.seek(0, os.SEEK_END) - len(_MAGIC), 0))
        # pybigtools does not raise an error when it fails, but leaves off the marks.
        if not header[:4] == file.read() == _MAGIC:
            raise OSError("the file was cut short")
        data, index = struct.unpack("=QQ", header[16:])
        # Only six fields are BED's own; pybigtools says that all are.
        patches = {34: struct.pack("=H", 6)}
        if empty:  # No zoom level, no row, and no entry in the index's header or its root.
            patches |= {6: bytes(2), data: bytes(8), index + 8: bytes(8), index + 50: bytes(2)}
        for offset, value in patches.items():
            file.seek(offset)
            file.write(value)

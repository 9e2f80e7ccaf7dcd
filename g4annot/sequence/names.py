"""Which of another file's chromosomes a record is: `chr20`, `20` and `NC_000020.10` are one."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import islice

from g4annot.errors import InputError
from g4annot.settings.common import StrPath
from g4annot.text import readable

_HUMAN = [*map(str, range(1, 23)), "x", "y"]
_MOUSE = [*map(str, range(1, 20)), "x", "y"]
_SAME = {
    **{f"nc_{n:06}": name for n, name in enumerate(_HUMAN, 1)},
    **{f"cm{n:06}": name for n, name in enumerate(_HUMAN, 663)},
    **{f"nc_{n:06}": name for n, name in enumerate(_MOUSE, 67)},
    **dict.fromkeys(("mt", "mito", "mtdna", "nc_012920", "nc_005089"), "m"),
}
_SOURCE = re.compile("assembly|ensembl|genbank|refseq|ncbi|ucsc|na", re.IGNORECASE)
_ACCESSION = re.compile(r"(?:.*\|)?([a-z]{1,6}_?[a-z]*\d{5,})(?:\.(\d+))?\|?")


def _plain(name: str) -> tuple[str, str | None]:
    """The name as every source would have it, and its version if it is an accession."""
    name, version = re.sub("^chr(omosome)?_?", "", name.lower()), None
    if accession := _ACCESSION.fullmatch(name):
        name, version = accession.groups()
    return _SAME.get(name, name), version


def plain_name(name: str) -> str:
    return _plain(name)[0]


def ucsc_namer(aliases: list[list[str]]) -> Callable[[bytes], bytes]:
    """`20` as `chr20`. Any other name that no alias explains stays as it is."""
    listed = {name: ucsc for row in aliases for ucsc in row if ucsc[:3] == "chr" for name in row}

    @cache
    def rename(name: bytes) -> bytes:
        text = readable(name)
        if text.startswith("chr") or text in listed:
            return name if text.startswith("chr") else listed[text].encode()
        plain = plain_name(text).upper()
        return (
            f"chr{plain}".encode() if re.fullmatch(r"\d\d?[LRAB]?|[YZWM]|[IVX]+", plain) else name
        )

    return rename


def renamed_lengths(
    lengths: Mapping[bytes, int], rename: Callable[[bytes], bytes], source: str
) -> dict[bytes, int]:
    old_names: dict[bytes, bytes] = {}
    for name in lengths:
        if (other := old_names.setdefault(rename(name), name)) != name:
            both = _some(map(readable, (other, name)))
            raise InputError(source, f"records {both} have the same name at UCSC; remove one")
    return {new: lengths[old] for new, old in old_names.items()}


def read_aliases(path: StrPath | None) -> list[list[str]]:
    """A row for each chromosome, with its names, as in UCSC's chromAlias.txt."""
    if path is None:
        return []
    from g4annot.files.spreadsheet import read_document

    text = read_document(os.fspath(path))
    if not isinstance(text, str):
        raise InputError(path, "is a workbook; save the names as tab-separated text")
    rows = [re.findall(r'[^\s,;"]+', line) for line in text.split("\n") if line[:1] != "#"]
    # UCSC's older tables have the source of the alias as a third word.
    rows = [[name for name in row if not _SOURCE.fullmatch(name)] for row in rows]
    if not any(len(row) > 1 for row in rows):
        raise InputError(path, "has no line with two names for one chromosome")
    merged: dict[str, list[str]] = {}
    for row in rows:
        names = list(dict.fromkeys(n for name in row for n in merged.get(name, [name])))
        merged |= dict.fromkeys(names, names)
    return list({id(names): names for names in merged.values()}.values())


class Chromosomes:
    """The names in an annotation file, and the records that have met them so far."""

    def __init__(self, names: Iterable[str], source: str, aliases: list[list[str]]) -> None:
        """Each of `aliases` lists the names of one chromosome."""
        self.names, self.source = list(names), source
        self._number = {name: i for i, name in enumerate(self.names)}
        self._aliases = {name: row for row in aliases for name in row}
        self._by_plain: dict[str, list[tuple[int, str | None]]] = defaultdict(list)
        for i, (plain, version) in enumerate(map(_plain, self.names)):
            self._by_plain[plain].append((i, version))
        self._met: dict[int, str] = {}

    def number_of(self, record: str) -> int:
        """An index into `names`, or -1."""
        known = [record, *self._aliases.get(record, [])]
        found = {self._number[name] for name in known if name in self._number}
        if record in self._number:
            found = {self._number[record]}
        for plain, version in map(_plain, () if found else known):
            # Two versions of one accession are from two assemblies.
            others = self._by_plain.get(plain, [])
            found |= {i for i, other in others if not (other and version) or other == version}
        if len(found) > 1:
            raise self._ambiguous([self.names[i] for i in sorted(found)], record)
        number = min(found, default=-1)
        if found and (earlier := self._met.setdefault(number, record)) != record:
            raise self._ambiguous([earlier, record], self.names[number])
        return number

    def require_shared(self, names: Iterable[str], genome: str) -> None:
        records = list(names)
        if max(map(self.number_of, records)) < 0:
            raise no_shared_name(self.source, self.names, genome, records)

    def past_the_end(self, what: str, number: int, end: int, length: int) -> InputError:
        return InputError(
            self.source,
            f"{what} ends at {self.names[number]}:{end:,}, but the genome's {self._met[number]} "
            f"has {length:,} bases. Is it another assembly? If the genome is cut short, pass "
            "--partial-genome; if it is a circle, --circular",
        )

    def _ambiguous(self, both: list[str], other: str) -> InputError:
        problem = f"{_some(both)} could each be {other!r}; give each chromosome one name in a file"
        return InputError(self.source, problem)


def no_shared_name(source: str, names: list[str], genome: str, records: list[str]) -> InputError:
    return InputError(
        source,
        f"shares no chromosome with {genome}. It has {_some(names)}; the genome has "
        f"{_some(records)}. If both are of one assembly, give --aliases a table of names",
    )


def _some(names: Iterable[str]) -> str:
    first = list(islice(names, 5))
    return ", ".join(map(repr, first[:4])) + " and more" * (len(first) > 4)

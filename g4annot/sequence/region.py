"""`CHROM:START-END`, as samtools and genome browsers write it."""

import difflib
import re
import sys
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from g4annot.errors import InputError, UsageError
from g4annot.text import readable

_RANGE = re.compile(r"(.+):\s*(\d[\d,]*)\s*(?:(?:-|\u2013|\.\.)\s*(\d[\d,]*)?)?")


@dataclass(frozen=True)
class Region:
    """0-based and half-open. A record may itself be named like a range, so `text` is kept."""

    text: bytes
    chrom: bytes
    start: int = 0
    end: int = sys.maxsize

    @classmethod
    def parse(cls, text: str) -> Self:
        text = text.strip()
        match = _RANGE.fullmatch(text)
        if not match:
            return cls(text.encode(), text.encode())
        first = int(match[2].replace(",", ""))
        last = int(match[3].replace(",", "")) if match[3] else sys.maxsize
        if last < max(first, 1):
            raise UsageError(f"--region {text}: the end must not come before the start")
        return cls(text.encode(), match[1].encode(), max(first - 1, 0), min(last, sys.maxsize))

    def within(self, name: bytes) -> tuple[int, int]:
        """The range that this covers of a record."""
        if name == self.text:
            return 0, sys.maxsize
        return (self.start, self.end) if name == self.chrom else (0, 0)

    def locate(self, lengths: dict[bytes, int], source: str) -> tuple[bytes, int, int]:
        """The record and the range, cut to the record's length."""
        name = self.text if self.text in lengths else self.chrom
        if name not in lengths:
            raise InputError(
                source,
                f"has no record named {readable(name)!r}. "
                f"Give --region one of its names, such as {_nearest(name, lengths)}",
            )
        start, end = self.within(name)
        if start and start >= lengths[name]:
            raise InputError(
                source,
                f"record {readable(name)!r} has only {lengths[name]:,} bases, so --region lies "
                "past its end. Is it from another assembly?",
            )
        return name, start, min(end, lengths[name])


def _nearest(name: bytes, names: Collection[bytes]) -> str:
    some = [readable(other) for other, _ in zip(names, range(10_000), strict=False)]
    return ", ".join(map(repr, difflib.get_close_matches(readable(name), some, cutoff=0)))

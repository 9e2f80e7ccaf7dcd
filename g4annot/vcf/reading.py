"""Records from VCF or BCF, through pysam. Text is first tidied into what htslib insists on."""

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from typing import IO, cast

import pysam

from g4annot.errors import InputError
from g4annot.files.coordinates import whole_lines
from g4annot.files.reading import Decompressed, as_utf8, open_raw, source_name

_BATCH, _BATCH_GENOTYPES = 16_000, 4_000_000
_HEADING = b"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO"
_FIRST_RECORD = re.compile(rb'^"?[^#"\s]\S*[ \t]+\d+[ \t]+\S+[ \t]+\S+[ \t]+\S', re.MULTILINE)


class Vcf(ExitStack):
    """An open file. htslib reads a pipe, so it needs no index and never takes a name for a URL."""

    def __init__(self, path: str, samples: bool) -> None:
        super().__init__()
        self._path, self._samples, self.source = path, samples, source_name(path)

    def __enter__(self) -> "Vcf":
        pysam.set_verbosity(0)
        with ExitStack() as opened:
            opened.enter_context(_text_errors(self.source))
            stream = Decompressed(opened.enter_context(open_raw(self._path)), self.source)
            reading, writing = os.pipe()
            feeder = ThreadPoolExecutor(1)
            opened.callback(feeder.shutdown, wait=False)
            self._fed = feeder.submit(_feed, _content(stream, self.source), writing)
            pipe = opened.enter_context(open(reading, "rb", buffering=0))
            try:
                self._file = pysam.VariantFile(pipe, drop_samples=not self._samples)
            except (OSError, ValueError, TypeError):  # The last is pysam failing to name a pipe.
                pipe.close()
                self._fed.result()
                raise InputError(self.source, "has a damaged header; mend it") from None
            opened.callback(_close_quietly, self._file)
            self.enter_context(opened.pop_all())
        self.header = self._file.header
        return self

    def batches(self) -> Iterator[list[pysam.VariantRecord]]:
        size, done = min(_BATCH, _BATCH_GENOTYPES // (len(self.header.samples) + 1) + 1), 0
        while True:
            records: list[pysam.VariantRecord] = []
            try:
                records.extend(islice(self._file, size))
            except (OSError, ValueError):
                if self._fed.done():
                    self._fed.result()
                problem = f"record {done + len(records) + 1:,} is not valid VCF; mend or remove it"
                raise InputError(self.source, problem) from None
            if not records:
                return self._fed.result()
            done += len(records)
            yield records


@contextmanager
def _text_errors(source: str) -> Iterator[None]:
    """pysam decodes a field of a BCF only when it is used."""
    try:
        yield
    except UnicodeDecodeError:
        raise InputError(source, "is damaged: it holds text that is not UTF-8") from None


def _close_quietly(file: pysam.VariantFile) -> None:
    with suppress(OSError, TypeError):
        file.close()


def _feed(pieces: Iterator[bytes], descriptor: int) -> None:
    with suppress(BrokenPipeError), open(descriptor, "wb") as pipe:
        pipe.writelines(pieces)


def _content(stream: Decompressed, source: str) -> Iterator[bytes]:
    if stream.peek(3) == b"BCF":
        yield from iter(partial(stream.read, 1 << 20), b"")
        return
    lines = whole_lines(as_utf8(cast(IO[bytes], stream)), source)
    pieces = (text.decode(errors="replace").encode() for text in lines)
    text = (next(pieces, b"") + next(pieces, b"")).removeprefix("\ufeff".encode())
    first = _FIRST_RECORD.search(text)
    top, text = (text[: first.start()], text[first.start() :]) if first else (text, b"")
    heading = re.search(rb"^\W*chrom\W+pos\W+id\W+ref\W+alt.*", top, re.MULTILINE | re.IGNORECASE)
    if not (heading or top.startswith(b"##fileformat=VCF")) and not _has_alleles(text):
        raise InputError(source, "is not VCF or BCF: it has no CHROM, POS, ID, REF and ALT")
    if heading and (stray := re.search(rb"^\s*[^#\s].*", top[heading.end() :], re.MULTILINE)):
        raise InputError(source, f"{stray[0].strip()[:60]!r} is not valid VCF; mend or remove it")
    # A spreadsheet pads lines with tabs, and quotes any cell that has a comma or a quote.
    meta = [
        line.strip()[1:-1].replace(b'""', b'"') if line[:1] == b'"' else line.strip()
        for line in re.findall(rb'^"?##.*', top, re.MULTILINE)
    ]
    if not (meta and meta[0].startswith(b"##fileformat")):
        meta.insert(0, b"##fileformat=VCFv4.2")
    tabs = b"\t" in (heading[0] if heading else text[:1000])
    samples = heading[0].strip().split(b"\t" if tabs else None)[8:] if heading else []
    yield b"\n".join([*meta, b"\t".join([_HEADING, *(samples if len(samples) > 1 else [])]), b""])
    yield _tidied(text, tabs)
    for text in pieces:
        yield _tidied(text, tabs)


def _has_alleles(text: bytes) -> bool:
    return bool(re.match(rb"\S+\s+\d+\s+\S+\s+[ACGTN]+\s+[ACGTN<.*]", text, re.IGNORECASE))


def _tidied(text: bytes, tabs: bool) -> bytes:
    if not tabs:
        text = re.sub(rb" +", b"\t", text)
    if b'"' in text:
        text = re.sub(rb'(?<![^\t\n])"([^\t\n"]*)"(?![^\t\n])', rb"\1", text)
    if b" " in text:
        text = text.replace(b" \n", b"\n")
    return re.sub(rb"\n(?:[ \t]*(?:#.*)?\n)+", b"\n", b"\n" + text)[1:]

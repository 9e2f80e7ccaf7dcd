"""Which genomes to scan, and what to call each: from a folder or a sample sheet."""

import hashlib
import os
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from g4annot.errors import InputError
from g4annot.files.spreadsheet import Sheet, as_rows, find_sheet, read_document

SUMMARY = "summary"
_EXTENSION = re.compile(r"\.(fa|fas|fasta|fna|fsa|mfa|2bit)(\.(b?gz|bz2|xz|zst))?$", re.IGNORECASE)
_HEADINGS = {
    "genome": "genomes?|fasta|path|file(name)?",
    "genes": "genes?|gtf|gff3?|annotation",
    "name": "name|sample|id",
}


class Sample(NamedTuple):
    """`genome` is as the user gave it; the paths are absolute, for workers elsewhere."""

    name: str
    genome: str
    path: Path
    genes: Path | None


def read_samples(source: str, out: Path) -> list[Sample]:
    if Path(source).is_dir():
        folder = Path(source).absolute()
        rows = [("", str(path.relative_to(folder)), "") for path in _genomes_in(folder, out)]
    else:
        folder, rows = Path(source).absolute().parent, _sheet_rows(source)
    if not rows:
        raise InputError(
            source, "has no genome. In a folder they end in .fa, .fna, .2bit or the like"
        )

    stems = [name or _EXTENSION.sub("", Path(genome).name) for name, genome, _ in rows]
    stems = [re.sub(r"^[.-]|[^\w.+-]", "_", stem) or "_" for stem in stems]
    uses, samples = Counter(map(str.casefold, [*stems, SUMMARY])), dict[str, Sample]()
    for stem, (name, genome, genes) in zip(stems, rows, strict=True):
        if uses[stem.casefold()] > 1:  # By content, so that no name depends on the order.
            stem += "-" + hashlib.sha256(os.fsencode(f"{name}\t{genome}\t{genes}")).hexdigest()[:8]
        paths = folder / os.path.expanduser(genome), folder / os.path.expanduser(genes)
        if stem in samples:
            raise InputError(source, f"lists {genome} twice; remove one, or give each a name")
        samples[stem] = Sample(stem, genome, paths[0], paths[1] if genes else None)
    return list(samples.values())


def _genomes_in(folder: Path, out: Path) -> list[Path]:
    """Also in the folders below, as NCBI's downloads have them, but not in hidden ones."""
    found = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = (f for f in folders if f[0] != "." and Path(parent, f).resolve() != out)
        found += [Path(parent, f) for f in files if f[0] != "." and _EXTENSION.search(f)]
    return sorted(found)


def _recognise(heading: str) -> str | None:
    plain = re.sub(r"[\W_]+(file|path|name|id)$|^\W+|\W+$", "", heading.strip().lower())
    return next((name for name, words in _HEADINGS.items() if re.fullmatch(words, plain)), None)


def _sheet_rows(source: str) -> list[tuple[str, str, str]]:
    """Name, genome and genes. With no header, a line is a genome and perhaps its genes."""
    if _EXTENSION.search(source):
        raise InputError(source, "is one genome; give batch a folder or a sample sheet")
    document = read_document(source)
    sheet = find_sheet(document, source, _recognise, "genome")
    if not sheet:
        if isinstance(document, str):
            lines = (line.replace('"', "") for line in document.split("\n"))
            document = [as_rows(re.split("[\t,;]", line) for line in lines)]
        rows = [row for row in document[0] if "".join(row[1]).strip()[:1] not in ("", "#")]
        if not all(_EXTENSION.search(cells[0].strip()) for _, cells in rows):
            raise InputError(
                source, "needs a column headed 'genome', and perhaps 'genes' and 'name'"
            )
        sheet = Sheet(source, {"genome": 0, "genes": 1}, rows)
    for (line, _), genome in zip(sheet.rows, sheet.cells("genome"), strict=True):
        if not genome:
            raise InputError(source, f"line {line} has no genome; give one, or remove the line")
    return list(zip(*map(sheet.cells, ("name", "genome", "genes")), strict=True))

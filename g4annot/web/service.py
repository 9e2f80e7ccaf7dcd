"""What the web page asks for, with no HTTP in it."""

import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import astuple, replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from g4annot import compiled
from g4annot.annotator import Annotator
from g4annot.columns import SCAN_COLUMNS
from g4annot.errors import InputError, UsageError
from g4annot.example import EXAMPLE
from g4annot.files.spreadsheet import Sheet
from g4annot.files.staging import writing
from g4annot.outputs import run_scan
from g4annot.sequence.bases import SEPARATOR, Chunk
from g4annot.sequence.genome import Genome
from g4annot.settings.common import StrPath, option, require_choice
from g4annot.settings.scan import CATIONS, Buffer, Outputs, ScanSettings
from g4annot.table import Table
from g4annot.text import readable
from g4annot.tm.oligos.reading import oligos_in
from g4annot.tm.oligos.table import tm_table

MAX_BASES = 250_000_000
MAX_ROWS = 2000  # in an answer for the page; downloads have all
MAX_LETTERS = 20_000  # of sequence to show
DOWNLOADS = {"bed": "g4annot.bed", "tsv": "g4annot.tsv", "report": "g4annot.html"}
K_MM = (1, 2, 5, 10, 20, 35, 50, 75, 100, 150)
_NUMBERS = (*CATIONS, "min_p", "min_score", "min_tm")
_INPUT = "the input"


class Service:
    """It loads the models once, and can be shared between threads."""

    def __init__(self, score_model: StrPath | None, tm_model: StrPath | None, threads: int | None):
        self._fixed = {"score_model": score_model, "tm_model": tm_model, "threads": threads}
        self._annotator = Annotator(self._settings({}))
        compiled.from_now_on()  # so that no visitor waits for Numba
        with EXAMPLE.open("rb") as example:
            self.motifs(example, {"motifs": "all" if self._annotator.score_model.relaxed else ""})

    def motifs(self, upload: IO[bytes], query: Mapping[str, str]) -> dict[str, Any]:
        """The summary; the highest-scoring rows, in order; and the records that they are on."""
        best, letters, lengths = Table.empty(SCAN_COLUMNS), bytearray(), dict[bytes, int]()

        def watch(table: Table, genome: Genome) -> None:
            nonlocal best, lengths
            both, lengths = Table.concatenate([best, table]), genome.lengths
            kept = np.sort(np.argsort(-both["g4_score"], kind="stable")[:MAX_ROWS])
            best = next(both[kept].batches(MAX_ROWS))

        with tempfile.TemporaryDirectory(prefix="g4annot-") as folder:
            summary = self._scan(upload, query, Path(folder), Outputs(), watch, letters)
        whole = letters.split(SEPARATOR)[1:]
        shown = {
            n: s.decode() for n, s in zip(lengths, whole, strict=False) if len(s) == lengths[n]
        }
        return {
            "summary": summary,
            "buffer": str(Buffer(**summary["buffer"])),
            "records": [
                {"name": readable(name), "length": lengths[name], "sequence": shown.get(name)}
                for name in dict.fromkeys(best.data["chrom"].tolist())
            ],
            "motifs": _rows(best),
        }

    def download(self, kind: str, upload: IO[bytes], query: Mapping[str, str]) -> IO[bytes]:
        """The command line's file, open and with no name left on disk."""
        require_choice("format", kind, ("json", *DOWNLOADS))
        with tempfile.TemporaryDirectory(prefix="g4annot-") as folder:
            outputs: Any = {kind: Path(folder, "output")}
            self._scan(upload, query, Path(folder), Outputs(**outputs), None, bytearray())
            return outputs[kind].open("rb")

    def tm_curve(self, sequence: str, query: Mapping[str, str]) -> list[dict[str, Any]]:
        """A row of `g4annot tm` for each of K_MM, with the other cations as given."""
        buffer = self._settings(query).buffer
        sheet = Sheet(_INPUT, {"sequence": 0}, [(1, [sequence])])
        oligos = oligos_in(sheet, {})[np.zeros(len(K_MM), np.int64)]
        cations = np.array([astuple(replace(buffer, k_mm=k_mm)) for k_mm in K_MM], float)
        return _rows(tm_table(replace(oligos, cations=cations), self._annotator.tm_model))

    def _settings(self, query: Mapping[str, str]) -> ScanSettings:
        """A client can set only these, and none of them is a path."""
        keywords: dict[str, Any] = {}
        for name, text in query.items():
            if name not in (*_NUMBERS, "motifs"):
                raise UsageError(f"there is no setting {name!r}; use motifs, {', '.join(_NUMBERS)}")
            try:
                keywords[name] = float(text) if text and name in _NUMBERS else text or None
            except ValueError:
                raise UsageError(f"{option(name)} must be a number, not {text!r}") from None
        return ScanSettings.from_keywords(keywords | self._fixed)

    def _scan(
        self,
        upload: IO[bytes],
        query: Mapping[str, str],
        folder: Path,
        outputs: Outputs,
        watch: Any,
        letters: bytearray,
    ) -> dict[str, Any]:
        settings, path, bases = self._settings(query), folder / "input", 0

        def observe(chunk: Chunk) -> None:
            nonlocal bases
            letters.extend(chunk.bases[: MAX_LETTERS - len(letters)].data)
            if (bases := bases + len(chunk.bases)) > MAX_BASES:
                raise InputError(path, f"has over {MAX_BASES:,} bases; use the command line")

        with writing("the temporary folder"), path.open("wb") as file:
            shutil.copyfileobj(upload, file)
        try:
            annotator = self._annotator.with_settings(settings)
            summary = run_scan(str(path), settings, outputs, watch, annotator, observe)
        except InputError as error:
            raise InputError(_INPUT, error.args[1]) from None
        assert summary
        return summary


def _rows(table: Table) -> list[dict[str, Any]]:
    columns = ([v if v == v else None for v in table[name].tolist()] for name in table.columns)
    return [dict(zip(table.columns, row, strict=True)) for row in zip(*columns, strict=True)]

"""One genome of a batch. It may run anywhere that sees the same files, and more than once."""

import hashlib
import json
import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from g4annot.annotator import Annotator
from g4annot.batch.samples import Sample
from g4annot.errors import G4annotError
from g4annot.files.jsontext import to_json
from g4annot.files.staging import writing
from g4annot.outputs import run_scan
from g4annot.sequence.bases import Chunk, N, is_gc
from g4annot.settings.batch import SUFFIXES
from g4annot.settings.common import StrPath
from g4annot.settings.scan import Outputs, ScanSettings
from g4annot.version import __version__

DONE = ".done"  # a folder with a record of each finished genome

Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Job:
    sample: Sample
    settings: ScanSettings
    formats: tuple[str, ...]
    models: str  # their checksums
    out: Path
    scratch: Path

    def finished(self) -> Row | None:
        """Its row from an earlier run, unless inputs, settings or outputs have changed since."""
        with suppress(OSError, ValueError, KeyError):
            record = json.loads(self._record.read_bytes())
            if record["fingerprint"] == self._fingerprint(self._inputs(), record["files"]):
                return record["row"]
        return None

    def __call__(self) -> Row:
        try:
            with writing(self.out):
                return self._run()
        except G4annotError as error:
            return {"error": str(error).replace(str(self.sample.path), self.sample.genome)}

    def _run(self) -> Row:
        inputs, counts = self._inputs(), np.zeros(2, np.int64)

        def count(chunk: Chunk) -> None:
            counts[:] += np.count_nonzero(is_gc(chunk.bases)), np.count_nonzero(chunk.bases == N)

        genes = self.settings.gene_settings
        settings = replace(
            self.settings, gene_settings=replace(genes, genes=self.sample.genes or genes.genes)
        )
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            paths: Any = {f: Path(folder, self.sample.name + SUFFIXES[f]) for f in self.formats}
            annotator = _annotator(self.settings, self.models)
            summary = run_scan(
                str(self.sample.path),
                settings,
                Outputs(**paths),
                annotator=annotator,
                observer=count,
            )
            assert summary
            found, (gc, unknown) = summary["counts"], counts.tolist()
            row = {
                "records": found["records"],
                "length": found["bases"],
                "gc": gc / (found["bases"] - unknown) if found["bases"] > unknown else None,
                "motifs": found["motifs"],
                "density": 1e6 * found["motifs"] / found["bases"] if found["bases"] else None,
                "likely_g4": found["likely_g4"],
                "median_tm_c": summary["medians"]["tm_c"],
            }
            files = sorted(os.listdir(folder))
            for name in files:
                os.replace(Path(folder, name), self.out / name)
            record = {"fingerprint": self._fingerprint(inputs, files), "files": files, "row": row}
            Path(folder, DONE).write_bytes(to_json(record))
            os.replace(Path(folder, DONE), self._record)
        return row

    @property
    def _record(self) -> Path:
        return self.out / DONE / f"{self.sample.name}.json"

    def _inputs(self) -> list[object]:
        return list(map(_state, (self.sample.path, self.sample.genes, *self.settings.inputs)))

    def _fingerprint(self, inputs: list[object], files: list[str]) -> str:
        settings = replace(self.settings, threads=None, block_size=1)
        sizes = [(self.out / name).stat().st_size for name in files]
        facts = (__version__, self.models, settings, self.formats, inputs, sizes)
        return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _state(path: StrPath | None) -> object:
    with suppress(OSError):
        return path and (str(path), (status := os.stat(path)).st_size, status.st_mtime_ns)
    return None


@lru_cache(1)
def _annotator(settings: ScanSettings, models: str) -> Annotator:
    """Once for each worker."""
    annotator = Annotator(settings)
    if annotator.checksums != models:
        raise G4annotError("a worker has other models; install the same g4annot everywhere")
    return annotator

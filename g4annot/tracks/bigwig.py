"""bigWigs: score and Tm over the motifs of each strand, and the density of motifs."""

import json
import os
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from g4annot.errors import OutputError
from g4annot.files.staging import Staging, writing
from g4annot.table import Table
from g4annot.text import Ints, readable

TRACKS = {"score": "g4_score", "tm": "tm_c"}
# pyBigWig's time grows with the square of the number of records that a file lists.
MAX_LISTED = 100_000  # Past this, records with no motif are left out.
MAX_WITH_MOTIFS = 300_000
MAX_LENGTH = (1 << 32) - 1

_INTERVAL = np.dtype(
    [("chrom", "i4"), ("start", "i8"), ("end", "i8"), ("minus", "?")]
    + [(column, "f4") for column in TRACKS.values()]
)
_WORKER = Path(__file__).with_name("bigwig_worker.py")


# From the motifs and the records' sizes to sequence number, start, end and value.
Track = Callable[[np.ndarray, Ints], tuple[np.ndarray, ...]]


def stranded_tracks(prefix: str) -> dict[str, Track]:
    def track(column: str, minus: bool, motifs: np.ndarray, sizes: Ints) -> tuple[np.ndarray, ...]:
        chosen = (motifs["minus"] == minus) & ~np.isnan(motifs[column])
        return tuple(motifs[name][chosen] for name in ("chrom", "start", "end", column))

    return {
        f"{prefix}.{name}.{strand}.bw": partial(track, column, strand == "minus")
        for (name, column), strand in product(TRACKS.items(), ("plus", "minus"))
    }


def density_track(window: int) -> Track:
    """Motifs for each kb, in the windows where any start."""

    def track(motifs: np.ndarray, sizes: Ints) -> tuple[np.ndarray, ...]:
        places = motifs["chrom"].astype(np.int64) << 32 | motifs["start"] // window * window
        places, counts = np.unique(places, return_counts=True)
        chrom, start = np.divmod(places, 1 << 32)
        end = np.minimum(start + window, sizes[chrom])
        return chrom, start, end, 1000 * counts / (end - start)

    return track


class BigWigWriter:
    """pyBigWig wants every length first and names in order, so intervals wait in a file."""

    closed = False

    def __init__(self, staging: Staging, tracks: dict[str, Track], threads: int) -> None:
        self._staging, self._tracks, self._threads = staging, tracks, threads
        self._paths = {target: staging.path(target) for target in tracks}
        self._name = next(iter(self._paths))
        self._spool = staging.scratch(self._name)
        self._file = staging.append_to(self._spool)
        self._chroms: dict[bytes, int] = {}

    def write(self, table: Table) -> None:
        intervals = np.empty(len(table), _INTERVAL)
        intervals["chrom"] = table.data["chrom"].numbered(self._chroms)
        if len(self._chroms) > MAX_WITH_MOTIFS:
            raise self._past_limit(f"{MAX_WITH_MOTIFS:,} records with motifs")
        intervals["minus"] = table.minus
        for column in ("start", "end", *TRACKS.values()):
            intervals[column] = table[column]
        with writing(self._name):
            self._file.write(intervals.tobytes())
            self._file.flush()

    def finish(self, lengths: dict[bytes, int]) -> None:
        listed = lengths if len(lengths) <= MAX_LISTED else self._chroms or [min(lengths)]
        names = sorted(listed, key=readable)
        if max(lengths.values()) > MAX_LENGTH:
            raise self._past_limit(f"records of {MAX_LENGTH:,} bases")
        # An empty record is listed with one base: browsers and the zoom levels divide by lengths.
        sizes = np.array([max(lengths[name], 1) for name in names])
        rank = {name: i for i, name in enumerate(names)}
        intervals = np.fromfile(self._spool, _INTERVAL)
        intervals["chrom"] = np.array([rank[c] for c in self._chroms], np.int32)[intervals["chrom"]]
        header = self._staging.scratch(self._name)
        with writing(self._name):
            header.write_text(
                json.dumps(list(zip(map(readable, names), sizes.tolist(), strict=True)))
            )

        with ExitStack() as cleanup:
            running: deque[tuple[str, subprocess.Popen[bytes]]] = deque()
            for target, choose in self._tracks.items():
                track = self._staging.scratch(target)
                with writing(target):
                    track.write_bytes(_disjoint(choose(intervals, sizes), sizes).tobytes())
                if len(running) == self._threads:
                    _wait(*running.popleft())
                worker = subprocess.Popen(
                    [sys.executable, "-P", _WORKER, header, track, self._paths[target]],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.PIPE,
                    env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
                )
                cleanup.enter_context(worker)
                cleanup.callback(worker.kill)
                running.append((target, worker))
            for job in running:
                _wait(*job)

    def _past_limit(self, limit: str) -> OutputError:
        return OutputError(
            f"{self._name}: bigWig is limited to {limit}; drop that output or split the input"
        )


def _wait(target: str, worker: "subprocess.Popen[bytes]") -> None:
    complaint = readable(worker.communicate()[1]).strip().splitlines()
    if worker.returncode:
        with writing(target):
            raise OSError(complaint[-1] if complaint else "its writer was killed")


def _disjoint(intervals: tuple[np.ndarray, ...], sizes: Ints) -> np.ndarray:
    """(4, intervals): sequence number, start, end and value, sorted and with no overlap."""
    chrom, start, end, value = intervals
    # What passes the end of a circle goes on from its origin.
    over = end > sizes[chrom]
    start, value = np.append(start, 0 * start[over]), np.append(value, value[over])
    end = np.append(np.minimum(end, sizes[chrom]), (end - sizes[chrom])[over])
    chrom = np.append(chrom, chrom[over])

    # Rows from overlapping pieces of a chromosome can overlap; the one that starts first stands.
    offset = (np.cumsum(sizes) - sizes)[chrom]
    order = np.argsort(offset + start, kind="stable")
    track = np.array([chrom, start, end, value], np.float64)[:, order]
    covered = np.maximum.accumulate((offset + end)[order])
    track[1, 1:] = np.maximum(track[1, 1:], covered[:-1] - offset[order][1:])
    track = track[:, track[1] < track[2]]
    # IGV cannot open a bigWig with no interval. A zero draws nothing.
    return track if track.size else np.array([[0.0], [0.0], [1.0], [0.0]])

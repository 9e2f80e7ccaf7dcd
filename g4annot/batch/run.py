"""`batch`: hand the unfinished genomes to an executor, and write the summary."""

import multiprocessing
import os
import signal
import tempfile
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, as_completed
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from g4annot.annotator import Annotator
from g4annot.batch.job import DONE, Job, Row
from g4annot.batch.samples import SUMMARY, read_samples
from g4annot.columns import BATCH_COLUMNS
from g4annot.errors import G4annotError, UsageError, missing_extra
from g4annot.files.staging import Staging, writing
from g4annot.settings.batch import BatchSettings
from g4annot.settings.common import listed, thread_count
from g4annot.settings.scan import ScanSettings
from g4annot.table import Table
from g4annot.text import Text
from g4annot.tracks.delimited import DelimitedWriter


class Outcome(NamedTuple):
    rows: list[Row]
    skipped: int


def run_batch(source: str, settings: ScanSettings, batch: BatchSettings) -> Outcome:
    out = Path(batch.out).resolve()
    samples, models = read_samples(source, out), Annotator(settings).checksums
    workers = min(thread_count(settings.threads), len(samples))
    threads = 1 if batch.scheduler else thread_count(settings.threads) // workers
    settings = replace(_with_absolute_paths(settings), threads=threads)
    formats = tuple(sorted(set(listed(batch.formats))))
    with Staging([source, *settings.inputs]) as staging:
        with writing(batch.out):
            (out / DONE).mkdir(parents=True, exist_ok=True)
            # A worker that is killed leaves its files here, and not among the results.
            scratch = tempfile.TemporaryDirectory(
                None, ".g4annot-", out, ignore_cleanup_errors=True
            )
        writer = DelimitedWriter(staging, str(Path(batch.out, f"{SUMMARY}.tsv")))
        with scratch:
            jobs = [Job(s, settings, formats, models, out, Path(scratch.name)) for s in samples]
            found = {job.sample: job.finished() for job in jobs}
            jobs = [job for job in jobs if not found[job.sample]]
            with tqdm(total=len(jobs), unit="genome", disable=None, leave=False) as bar:
                if batch.scheduler:
                    futures = _run_all(_on_dask(batch.scheduler), jobs, bar)
                else:
                    futures = _run_locally(jobs, workers, bar)
            found |= {job.sample: _row(future) for job, future in futures.items()}
        rows = [
            {
                "name": s.name,
                "genome": s.genome,
                "status": "failed" if "error" in row else "ok",
                **row,
            }
            for s in samples
            if (row := found[s])
        ]
        writer.write(_table(rows))
        staging.commit()
    return Outcome(rows, len(samples) - len(jobs))


def _run_all(
    opened: AbstractContextManager[Executor], jobs: list[Job], bar: tqdm
) -> dict[Job, Future[Row]]:
    with opened as executor:
        futures = {job: executor.submit(Job.__call__, job) for job in jobs}
        for future in as_completed(futures.values()):
            bar.update(not _broken(future))
    return futures


def _run_locally(jobs: list[Job], workers: int, bar: tqdm) -> dict[Job, Future[Row]]:
    """A killed worker breaks the whole pool. The jobs that were running then each get their own."""
    futures: dict[Job, Future[Row]] = {}
    while jobs:
        futures |= _run_all(_local(workers), jobs, bar)
        jobs = [job for job in jobs if _broken(futures[job])]
        for job in jobs[:workers]:
            futures |= _run_all(_local(1), [job], bar)
        jobs = jobs[workers:]
    return futures


def _broken(future: Future[Row]) -> bool:
    return future.cancelled() or isinstance(future.exception(), BrokenExecutor)


def _row(future: Future[Row]) -> Row:
    try:
        return future.result()
    except Exception as error:  # A dead worker, no memory, a lost cluster: the others stand.
        return {"error": f"its worker stopped ({type(error).__name__}); run the batch again"}


@contextmanager
def _local(workers: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, _start_worker) as pool:
        try:
            yield pool
        finally:
            for worker in context.active_children():
                worker.kill()


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    os.environ["POLARS_MAX_THREADS"] = "1"


@contextmanager
def _on_dask(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("--scheduler", "Dask", "batch") from None
    try:
        client = Client(address, timeout=10)
    except ValueError as error:
        raise UsageError(f"--scheduler {address}: {error}") from None
    except OSError:
        raise G4annotError(f"--scheduler {address}: no Dask scheduler answers there") from None
    with client:
        yield client.get_executor(pure=False)


def _with_absolute_paths(settings: ScanSettings) -> ScanSettings:
    score_model, tm_model, genes, aliases = (p and os.path.abspath(p) for p in settings.inputs)
    gene_settings = replace(settings.gene_settings, genes=genes, aliases=aliases)
    return replace(
        settings, score_model=score_model, tm_model=tm_model, gene_settings=gene_settings
    )


def _table(rows: list[Row]) -> Table:
    return Table(
        {
            c.name: Text.of(os.fsencode(" ".join(row.get(c.name, ".").split())) for row in rows)
            if c.type is str
            else np.array([row.get(c.name) for row in rows], float)
            for c in BATCH_COLUMNS
        }
    )

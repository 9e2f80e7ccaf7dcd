import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest
from helpers import COMMAND, TEST_DATA, fasta, rows_of, run

import g4annot
from g4annot.batch.samples import read_samples


def results(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".done"}


def summary(folder):
    return {row["genome"]: row for row in rows_of((folder / "summary.tsv").read_bytes())}


def test_a_folder_with_twins_and_a_bad_genome_and_its_reruns(tmp_path, human):
    genomes = {"a/x.fa": human[:30_000], "b/x.fa": human[30_000:] + "NNNN", "summary.FNA": "ACGT"}
    for name, bases in (genomes | {"bad.fa": "MEEPQSDPSV"}).items():
        (tmp_path / "in" / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / "in" / name).write_text(fasta({"c": bases}))
    out, call = tmp_path / "in/out", ["batch", "in", "--out", "in/out", "--formats", "bed,tsv"]
    assert b"1 of 4 genomes failed" in run(*call, cwd=tmp_path, status=1).stderr
    rows = summary(out)
    assert (rows["bad.fa"]["status"], rows["bad.fa"]["motifs"]) == ("failed", "NA")
    assert "protein" in rows["bad.fa"]["error"]
    for name, bases in genomes.items():
        row, table = rows[name], g4annot.scan(tmp_path / "in" / name, bed=tmp_path / "one.bed")
        assert (out / f"{row['name']}.bed").read_bytes() == (tmp_path / "one.bed").read_bytes()
        gc = (bases.count("G") + bases.count("C")) / len(bases.strip("N"))
        expected = [
            len(bases),
            gc,
            len(table),
            1e6 * len(table) / len(bases),
            (table["p_g4"] >= 0.5).sum(),
        ]
        found = [float(row[c]) for c in ("length", "gc", "motifs", "density", "likely_g4")]
        assert found == pytest.approx(expected, rel=1e-3)
    assert len(results(out)) == 7

    (tmp_path / "in/bad.fa").write_text(fasta({"c": human}))
    (tmp_path / "in/a/x.fa").write_text(fasta({"c": human[:20_000]}))
    (out / f"{rows['summary.FNA']['name']}.bed").unlink()
    assert b"Scanned 3 genomes, and skipped 1" in run(*call, cwd=tmp_path).stderr
    before = results(out)
    assert b"skipped 4" in run(*call, "--threads", 1, cwd=tmp_path).stderr
    assert results(out) == before
    run(*call, "--k-mm", 10, cwd=tmp_path)
    assert float(summary(out)["bad.fa"]["median_tm_c"]) < float(
        rows_of(before["summary.tsv"])[2]["median_tm_c"]
    )


def test_a_sheet_with_genes(tmp_path):
    genome, genes = TEST_DATA / "genome.fa", TEST_DATA / "genes.gtf"
    (tmp_path / "s.csv").write_text(f"name,genome,genes\n../one,{genome},{genes}\ntwo,{genome},\n")
    run("batch", tmp_path / "s.csv", "--out", tmp_path / "o")
    widths = {
        n: text.split(b"\n")[0].count(b"\t") + 1 for n, text in results(tmp_path / "o").items()
    }
    assert widths == {"_._one.bed": 22, "two.bed": 13, "summary.tsv": 11}


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffMy genomes\r\n\r\nGenome file;GFF\r\nx y.fa;x.gff\r\n;\r\nz.2bit;\r\n",
        "genome\tgenes\tnote\nx y.fa\tx.gff\tfirst\nz.2bit\tNA\t\n",
        "x y.fa,x.gff\n\nz.2bit",
    ],
)
def test_sheets_as_people_save_them(tmp_path, text):
    (tmp_path / "s").write_text(text, encoding="utf-8")
    assert read_samples(str(tmp_path / "s"), tmp_path / "o") == [
        ("x_y", "x y.fa", tmp_path / "x y.fa", tmp_path / "x.gff"),
        ("z", "z.2bit", tmp_path / "z.2bit", None),
    ]


@pytest.fixture
def many(tmp_path, human):
    (tmp_path / "in").mkdir()
    for i in range(60):
        (tmp_path / f"in/g{i}.fa").write_text(fasta({"c": human[100 * i :] * 5}))
    run("batch", "in", "--out", "local", cwd=tmp_path)
    return tmp_path


@contextmanager
def started(*command, **options):
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@contextmanager
def under_way(folder, *options):
    with started(*COMMAND, "batch", "in", "--out", "o", *options, cwd=folder) as batch:
        wait_for(lambda: len(list(folder.glob("o/*.bed"))) >= 4)
        assert len(list(folder.glob("o/*.bed"))) < 50
        yield batch


def workers_of(batch):
    return [
        p for p in psutil.Process(batch.pid).children() if "spawn_main" in " ".join(p.cmdline())
    ]


@pytest.mark.cluster
def test_a_killed_local_worker_and_a_stopped_batch_lose_nothing(many):
    with under_way(many, "--threads", 2) as batch:
        workers = workers_of(batch)
        batch.terminate()
        assert batch.wait(60) == 128 + signal.SIGTERM
    assert not any(worker.is_running() for worker in workers)
    assert results(many / "o").items() < results(many / "local").items()
    for path in many.glob("o/*.bed"):
        path.unlink()
    with under_way(many, "--threads", 2) as batch:
        workers_of(batch)[0].kill()
        assert batch.wait(120) == 0
    assert results(many / "o") == results(many / "local")


@pytest.mark.cluster
def test_dask_with_a_worker_killed_gives_the_same_bytes(many):
    from distributed import Client

    dask, file = Path(sys.executable).with_name("dask"), many / "scheduler.json"
    local = [
        "--scheduler-file",
        file,
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    with ExitStack() as stack:
        stack.enter_context(started(dask, "scheduler", *local, "--port", 0))
        alone = ["--nthreads", 1, "--no-nanny", "--local-directory", many / "dask"]
        workers = [stack.enter_context(started(dask, "worker", *local, *alone)) for _ in range(2)]
        with Client(scheduler_file=file) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        with under_way(many, "--scheduler", address) as batch:
            os.kill(workers[0].pid, signal.SIGKILL)
            assert batch.wait(120) == 0
    assert results(many / "o") == results(many / "local")

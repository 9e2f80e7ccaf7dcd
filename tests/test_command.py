"""What the command does to files, pipes and terminals, above all when something goes wrong."""

import os
import pty
import resource
import signal
import stat
import subprocess
import sys
import termios
import time

import pytest
from helpers import COMMAND, fasta, run

import g4annot
from g4annot.cli.options import COMMANDS


def listing(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "arguments",
    [
        ["--min-p", "2"],
        ["--k-mm", "nan"],
        ["--threads", "0"],
        ["--max-loop", "0"],
        ["--region", "chr2:900-100"],
        ["--rna", "--strand", "minus"],
        ["--bed", "-", "--tsv", "-"],
        ["--bed", "o", "--tsv", "./o"],
        ["--bed", "genome.fa"],
        ["--bed", ""],
        ["--bigwig", "-"],
        ["--nonsense"],
    ],
    ids=" ".join,
)
def test_a_wrong_call_is_one_line_and_status_2(genome, arguments):
    before = listing(genome.parent)
    assert run(genome, *arguments, status=2, cwd=genome.parent).stderr.count(b"\n") == 1
    assert listing(genome.parent) == before


@pytest.mark.parametrize("call", [["--genes"], ["enrich", "--regions"], ["variants", "--vcf"]])
def test_two_inputs_cannot_share_standard_input(call):
    assert b"only one input" in run(*call, "-", status=2).stderr


def test_an_input_is_not_overwritten_under_another_name(tmp_path, genome):
    (tmp_path / "o.tm.plus.bw").symlink_to(genome)
    with pytest.raises(g4annot.UsageError, match="also an input"):
        g4annot.scan(genome, bigwig=tmp_path / "o")
    with genome.open() as file:
        assert b"also an input" in run("--bed", genome, stdin=file, status=2).stderr


@pytest.mark.parametrize("target", ["missing/o.bed", ".", "genome.fa/o.bed"])
def test_an_unwritable_output_fails_before_any_reading(genome, target):
    never_ends, writer = os.pipe()
    done = run("--bed", target, stdin=never_ends, status=1, cwd=genome.parent, timeout=60)
    os.close(never_ends), os.close(writer)
    assert f"{target}: cannot be written".encode() in done.stderr


def test_bad_input_late_in_a_file_leaves_outputs_as_they_were(tmp_path, genome):
    genome.write_text(genome.read_text() + ">big\n" + "ACGT" * 500_000 + "\n>chr2\nA\n")
    (tmp_path / "o.bed").write_text("earlier")
    before = listing(tmp_path)
    run(genome, "--bed", "o.bed", "--bigwig", "o", "--block-size", 9000, status=1, cwd=tmp_path)
    assert listing(tmp_path) == before


@pytest.mark.parametrize("output", [["--bed", "o.bed"], ["--bigwig", "o"]], ids=" ".join)
def test_a_full_disk_leaves_nothing(tmp_path, output):
    (tmp_path / "x.fa").write_text(fasta({f"r{i}": "GGGTGGGTGGGTGGG" for i in range(40)}))
    done = run(
        "x.fa",
        *output,
        status=1,
        cwd=tmp_path,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2500, 2500)),
    )
    assert b"cannot be written" in done.stderr
    assert os.listdir(tmp_path) == ["x.fa"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_outputs_as_they_were(tmp_path, human, stop):
    (tmp_path / "o.bed").write_text("earlier")
    arguments = ["--bed", "o.bed", "--bigwig", "o", "--block-size", "50000", "--threads", "2"]
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(fasta({"x": human * 50}).encode())
        process.stdin.flush()
        while sum(path.stat().st_size for path in tmp_path.iterdir()) < 1000:
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(stop)
        assert process.wait(60) == 128 + stop
        assert b"Traceback" not in process.stderr.read()
    assert listing(tmp_path) == {"o.bed": b"earlier"}


@pytest.mark.parametrize("also", [[], ["--bed", "o.bed"]], ids=["alone", "with a file"])
def test_head_ends_it_quietly(tmp_path, human, also):
    (tmp_path / "x.fa").write_text(fasta({"x": human * 30}))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*COMMAND, "x.fa", "--tsv", "-", *also], cwd=tmp_path, **pipes
    ) as process:
        assert process.stdout.readline().startswith(b"chrom")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    if also:
        assert (tmp_path / "o.bed").read_text().count("\n") == len(
            g4annot.scan(tmp_path / "x.fa")
        ) + 1


def test_links_modes_and_devices_are_respected(tmp_path, genome):
    (tmp_path / "real").touch(0o640)
    (tmp_path / "link").symlink_to("real")
    done = run(genome, "--bed", tmp_path / "link", "--tsv", os.devnull, "--summary", "/dev/stdout")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text().startswith("#chrom")
    assert stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o640
    assert stat.S_ISCHR(os.stat(os.devnull).st_mode)
    assert done.stdout.startswith(b"{")


def test_only_a_terminal_gets_progress_and_a_summary(tmp_path, genome):
    assert run(genome, "--bed", tmp_path / "o.bed").stderr == b""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    subprocess.run([*COMMAND, genome, "--bed", tmp_path / "o.bed"], stderr=terminal, check=True)
    shown = os.read(screen, 10_000).decode()
    os.close(screen), os.close(terminal)
    assert "b/s" in shown
    assert f"{len(g4annot.scan(genome))} motifs" in shown
    assert "100 mM K+" in shown


@pytest.mark.parametrize("command", COMMANDS)
def test_help_imports_nothing_heavy(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "g4annot", command, "--help"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert "--threads" in done.stdout
    assert "argparse" in done.stderr
    assert "numpy" not in done.stderr


def test_python_refuses_an_unknown_keyword(genome):
    with pytest.raises(TypeError, match="min_tm_c"):
        g4annot.scan(genome, min_tm_c=50)

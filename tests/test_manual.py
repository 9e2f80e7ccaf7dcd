"""Every `sh` and `python` block of the manual, on small files with the names that it uses."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import planted
import pytest
from helpers import TELOMERE, TEST_DATA, fasta

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.shared
@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=lambda p: p.stem
)
def test_the_commands_run(tmp_path, data, page):
    shutil.copytree(TEST_DATA, tmp_path, dirs_exist_ok=True)
    shutil.copytree(TEST_DATA, tmp_path / "assemblies", ignore=shutil.ignore_patterns("*.gz"))
    shutil.copy(TEST_DATA / "regions.bed", tmp_path / "peaks.bed")
    sequence, motifs = planted.g4seq(150)
    files = {
        "oligos.csv": f"name,sequence,KCl (mM)\ntelomere,{TELOMERE},50\n",
        "samples.csv": "genome,genes\ngenome.fa,genes.gtf\n",
        "reference.fa": fasta({"chr1": sequence}),
        "plus.bedGraph": planted.bedgraph(motifs, "+"),
        "minus.bedGraph": planted.bedgraph(motifs, "-"),
        "melts.csv": "sequence,k_mm,tm_c\n"
        + "".join("{},{},{}\n".format(*r) for r in planted.melting(40)),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for kind, code in BLOCK.findall(page.read_text()):
        shell = ["bash", "-euo", "pipefail"] if kind == "sh" else [sys.executable]
        env = os.environ | {"PATH": path, "DATA": str(data)}
        done = subprocess.run([*shell, "-c", code], cwd=tmp_path, env=env, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]

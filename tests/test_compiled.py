"""The inner loops: the same as plain Python and as machine code, and not loaded for small jobs."""

import subprocess
import sys

import numpy as np
import pytest
import xgboost

import g4annot
from g4annot import compiled
from g4annot.score.forest import Forest


def test_a_small_job_loads_nothing_heavy_and_writes_the_same_bytes(tmp_path):
    arguments = [sys.executable, "-X", "importtime", "-m", "g4annot", "--example"]
    small = subprocess.run(arguments, capture_output=True, check=True)
    loaded = {line.split()[-1] for line in small.stderr.decode().splitlines()}
    assert loaded & {"numpy", "numba", "xgboost", "scipy", "pandas"} == {"numpy"}
    compiled._numba()
    g4annot.scan(g4annot.EXAMPLE, tsv=tmp_path / "o.tsv")
    assert (tmp_path / "o.tsv").read_bytes() == small.stdout


@pytest.mark.usefixtures("both_ways")
@pytest.mark.parametrize("depth", [1, 6, 14])
def test_trees_predict_exactly_what_xgboost_does(depth):
    random = np.random.default_rng(depth)
    matrix = random.integers(-5, 5, (700, 9)).astype(np.float32) / 3
    level = 30 + matrix[:, 0] * matrix[:, 1] + random.normal(size=700)
    booster = xgboost.train({"max_depth": depth}, xgboost.DMatrix(matrix[:500], level[:500]), 20)
    assert Forest.of(booster).predict(matrix).tolist() == booster.inplace_predict(matrix).tolist()

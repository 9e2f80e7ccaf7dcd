"""Stored models open in every later release, and anything else is refused in words."""

import io
import json
import zipfile

import numpy as np
import pandas
import pytest
from helpers import TEST_DATA

import g4annot
from g4annot import modelfile
from g4annot.score import model as score
from g4annot.tm import model as tm

STORED = sorted(TEST_DATA.glob("format-*/*.g4model"))


def test_every_format_and_recipe_has_a_stored_model():
    recipes = [f"score-{name}" for name in score.FEATURES] + [f"tm-{name}" for name in tm.RECIPES]
    newest = f"format-{modelfile.FORMAT_VERSION}"
    assert {path.stem for path in STORED if path.parent.name == newest} == set(recipes)


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_model_predicts_what_it_did_when_it_was_made(path):
    expected = pandas.read_csv(path.with_suffix(".tsv"), sep="\t")
    kind, motifs = path.stem.split("-")[0], "all" if "relaxed" in path.stem else "canonical"
    table = g4annot.scan(TEST_DATA / "genome.fa", k_mm=20, motifs=motifs, **{f"{kind}_model": path})
    for column in expected:
        step = 0.001 if column == "p_g4" else 0.1
        assert table[column] == pytest.approx(expected[column].to_numpy(), abs=1.01 * step)


def rewritten(path, target, changes):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            if (data := changes.get(name, lambda same: same)(old.read(name))) is not None:
                new.writestr(name, data)
    return target


def about(**values):
    return {"model.json": lambda data: json.dumps(json.loads(data) | values)}


def array(name, change):
    def changed(data):
        np.save(out := io.BytesIO(), change(np.load(io.BytesIO(data))), allow_pickle=True)
        return out.getvalue()

    return {f"{name}.npy": changed}


@pytest.mark.parametrize(
    ("kind", "changes", "message"),
    [
        ("score", about(format=99), "newer g4annot"),
        ("tm", about(recipe="later"), "newer g4annot"),
        ("score", about(kind="tm"), "give it to --tm-model"),
        ("score", about(features=["no such feature"] * 185), "damaged"),
        ("score", {"whole_cut.npy": lambda _: None}, "damaged"),
        ("score", array("whole_child", lambda child: child + 7), "damaged"),
        ("score", array("whole_feature", lambda feature: feature + 900), "damaged"),
        ("tm", array("weights", lambda weights: weights.astype(object)), "damaged"),
        ("tm", array("theta", lambda theta: theta[:5]), "damaged"),
        ("tm", array("support", lambda rows: rows + 5000), "damaged"),
        ("tm", array("sequence_length", lambda length: length + 99), "damaged"),
    ],
    ids=range(11),
)
def test_a_wrong_model_is_refused(tmp_path, kind, changes, message):
    path = rewritten({"score": score, "tm": tm}[kind].SHIPPED, tmp_path / "m", changes)
    with pytest.raises(g4annot.InputError, match=message):
        g4annot.scan(TEST_DATA / "genome.fa", **{f"{kind}_model": path})


@pytest.mark.parametrize(
    "spoil",
    [
        lambda b: b[:-99],
        lambda b: b[:9000] + b"x" * 9 + b[9009:],
        lambda b: b.replace(b"PK\1\2\x14\3\x14", b"PK\1\2\x14\3\x94"),
    ],
)
def test_a_cut_or_corrupt_file_is_refused(tmp_path, spoil):
    (tmp_path / "m").write_bytes(spoil(score.SHIPPED.read_bytes()))
    with pytest.raises(g4annot.InputError, match="damaged"):
        score.ScoreModel.load(tmp_path / "m")


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_model_opens_whole(path):
    model = (tm.TmModel if path.stem.startswith("tm") else score.ScoreModel).load(path)
    saved, stored = zipfile.ZipFile(io.BytesIO(model.to_file().to_bytes())), zipfile.ZipFile(path)
    assert all(saved.read(n) == stored.read(n) for n in stored.namelist() if n.endswith(".npy"))
    assert json.loads(stored.read("model.json")).items() <= model.about.items()

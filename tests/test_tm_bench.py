"""`g4annot tm`, `suggest` and `train-tm`, as people at the bench use them."""

import json

import numpy as np
import openpyxl
import pandas
import planted
import pytest
from helpers import TELOMERE, TEST_DATA, rows_of, run, same_table

import g4annot
from g4annot import predict_tm
from g4annot.settings.scan import Buffer
from g4annot.settings.tm import TmTraining
from g4annot.tm.features import Conditions
from g4annot.tm.model import TmModel
from g4annot.tm.oligos.notation import parse_sequence, parse_tm
from g4annot.tm.predict import predict_directly, predict_rows
from g4annot.tm.training.evaluation import predict_measured
from g4annot.tm.training.probes import random_motifs
from g4annot.tm.training.reading import read_measurements
from g4annot.tm.training.train import train_tm

MYC = "TGAGGGTGGGTAGGGTGGGTAA"


@pytest.fixture(scope="module")
def motifs():
    return g4annot.scan(g4annot.EXAMPLE)


def tm(sequence, **buffer):
    return predict_tm(sequence, **buffer)["tm_c"][0]


def test_a_scan_and_the_tm_command_agree_to_the_digit(motifs):
    shuffled = motifs[np.random.default_rng(0).permutation(len(motifs))]
    alone = predict_tm(shuffled["sequence"])
    for column in ("tm_c", "tm_sd_c", "g4hunter", "motif"):
        assert alone[column].tolist() == shuffled[column].tolist()


def test_single_precision_never_shows():
    model, sequences = TmModel.load(), random_motifs(8000, np.random.default_rng(0))
    conditions = Conditions.of(Buffer(k_mm=100)).take(np.zeros(len(sequences), int))
    fast, double = (f(model, sequences, conditions) for f in (predict_rows, predict_directly))
    assert np.array_equal(np.round(fast[:2], 1), np.round(double[:2], 1))


@pytest.mark.parametrize("background", [{}, {"na_mm": 100}, {"li_mm": 10}], ids=str)
def test_tm_never_falls_as_potassium_rises(motifs, background):
    sequences = [*motifs["sequence"], TELOMERE, MYC, "GGTTGGTGTGGTTGG", "G" * 30]
    steps = [1, 2, 5, 10, 20, 50, 100, 125, 150]
    curves = np.array([predict_tm(sequences, k_mm=k, **background)["tm_c"] for k in steps])
    assert (np.diff(curves, axis=0) >= 0).all()


def test_the_known_orders_of_stability():
    assert tm(TELOMERE, k_mm=100) > tm(TELOMERE, na_mm=100) + 3 > tm(TELOMERE, li_mm=100) + 6
    for loop in ("T", "TT", "TTT", "TTA", "TTTT"):
        by_tetrads = predict_tm([loop.join(["G" * n] * 4) for n in (2, 3, 4)])["tm_c"]
        # With loops of one T, four tetrads were measured to melt lower than three (bi062118j).
        assert (np.diff(by_tetrads)[: 1 if loop == "T" else 2] > 5).all(), loop
    by_loop = predict_tm([("T" * n).join(["GGG"] * 4) for n in (1, 2, 3, 4, 7, 12)])["tm_c"]
    assert (np.diff(by_loop) < 0).all()
    assert tm("GGGTTAGAGTTAGGGTTAGGG") <= tm(TELOMERE) - 10


def test_far_from_the_data_the_sd_grows_and_is_flagged():
    table = predict_tm([TELOMERE, "CCACCGCCAACC".join(["G" * 9] * 7)])
    assert table["tm_sd_c"][1] > table["tm_sd_c"][0] + 3
    assert table["flags"].tolist() == [".", "tm_extrapolated"]
    assert predict_tm(TELOMERE, k_mm=3000)["flags"][0] == "tm_extrapolated"


def test_one_row_for_each_input_with_its_class():
    inputs = {
        "r(GGGUUA)3GGG": ("canonical", "rna"),
        "ACGTACGT": ("NA", "too_few_tracts"),
        "GGGTTAGGGTTAGGG": ("NA", "too_few_tracts"),
        "GGTTGGTGTGGTTGG": ("two_tetrad", "."),
        "TTGTGGTGGGTGGGTGGGT": ("bulged", "."),
        "GGGTGGG" + "T" * 15 + "GGGTGGG": ("long_loop", "."),
        "GGGTNAGGGTTAGGGTTAGGG": ("canonical", "unknown_bases"),
    }
    rows = rows_of(run("tm", *inputs, "--na-mm", 12.5).stdout)
    assert [(row["motif"], row["flags"]) for row in rows] == list(inputs.values())
    assert [row["tm_c"] == "NA" for row in rows] == [row["motif"] == "NA" for row in rows]
    assert {(row["k_mm"], row["na_mm"]) for row in rows} == {("0", "12.5")}


@pytest.mark.parametrize(
    "typed",
    [
        "ggg tta ggg tta ggg tta ggg",
        f"5'-{TELOMERE}-3'",
        f"5\u2032\u2013d({TELOMERE})\u20133\u2032",
        f"5\u2019 {TELOMERE} 3\u2019",
        f"3'-{TELOMERE[::-1]}-5'",
        "d[GGG(TTAGGG)3]",
        "d(GGG)-d(TTAGGG)3",
        "5'-G3(T2AG3)\u2083-3'",
        "GGG-TTA-GGG-TTA-GGG-TTA-GGG",
    ],
)
def test_sequences_as_typed(typed):
    assert parse_sequence(typed) == (TELOMERE.encode(), False)


@pytest.mark.parametrize("typed", ["FAM-GGG", "MKVHAD", "GGG(TTA", "", "((G999)999)999", "12"])
def test_what_is_no_sequence_is_refused(typed):
    with pytest.raises(g4annot.InputError, match="number 2"):
        predict_tm([TELOMERE, typed])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("65,5", (65.5, 0)), ("> 90", (90, 1)), ("\u226410 °C", (10, -1)), ("61.2 ± 0.4", (61.2, 0))],
)
def test_temperatures_as_typed(typed, expected):
    assert parse_tm(typed) == expected


CLEAN = f"name,sequence,k_mm,na_mm\ntel,{TELOMERE},2.5,0\nmyc,{MYC},0,100\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        ("Sequences, März\n;;;\n" + CLEAN.replace(",", ";").replace(".", ",") + ";;;\n").encode(
            "cp1252"
        ),
        '\ufeff"Name","Sequence (5\'-3\')","[K+] (mM)",NaCl (M)\n'.encode()
        + f"tel,{TELOMERE},2.5 mM,\n\nmyc,{MYC},,0.1".encode(),
        CLEAN.replace(",", "   ").encode(),
    ],
    ids=range(4),
)
def test_tables_as_spreadsheets_save_them(tmp_path, content):
    (tmp_path / "clean").write_text(CLEAN)
    (tmp_path / "saved").write_bytes(content)
    table = predict_tm(tmp_path / "saved")
    same_table(table, predict_tm(tmp_path / "clean"))
    same_table(table, predict_tm(pandas.read_csv(tmp_path / "clean")))
    assert table["tm_c"].tolist() == [tm(TELOMERE, k_mm=2.5), tm(MYC, na_mm=100)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f">tel x\r\n{TELOMERE[:9]}\r\n{TELOMERE[9:]}\r\n\r\n>myc\r\n{MYC}", ["tel", "myc"]),
        (f"My oligos\n\n{TELOMERE}\n# next\n{MYC.lower()}\n", ["seq1", "seq2"]),
        (f"=tel\t{TELOMERE}\nc myc\t{MYC}\n", ["'=tel", "c myc"]),
    ],
    ids=range(3),
)
def test_fasta_and_lists(text, names):
    rows = rows_of(run("tm", input=text.encode()).stdout)
    assert [(row["name"], row["sequence"]) for row in rows] == list(
        zip(names, [TELOMERE, MYC], strict=True)
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"sequence,k_mm,tm_c\n\n{MYC},5,60\n{MYC},5,hot\n", "line 4, tm_c: 'hot'"),
        (f"sequence,k_mm,tm_c\n{MYC},-5,60\n", "line 2, k_mm"),
        (f"sequence,k_mm,tm_c\n{MYC},5,333\n", "line 2, tm_c"),
        (f"sequence,k_mm,tm_c\n{MYC},5,60,5\n", "line 2 has more cells"),
        (f"sequence;k_mm;tm_c\n{MYC};1,000;60\n", "ambiguous"),
        (f"sequence;k_mm;tm_c\n{MYC};1.000;60,5\n", "ambiguous"),
        (f"sequence,K,KCl,tm_c\n{MYC},5,5,60\n", "both mean k_mm"),
        (f"sequence,tm_c\n{MYC},60\n", "does not give the buffer"),
        (f"sequence,k_mm\n{MYC},60\n", "tm_c"),
    ],
    ids=range(9),
)
def test_a_bad_row_is_named(tmp_path, text, message):
    (tmp_path / "t").write_text(text)
    with pytest.raises(g4annot.InputError, match=message):
        read_measurements(str(tmp_path / "t"), {})


@pytest.mark.parametrize("recipe", ["fold", "stegle"])
def test_training_finds_and_ignores_planted_outliers(tmp_path, recipe):
    book = openpyxl.Workbook()
    sheet = book.create_sheet()
    sheet.append(["Melting data"])
    sheet.append(["Sequence", "K+ (mM)", "Tm (°C)"])
    rows = planted.melting()
    for i, (sequence, k_mm, tm_c) in enumerate(rows):
        sheet.append([sequence, k_mm, tm_c - 30 if i in (7, 50) else ">70" if tm_c > 70 else tm_c])
    sheet.append(["ACGT", 100, 20])
    book.save(tmp_path / "t.xlsx")
    outputs = ["-o", tmp_path / "m", "--summary", "-", "--plots", tmp_path / "p.png"]
    done = run("train-tm", tmp_path / "t.xlsx", "--recipe", recipe, *outputs, "--threads", 1)
    about = json.loads(done.stdout)
    assert [row["line"] for row in about["outliers"]] == [10, 53]
    assert b"line 53" in done.stderr
    assert about["data"]["bounds"] > 3
    assert about["data"]["skipped_lines"] == {"too few tracts to fold": [123]}
    assert about["evaluation"]["fold_sequence"]["own_lab"]["within_5_c"] > 0.95

    unseen = [*planted.melting(40, seed=1), rows[7], rows[50]]
    frame = pandas.DataFrame([row[:2] for row in unseen], columns=["sequence", "k_mm"])
    error = predict_tm(frame, tm_model=tmp_path / "m")["tm_c"] - [
        planted.true_tm(*r[:2]) for r in unseen
    ]
    assert np.abs(error).max() < 3.5


def test_the_papers_analyses(tmp_path):
    lines = [f"{sequence},{k_mm},{tm_c}" for sequence, k_mm, tm_c in planted.melting(50)]
    (tmp_path / "t").write_text("\n".join(["sequence,k_mm,tm_c", *lines]))
    analyses = ["--explain", "--restarts", 3, "--samples", 20, "--compare", "--splits", 2]
    outputs = [
        "-o",
        tmp_path / "m",
        "--summary",
        "-",
        "--plots",
        tmp_path / "p.pdf",
        "--threads",
        1,
    ]
    about = json.loads(
        run("train-tm", tmp_path / "t", "--recipe", "stegle", *analyses, *outputs).stdout
    )
    found = about["explanation"]
    assert found["features"][np.argmax(found["relevance_mean"])] == "L_total"
    assert np.shape(found["correlations"]) == (8, 8)
    halves = {
        row["method"]: row["rmse_c"] for row in about["comparison"] if row["test_share"] == 0.5
    }
    assert halves.keys() == {"robust GP", "standard GP", "linear regression", "SVM"}
    assert max(halves.values()) < 3


def test_suggest_takes_a_scans_table(tmp_path, genome):
    candidates = g4annot.scan(genome, tsv=tmp_path / "t.tsv")
    rows = rows_of(run("suggest", tmp_path / "t.tsv", "-n", 4).stdout)
    assert len({row["name"] for row in rows} & set(candidates["name"])) == 4
    assert all(float(row["entropy_fall"]) > float(row["random_fall"]) > 0 for row in rows)


def test_own_rows_added_to_the_shipped_model(tmp_path, monkeypatch):
    shipped = TmModel.load(TEST_DATA / "format-1/tm-fold.g4model")
    monkeypatch.setattr(TmModel, "load", lambda: shipped)
    novel = "GGGCCACGGGCACGGGCCCAGGG"
    (tmp_path / "mine.csv").write_text("sequence,k_mm,tm_c\n" + f"{novel},100,75\n" * 2)
    training = TmTraining(add_to_shipped=True, evaluate=False)
    model = train_tm(str(tmp_path / "mine.csv"), {}, training).model
    assert len(model.data) == len(shipped.data) + 2
    before, after = (predict_measured(m, model.data[:1], own_lab=True) for m in (shipped, model))
    assert abs(after.tm_c - 75) < abs(before.tm_c - 75) / 2

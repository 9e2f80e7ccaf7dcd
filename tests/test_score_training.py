import json

import numpy as np
import planted
import pyBigWig
import pytest
from helpers import fasta, run
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

import g4annot
from g4annot.files import coordinates
from g4annot.score.training import boosting, metrics
from g4annot.score.training.examples import collect_motifs
from g4annot.score.training.labels import Labels, label_motifs
from g4annot.settings.score import G4SeqTracks, ScoreTraining

SEQUENCE, MOTIFS = planted.g4seq()
LEVELS = np.array([motif[3] for motif in MOTIFS])


@pytest.fixture(scope="module")
def chromosome(tmp_path_factory):
    path = tmp_path_factory.mktemp("planted") / "x.fa"
    path.write_text(fasta({"1": SEQUENCE}))
    return path


@pytest.fixture(scope="module")
def motifs(chromosome):
    return collect_motifs([str(chromosome)], ScoreTraining())[0]


def tracks(folder, saved_as=str, **options):
    for strand in "+-":
        (folder / f"t{strand}").write_text(saved_as(planted.bedgraph(MOTIFS, strand, **options)))
    return G4SeqTracks(str(folder / "t+"), str(folder / "t-"))


@pytest.mark.parametrize("least", [0, 25], ids=["levels", "hits"])
@pytest.mark.parametrize("recipe", ["context", "quadron"])
def test_a_planted_signal_is_recovered(tmp_path, chromosome, recipe, least):
    files = tracks(tmp_path, least=least)
    outputs = ["-o", tmp_path / "m", "--summary", "-", "--plots", tmp_path / "p.svg"]
    setting = ["--trees", 60, "--rate", "0.001,0.2", "--depth", 3, "--min-child-weight", 3]
    tracked = ["--plus", files.plus, "--minus", files.minus, "--evaluate", "split"]
    done = run("train-score", chromosome, "--recipe", recipe, *tracked, *setting, *outputs)
    about = json.loads(done.stdout)
    assert about["data"]["censored"] == bool(least)
    assert about["settings"]["rate"] == 0.2
    assert about["evaluation"]["all"]["motifs"] == 180
    assert about["evaluation"]["all"]["auc"] > 0.95
    directions = {e["feature"]: e["direction"] for e in about["evaluation"]["importance"][:4]}
    assert directions.get("length", directions.get("G4_length")) == "destabilising"
    assert "Calibration" in (tmp_path / "p.svg").read_text()
    if recipe == "quadron":
        assert len(about["features"]) == 119

    sequence, unseen = planted.g4seq(200, seed=1)
    (tmp_path / "new.fa").write_text(fasta({"x": sequence}))
    table = g4annot.scan(tmp_path / "new.fa", score_model=tmp_path / "m")
    levels = np.array([motif[3] for motif in unseen])
    assert np.sqrt(np.mean((table["g4_score"] - levels)[levels > 25] ** 2)) < 5
    assert np.mean((table["p_g4"] > 0.5) == (levels >= about["data"]["threshold_mm"])) > 0.88


def test_all_classes_are_learnt_and_judged_as_sites(tmp_path):
    """Two-tetrad motifs are hits if their loops are short; some hits have no motif at all."""
    random, sequence, hits = np.random.default_rng(0), SEQUENCE, [m for m in MOTIFS if m[3] >= 25]
    for i, loop in enumerate(random.integers(1, 8, 300)):
        start, motif = len(sequence), ("A" * loop).join(["GG"] * 4) if i % 10 else "A" * 9
        if loop in (4, 5):
            hits.append((start, start + len(motif), "+", 45))
        sequence += motif + "AT" * 250
    (tmp_path / "x.fa").write_text(fasta({"1": sequence}))
    (tmp_path / "t").write_text("".join(f"1\t{a}\t{b}\t{mm}\t{s}\n" for a, b, s, mm in hits))
    setting = ["--motifs", "all", "--trees", 30, "--rate", 0.3, "--min-child-weight", 1]
    done = run(
        "train-score", "x.fa", "--track", "t", *setting, "-o", "m", "--summary", "-", cwd=tmp_path
    )
    (sites,) = json.loads(done.stdout)["evaluation"]["sites"]
    canonical = np.sum(LEVELS >= 25)
    assert sites["canonical_regex"]["precision"] == pytest.approx(canonical / len(MOTIFS))
    assert sites["canonical_regex"]["recall"] == pytest.approx(canonical / len(hits))
    assert sites["canonical_regex"]["f1"] + 0.15 < sites["calls"]["f1"] < 1
    table = g4annot.scan(
        tmp_path / "x.fa", motifs="two_tetrad", score_model=tmp_path / "m", strand="plus"
    )
    assert set(table[table["p_g4"] > 0.5]["loops"]) == {"4,4,4", "5,5,5"}


def test_labels_that_carry_no_signal_give_no_skill(tmp_path, chromosome):
    shuffled = np.random.default_rng(0).permutation(LEVELS)
    lines = [f"1\t{a}\t{b}\t{mm}\t{s}\n" for (a, b, s, _), mm in zip(MOTIFS, shuffled, strict=True)]
    (tmp_path / "t").write_text("".join(lines))
    arguments = ["--track", tmp_path / "t", "--trees", 30, "--rate", 0.3, "--summary", "-"]
    about = json.loads(run("train-score", chromosome, *arguments, "-o", tmp_path / "m").stdout)
    assert len(about["evaluation"]["folds"]) == 5
    assert abs(about["evaluation"]["all"]["auc"] - 0.5) < 0.08


@pytest.mark.parametrize(
    "saved_as",
    [
        lambda t: "\ufefftrack type=bedGraph name='x 1 2'\r\n" + t.replace("\n", "\r\n\r\n"),
        lambda t: "My track\nchrom,start,end,mm\n" + t.replace("\t", ",") + ",,,\n",
        lambda t: t.replace("\t", ";").replace(".", ","),
        lambda t: t.replace("\t", "  ").replace("\n", " \n# note\n"),
        lambda t: "".join(
            "{}\t{}\t{}\tpeak\t{}\n".format(*x.split()) for x in t.splitlines()[::-1]
        ),
    ],
    ids=["windows", "csv", "semicolons", "spaces", "unsorted BED"],
)
def test_tracks_as_people_save_them(tmp_path, motifs, monkeypatch, saved_as):
    monkeypatch.setattr(coordinates, "PIECE", 3000)
    assert label_motifs(motifs, tracks(tmp_path, saved_as)).mm.tolist() == LEVELS.tolist()


def test_bigwig_tracks(tmp_path, motifs):
    for strand in "+-":
        chosen = [m for m in MOTIFS if m[2] == strand]
        with pyBigWig.open(str(tmp_path / f"t{strand}"), "w") as file:
            file.addHeader([("chr1", len(SEQUENCE))])
            starts, ends, _, levels = map(list, zip(*chosen, strict=True))
            file.addEntries(
                ["chr1"] * len(chosen), starts, ends=ends, values=np.float64(levels).tolist()
            )
    labels = label_motifs(motifs, G4SeqTracks(str(tmp_path / "t+"), str(tmp_path / "t-")))
    assert labels.mm == pytest.approx(LEVELS, abs=1e-4)


def test_a_label_reaches_exactly_50_nt(tmp_path, motifs):
    assert not np.isnan(label_motifs(motifs, tracks(tmp_path, shift=49)).mm).any()
    with pytest.raises(g4annot.InputError, match=" 0% of motifs have a hit"):
        label_motifs(motifs, tracks(tmp_path, shift=50))


def test_only_a_neighbour_on_the_same_strand_within_50_nt_counts(tmp_path):
    g, c = "GGGAGGGAGGGAGGG", "CCCTCCCTCCCTCCC"
    (tmp_path / "x").write_text(fasta({"1": g + "T" * 49 + g + "T" * 50 + g + "T" + c}))
    (tmp_path / "t").write_text("1\t0\t999\t30\t+\n")
    found = collect_motifs([str(tmp_path / "x")], ScoreTraining())[0]
    labels = label_motifs(found, G4SeqTracks(track=str(tmp_path / "t")))
    assert labels.lone.tolist() == [False, False, True, True]


def test_tracks_that_do_not_fit_are_refused(tmp_path, motifs):
    good = tracks(tmp_path, least=25)
    with pytest.raises(g4annot.InputError, match="strands look crossed"):
        label_motifs(motifs, G4SeqTracks(good.minus, good.plus))
    with pytest.raises(g4annot.InputError, match="no strand column"):
        label_motifs(motifs, G4SeqTracks(track=good.plus))
    with pytest.raises(g4annot.InputError, match=r"\(NC_1\).*\(1\)"):
        label_motifs(motifs, tracks(tmp_path, chrom="NC_1"))
    with pytest.raises(g4annot.InputError, match="same assembly"):
        label_motifs(motifs, tracks(tmp_path, least=25, shift=70_001))
    with pytest.raises(g4annot.InputError, match="line 3 is not"):
        label_motifs(motifs, tracks(tmp_path, lambda t: "1\t0\t5\t1\n\n1\t5\tx\t1\n" + t))


def test_the_tobit_loss_has_the_slopes_of_the_likelihood():
    labels = Labels(np.array([40, -np.inf, -np.inf]), np.ones(3, bool), 25, True)
    at, sd, h = np.array([33.0, 10, 45]), boosting.NOISE_MM, 1e-3

    def minus_log_likelihood(mm):
        return -(sd**2) * np.append(norm.logpdf(40, mm[0], sd), norm.logcdf(25, mm[1:], sd))

    low, middle, high = (minus_log_likelihood(at + step) for step in (-h, 0, h))
    slope, curvature = boosting.expected_residual(at, labels)
    assert slope == pytest.approx((high - low) / 2 / h, rel=1e-4)
    assert curvature == pytest.approx((high - 2 * middle + low) / h**2, rel=1e-3)


@given(st.lists(st.tuples(st.integers(0, 9), st.booleans()), max_size=40))
def test_rates_agree_with_scikit_learn_and_with_counting(pairs):
    score, hit = map(np.array, zip(*pairs, (3, True), (4, False), strict=True))
    found = metrics.discrimination(score, Labels(np.where(hit, 30.0, 0), hit, 25, False))
    called = score >= found["cutoff"]
    assert found["auc"] == pytest.approx(roc_auc_score(hit, score))
    rates = [called[hit].mean(), (~called[~hit]).mean(), (~hit[called]).mean()]
    assert [found[name] for name in ("tpr", "tnr", "fdr")] == pytest.approx(rates)
    best = max(min((score[hit] >= cut).mean(), (score[~hit] < cut).mean()) for cut in score)
    assert min(rates[:2]) == pytest.approx(best)

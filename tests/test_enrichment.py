"""The nulls, and the statistics of `enrich` and `promoters`."""

import numpy as np
import pytest
from helpers import TEST_DATA, fasta, rows_of, run, same_table
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import g4annot
from g4annot.enrichment.landscape import LandscapeBuilder
from g4annot.enrichment.testing import enrichment
from g4annot.intervals import Intervals
from g4annot.sequence.bases import Chunk
from g4annot.settings.analysis import NullSettings
from g4annot.tm.comparison import compare_tm

GENOME, G4 = TEST_DATA / "genome.fa", "GGGAGGGAGGGAGGG"
spans = st.lists(st.tuples(st.integers(0, 60), st.integers(1, 12)), max_size=8)


@given(spans, spans)
def test_interval_logic_agrees_with_sets(first, second):
    def bases(some):
        return [base for a, b in zip(some.start, some.end, strict=True) for base in range(a, b)]

    a, b = (Intervals(*np.array(s, int).reshape(-1, 2).cumsum(1).T) for s in (first, second))
    assert bases(a.merged().within(b.merged())) == sorted(set(bases(a)) & set(bases(b)))
    assert bases(a.merged().within(b.gaps())) == sorted(set(bases(a)) - set(bases(b)))
    assert a.touching(b).tolist() == [bool(set(range(s, s + n)) & set(bases(b))) for s, n in first]


@pytest.fixture(scope="module")
def world():
    """2 Mb in blocks of 5 kb, a fifth GC-rich with ten times the motifs; then a gap."""
    random = np.random.default_rng(0)
    rich = np.repeat(random.random(400) < 0.2, 5000)
    bases = np.where(random.random(len(rich)) < np.where(rich, 0.7, 0.35), ord("G"), ord("A"))
    stream = np.concatenate([[0], bases, np.full(1_000_000, ord("N"))]).astype(np.uint8)
    builder = LandscapeBuilder()
    for piece in np.array_split(stream, 7):
        builder.add(Chunk(piece, []))
    start = 1 + np.flatnonzero(random.random(len(rich)) < np.where(rich, 0.01, 0.001))
    motifs, landscape = Intervals(start, start + 20), builder.finish({b"x": len(stream) - 1})
    return rich, (motifs, start % 2 == 0, landscape)


@pytest.mark.parametrize("null", ["plain", "gc_matched"])
def test_p_is_uniform_for_regions_drawn_from_the_null(world, null):
    rich, genome = world
    random = np.random.default_rng(1)
    allowed = np.flatnonzero((rich if null == "gc_matched" else rich | True)[:-900])
    starts = {str(i): 1 + random.choice(allowed, 40) for i in range(300)}
    named = {k: Intervals(at, at + random.integers(100, 900, 40)) for k, at in starts.items()}
    rows = [r for r in enrichment(named, *genome, NullSettings(199)) if r["null"] == null]
    for motifs in ("all", "likely_g4"):
        own = [row for row in rows if row["motifs"] == motifs]
        # Counts are whole numbers, so ties are broken at random.
        p = [random.uniform(1 - row["p_depleted"], row["p"]) for row in own]
        assert stats.kstest(p, "uniform").pvalue > 0.01
        assert np.mean([row["fold_low"] <= 1 <= row["fold_high"] for row in own]) > 0.92


def test_gc_matching_explains_what_is_only_gc_and_gaps_are_left_out(world):
    rich, genome = world
    start = 1 + np.flatnonzero(rich)[1000::5000]
    regions = Intervals(np.append(start, 2_500_000), np.append(start + 2000, 2_600_000))
    plain, matched, *_ = enrichment({"": regions}, *genome, NullSettings())
    assert plain["bases"] == 2000 * len(start)
    assert plain["expected"] == pytest.approx(len(genome[0]) * 2019 * len(start) / 2e6, rel=0.02)
    assert plain["fold_low"] > 3
    assert plain["p"] == 1 / 1001
    assert matched["fold_low"] < 1 < matched["fold_high"] < 1.2


def test_observed_counts_and_the_seed():
    regions = TEST_DATA / "regions.bed"
    first, again, other = (g4annot.enrich(GENOME, regions, seed=s).table for s in (0, 0, 1))
    same_table(first, again)
    assert first["expected"][0] != other["expected"][0]
    bounds = [tuple(map(int, line.split()[1:])) for line in regions.read_text().splitlines()]
    motifs = g4annot.scan(GENOME).to_pandas()
    inside = np.any([(motifs.start < b) & (motifs.end > a) for a, b in bounds], axis=0)
    assert first["observed"].tolist()[::2] == [inside.sum(), (inside & (motifs.p_g4 >= 0.5)).sum()]


@pytest.mark.parametrize(
    ("text", "observed"),
    [
        ("1\t100\t1000\nchr9\t1\t5\n", 0),
        ("1\t100\t1001\n1\t500\t1003\n", 1),
        ("Peaks\nchrom,start,end\n1,1e+03,1001\n", 1),
        ("1\t1015\t2000\tp\t0\t.\t5.1\t-1\t-1\t50\n", 0),
        ("##gff-version 3\n1\tx\tpeak\t1015\t2000\t.\t.\t.\tID=a\n", 1),
    ],
    ids=range(5),
)
def test_regions_are_right_to_the_base(tmp_path, text, observed):
    (tmp_path / "x.fa").write_text(fasta({"chr1": "AT" * 500 + G4 + "AT" * 5000}))
    done = run("enrich", tmp_path / "x.fa", "--regions", "-", input=text.encode())
    assert rows_of(done.stdout)[0]["observed"] == str(observed)


@pytest.mark.parametrize(
    ("text", "message"),
    [("9\t1\t5\n", "shares no"), ("20\t1\t60001\n", "another assembly"), ("20\t9\t5\n", "line 1")],
)
def test_regions_that_do_not_fit(tmp_path, text, message):
    (tmp_path / "r").write_text(text)
    with pytest.raises(g4annot.InputError, match=message):
        g4annot.enrich(GENOME, tmp_path / "r")


def test_the_effect_size_agrees_with_mann_whitney():
    a, b = np.random.default_rng(0).integers(40, 60, (2, 50)) + np.array([[3.0], [0]])
    delta = 2 * stats.mannwhitneyu(a, b).statistic / 50**2 - 1
    assert compare_tm(a, b)["cliffs_delta"] == pytest.approx(delta)


def test_promoter_statistics_on_planted_motifs(tmp_path):
    weak, unit = "GGGTTATTAGGGTTATTAGGGTTATTAGGG", "AT" * 1500
    (tmp_path / "x.fa").write_text(fasta({"1": (unit + G4 + unit + weak) * 30 + unit, "2": G4}))
    step = 2 * len(unit) + len(G4) + len(weak)
    ends = [i * step + len(unit) - 143 for i in range(30)]  # of - genes: G4 is 150 bp upstream
    lines = [f"1\t{end - n}\t{end}\tg{end}\t0\t-\n" for end in ends for n in (500, 900)]
    (tmp_path / "genes").write_text("".join(lines) + "1\t9\t90\tbare\t0\t+\n7\t9\t90\tno\t0\t+\n")
    found = g4annot.promoters(tmp_path / "x.fa", tmp_path / "genes")
    assert found.table["n_template"].tolist() == [0] + [1] * 30
    assert set(found.table["n_tss"]) == {1}
    assert found.summary["counts"]["genes_not_in_genome"] == 1
    compared = found.summary["tm_comparison"]["all"]
    assert [compared[k] for k in ("inside", "outside", "ks_d", "cliffs_delta")] == [30, 30, 1, 1]
    profile = found.summary["tss_profile"]
    peak = profile["edges"].index(-200)
    assert profile["all"]["template"][peak] == pytest.approx(10 * 30 / 31, abs=1e-4)
    assert sum(profile["all"]["coding"]) == 0
    plain = [r for r in found.summary["enrichment"] if (r["motifs"], r["null"]) == ("all", "plain")]
    assert {r["regions"]: r["observed"] for r in plain} == {
        "promoter": 30,
        "genic": 0,
        "intergenic": 60,
    }

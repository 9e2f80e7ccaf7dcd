import re
from itertools import groupby, product

import numpy as np
import pytest
import RNA
from helpers import fasta, regex_motifs, reverse_complement

from g4annot.score import cells
from g4annot.score.training.examples import collect_motifs, featurise
from g4annot.settings.score import ScoreTraining


@pytest.fixture(scope="module")
def examples(tmp_path_factory, human):
    """The motifs, and for each its G-rich strand with 200 nt either side."""
    path = tmp_path_factory.mktemp("features") / "x.fa"
    path.write_text(fasta({"x": human}))
    padded = "N" * 200 + human + "N" * 200
    windows = [
        reverse_complement(padded[a : b + 400]) if strand == "-" else padded[a : b + 400]
        for a, b, strand in regex_motifs(human)
    ]
    return collect_motifs([str(path)], ScoreTraining())[0], windows


def count(pattern, text):
    return len(re.findall(f"(?={pattern})", text))


def cheapest_fold(text, n_tracts):
    """By trying every tract and loop."""
    tracts = [(m.start(), m.start() + 3, 0) for m in re.finditer("(?=GGG)", text)]
    tracts += [(m.start(), m.start() + 4, cells.BULGE) for m in re.finditer("(?=GG.G|G.GG)", text)]
    paths = {(end, cost) for _, end, cost in tracts}
    for _ in range(n_tracts - 1):
        paths = {
            (end, so_far + cost + loop_cost(text[last:start]))
            for (last, so_far), (start, end, cost) in product(paths, tracts)
            if 1 <= start - last <= 8
        }
    return min([cells.NO_FOLD, *(cost for _, cost in paths)])


def loop_cost(loop):
    return cells.LOOP_BASE * len(loop) - loop.count("T") + cells.LONG_LOOP * (len(loop) > 1)


def best_hunter_window(text, width):
    runs = [(base, len(list(run))) for base, run in groupby(text)]
    values = [{"G": 1, "C": -1}.get(base, 0) * min(n, 4) for base, n in runs for _ in range(n)]
    return max(sum(values[max(end - width, 0) : end]) for end in range(8, len(text) + 1, 8))


@pytest.mark.usefixtures("both_ways")
def test_context_features_agree_with_plain_loops(examples):
    motifs, windows = examples
    named = featurise(motifs, "context").named
    for i, window in enumerate(windows[:40]):
        motif, sides = window[200:-200], (window[:256], window[::-1][:256])
        loops = re.split("G{3,}", motif)[1:-1]
        triples = [len("".join(loops[j : j + 3])) for j in range(len(loops) - 2)]
        expected = {
            "length": len(motif),
            "C_share": motif.count("C") / len(motif),
            "loops_of_T": loops.count("T"),
            "loops_to_2": sum(len(loop) <= 2 for loop in loops),
            "shortest_three_loops": min(triples, default=999),
            "C_0to120_5p": window[80:200].count("C"),
            "G_16to48_3p": window[-184:-152].count("G"),
            "N_flanks": window.count("N"),
            "GGNGG_flank_5p": count("GG.GG", window[:200]),
            "hunter64": max(best_hunter_window(side, 64) for side in sides),
            "fold2": cells.NO_FOLD - min(cheapest_fold(side, 2) for side in sides),
            "fold4": cells.NO_FOLD - min(cheapest_fold(side, 4) for side in sides),
        }
        assert {name: named[name][i] for name in expected} == pytest.approx(expected)


def test_the_papers_209_features(examples):
    motifs, windows = examples
    named = featurise(motifs, "quadron").named
    RNA.params_load_DNA_Mathews2004()
    for i, window in enumerate(windows):
        parts = {"5f": window[150:200], "G4": window[200:-200], "3f": window[-200:-150]}
        loops = re.split("G{3,}", parts["G4"])[1:-1]
        expected = {"G4_length": len(parts["G4"]), "G4_numlps": len(loops)}
        for j, loop in enumerate([*loops, "", "", ""][:3], 1):
            expected[f"G4_lp{j}len"] = len(loop)
            expected[f"G4_lp{j}efe"] = RNA.pf_fold(loop)[1] if len(loop) >= 5 else 0
        for prefix, text in parts.items():
            expected |= {f"{prefix}_{base}": text.count(base) / len(text) for base in "ACG"}
            triads = map("".join, product("ACGT", repeat=3))
            expected |= {f"{prefix}_{triad}": count(triad, text) for triad in triads}
        assert len(expected) == 209
        assert {name: values[i] for name, values in named.items()} == pytest.approx(expected)
    assert named["G4_lp1efe"].min() < -0.3


def test_hidden_flanks_equal_a_short_record(tmp_path, examples):
    motifs, windows = examples
    # With no flank there is no room for another motif, but the other strand can hold one.
    (tmp_path / "x.fa").write_text(fasta({str(i): w[200:-200] for i, w in enumerate(windows)}))
    bare = collect_motifs([str(tmp_path / "x.fa")], ScoreTraining())[0]
    hidden = featurise(motifs, "context", np.zeros((2, len(motifs)), int)).named
    for name, values in featurise(bare[~bare.minus], "context").named.items():
        assert values.tolist() == hidden[name].tolist(), name

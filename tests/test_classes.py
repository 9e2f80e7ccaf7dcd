"""The non-canonical classes, against their definitions written out plainly."""

import re

import pytest
from helpers import TEST_DATA, fasta, g_rich, regex_motifs, reverse_complement, same_table
from hypothesis import given
from hypothesis import strategies as st

import g4annot
from g4annot.motifs.search import blocks_to_search
from g4annot.motifs.sites import find_sites
from g4annot.sequence.genome import Genome
from g4annot.settings.scan import Search

DEFINITIONS = {
    "long_loop": ("GGG", 30),
    "bulged": ("GGG|G[ACTN]{1,3}GG|GG[ACTN]{1,3}G", 12),
    "two_tetrad": ("GG", 7),
}
pieces = ["GG", "GAGG", "GGTTTG", "GGG", "CC", "CCTC", "A", "TT", "T" * 7, "A" * 12, "T" * 29]
loosely_rich = st.lists(st.sampled_from(pieces) | g_rich.map(lambda s: s[:40]), max_size=150).map(
    "".join
)


def plain_strand(text):
    found = [(a, b, "canonical") for a, b, strand in regex_motifs(text) if strand == "+"]
    for name, (tract, loop) in DEFINITIONS.items():
        for a, b, _ in found:
            text = text[:a] + "#" * (b - a) + text[b:]
        ends = {
            a: [a + n for n in range(7) if re.fullmatch(tract, text[a:][:n]) and a + n <= len(text)]
            for a in range(len(text))
        }
        covered = [False] * len(text)
        for start in range(len(text)):
            reached = set(ends[start])
            for _ in range(3):
                steps = ((at, at + n) for at in reached for n in range(1, loop + 1))
                reached = {e for a, b in steps if "#" not in text[a:b] for e in ends.get(b, [])}
            end = max(reached, default=start)
            covered[start:end] = [True] * (end - start)
        for run in re.finditer("G+", text):
            if any(covered[slice(*run.span())]):
                covered[slice(*run.span())] = [True] * len(run[0])
        found += [(*m.span(), name) for m in re.finditer(b"\1+", bytes(covered))]
    return found


def plain(text):
    n = len(text)
    minus = [(n - b, n - a, "-", kind) for a, b, kind in plain_strand(reverse_complement(text))]
    return sorted([(a, b, "+", kind) for a, b, kind in plain_strand(text)] + minus)


def find(path, records, block_size=10**6, **options):
    path.write_text(fasta(records))
    search, found = Search(motifs="all", **options), []
    with Genome(str(path)) as genome:
        for block in blocks_to_search(genome, search, block_size):
            rows = find_sites(block, search, "").locations()
            found += zip(
                *(rows[c] for c in ("chrom", "start", "end", "strand", "motif")), strict=True
            )
    return found


@given(st.lists(loosely_rich, min_size=1, max_size=3), st.integers(100, 2000))
def test_classes_agree_with_their_definitions(tmp_path, sequences, block_size):
    records = {f"r{i}": sequence for i, sequence in enumerate(sequences)}
    expected = [(name, *row) for name, text in records.items() for row in plain(text)]
    assert find(tmp_path / "x", records, block_size) == expected


@pytest.mark.usefixtures("both_ways")
@pytest.mark.parametrize("block_size", [777, 10**6])
def test_classes_in_real_sequence(tmp_path, human, block_size):
    found = [row[1:] for row in find(tmp_path / "x", {"x": human[:15_000]}, block_size)]
    assert found == plain(human[:15_000])
    assert {kind for *_, kind in found} == {"canonical", *DEFINITIONS}


@given(loosely_rich, st.integers(0, 10**6))
def test_turning_a_circle_turns_them(tmp_path, sequence, turn):
    line = sequence + "A" * 31
    n, turn = len(line), turn % len(line)
    turned = sorted(((a - turn) % n, (a - turn) % n + b - a, *rest) for a, b, *rest in plain(line))
    found = find(tmp_path / "x", {"x": line[turn:] + line[:turn]}, circular=True)
    assert [row[1:] for row in found] == turned


@pytest.mark.parametrize("ring", ["GGA", "GGTTTTTT" * 9, "TTAGGG" * 9])
def test_a_match_all_round_a_circle_is_read_as_a_line(tmp_path, ring):
    assert [row[1:] for row in find(tmp_path / "x", {"x": ring}, circular=True)] == plain(ring)


def test_known_sequences(tmp_path):
    known = {
        "two_tetrad": "GGTTGGTGTGGTTGG",
        "bulged": "GTGGTGGGTGGGTGGG",
        "long_loop": "GGGTGGG" + "TA" * 10 + "GGGTGGG",
    }
    (tmp_path / "x").write_text(fasta({k: f"{'A' * 250}{s}{'A' * 250}" for k, s in known.items()}))
    table, oligos = g4annot.scan(tmp_path / "x", motifs="all"), g4annot.predict_tm(known.values())
    assert list(zip(table["motif"], table["sequence"], strict=True)) == list(known.items())
    assert table["loops"].tolist() == ["2,3,2", "1,1,1", "1,20,1"]
    for column in ("motif", "tm_c", "tm_sd_c"):
        assert table[column].tolist() == oligos[column].tolist()


def test_canonical_rows_stay_and_filters_only_drop_rows():
    genome = TEST_DATA / "genome.fa"
    table = g4annot.scan(genome, motifs="all")
    same_table(table[table["motif"] == "canonical"], g4annot.scan(genome))
    same_table(table[table["motif"] == "bulged"], g4annot.scan(genome, motifs="bulged"))
    likely = g4annot.scan(genome, motifs="all", min_p=0.4, block_size=5000)
    same_table(table[table["p_g4"] >= 0.4], likely)
    assert len(set(likely["motif"])) > 2
    assert table["tm_c"].tolist() == g4annot.predict_tm(table["sequence"])["tm_c"].tolist()


def test_a_wrong_class_or_a_model_without_them_is_named():
    with pytest.raises(g4annot.UsageError, match="two_tetrad, not 'bulge'"):
        g4annot.scan(g4annot.EXAMPLE, motifs="canonical,bulge")
    with pytest.raises(g4annot.InputError, match="only canonical"):
        g4annot.scan(
            g4annot.EXAMPLE, motifs="all", score_model=TEST_DATA / "format-1/score-context.g4model"
        )

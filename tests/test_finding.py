import re

import numpy as np
import pytest
from helpers import TELOMERE, fasta, g4hunter, g_rich, regex_motifs, reverse_complement, same_table
from hypothesis import given
from hypothesis import strategies as st

import g4annot
from g4annot.motifs import cutting
from g4annot.motifs.search import blocks_to_search
from g4annot.motifs.sites import find_sites
from g4annot.sequence.genome import Genome
from g4annot.settings.scan import Search


def find(path, records, block_size=10**6, **search):
    """(record, start, end, strand, sequence, context) for each motif, with no model involved."""
    path.write_text(fasta(records))
    found = []
    with Genome(str(path)) as genome:
        for block in blocks_to_search(genome, Search(**search), block_size):
            sites = find_sites(block, Search(**search), "")
            where = sites.locations()
            columns = [where[name].tolist() for name in ("chrom", "start", "end", "strand")]
            sequences = [s.decode() for s in sites.strands().text.tolist()]
            five, three = sites.contexts()[:, :, :200]
            around = [
                (a.tobytes() + b.tobytes()[::-1]).decode() for a, b in zip(five, three, strict=True)
            ]
            found += zip(*columns, sequences, around, strict=True)
    return found


def expected_row(name, padded, start, end, strand):
    """`padded` has 200 bases before coordinate 0."""
    motif = padded[start + 200 : end + 200]
    flanks = padded[start : start + 200] + padded[end + 200 : end + 400]
    if strand == "-":
        motif, flanks = reverse_complement(motif), reverse_complement(flanks)
    return name, start, end, strand, motif, flanks


@pytest.mark.usefixtures("both_ways")
@given(
    st.lists(g_rich, min_size=1, max_size=4),
    st.integers(20, 900),
    st.sampled_from([1, 7, 12, 12, 30]),
)
def test_motifs_and_flanks_agree_with_a_regex(tmp_path, sequences, block_size, max_loop):
    records = {f"r{i}": sequence for i, sequence in enumerate(sequences)}
    assert find(tmp_path / "x.fa", records, block_size, max_loop=max_loop) == [
        expected_row(name, "N" * 200 + sequence + "N" * 200, *motif)
        for name, sequence in records.items()
        for motif in regex_motifs(sequence, max_loop)
    ]


@pytest.mark.usefixtures("both_ways")
def test_motifs_across_lanes_and_tiles(tmp_path, human):
    human *= 9
    assert [row[1:4] for row in find(tmp_path / "x.fa", {"x": human})] == regex_motifs(human)


@given(g_rich, st.integers(0, 10**6), st.integers(20, 900))
def test_turning_a_circle_turns_its_motifs(tmp_path, sequence, turn, block_size):
    line = sequence + "A" * 13
    n, turn = len(line), turn % len(line)
    ring = line[turn:] + line[:turn]
    unrolled = "".join(ring[i % n] for i in range(-200, 2 * n + 200))
    starts = sorted(((a - turn) % n, b - a, strand) for a, b, strand in regex_motifs(line))
    found = find(tmp_path / "x.fa", {"a": ring, "e": "", "b": ring}, block_size, circular=True)
    assert found == [expected_row(r, unrolled, a, a + k, s) for r in "ab" for a, k, s in starts]


@pytest.mark.parametrize(
    ("ring", "expected"),
    [("G" * 40, [(0, 40)]), ("TTAGGG" * 9, [(3, 54)]), ("GGGTTA", []), ("G", [])],
)
def test_a_chain_all_round_a_circle_is_read_as_a_line(tmp_path, ring, expected):
    assert [row[1:3] for row in find(tmp_path / "x.fa", {"x": ring}, circular=True)] == expected


@pytest.mark.parametrize("unit", ["G", "TTAGGG", "CCCTAA"])
def test_a_megabase_repeat_is_one_flagged_motif(tmp_path, unit):
    repeat = unit * (1_000_000 // len(unit))
    (tmp_path / "x.fa").write_text(fasta({"x": "A" * 300 + repeat + "A" * 300}))
    table = g4annot.scan(tmp_path / "x.fa", block_size=1000)
    assert (table["end"] - table["start"]).tolist() == [len(repeat.strip("TA"))]
    assert table["flags"].tolist() == ["score_extrapolated,tm_extrapolated"]
    assert 0 < table["tm_c"][0] < 130


@pytest.mark.parametrize("block_size", [100, 10**6])
def test_a_motif_past_the_limit_is_refused(tmp_path, monkeypatch, block_size):
    monkeypatch.setattr(cutting, "MAX_MOTIF", 1000)
    monkeypatch.setattr("g4annot.motifs.sites.MAX_MOTIF", 1000)
    assert len(find(tmp_path / "x.fa", {"x": "G" * 1000 + "A" * 900}, block_size)) == 1
    for length in (1001, 5000):
        with pytest.raises(g4annot.InputError, match="unbroken motif"):
            find(tmp_path / "x.fa", {"x": "G" * length + "A" * 900}, block_size)


def test_a_circle_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(cutting, "MAX_CIRCLE", 1000)
    with pytest.raises(g4annot.InputError, match=r"'big'.*too many for a circle"):
        find(tmp_path / "x.fa", {"small": "A" * 1000, "big": "A" * 9000}, 100, circular=True)


@pytest.mark.usefixtures("both_ways")
def test_descriptive_columns(genome):
    rows = g4annot.scan(genome).to_pandas()
    assert rows["name"].is_unique
    assert len(rows) > 50
    for row in rows.itertuples():
        loops = re.split("G{3,}", row.sequence)[1:-1]
        assert row.n_tracts == len(loops) + 1
        assert row.loops == (",".join(str(len(loop)) for loop in loops) or "NA")
        assert row.g4hunter == pytest.approx(g4hunter(row.sequence), abs=0.0051)


def test_both_strands_get_the_same_numbers(tmp_path, human):
    (tmp_path / "x.fa").write_text(fasta({"a": human, "b": reverse_complement(human)}))
    rows = g4annot.scan(tmp_path / "x.fa").to_pandas()
    columns = ["sequence", "g4_score", "p_g4", "tm_c", "tm_sd_c", "flags"]
    a, b = (sorted(rows[rows.chrom == name][columns].values.tolist()) for name in "ab")
    assert a == b != []


def test_flags(tmp_path):
    pad = "ACTA" * 50
    records = {
        "whole": pad + TELOMERE + pad,
        "end": pad + TELOMERE + pad[1:],
        "bare": TELOMERE,
        "gap": "N" + pad[1:] + TELOMERE + pad,
        "far_gap": "N" + pad + TELOMERE + pad + "N",
        "code": TELOMERE.replace("TTA", "TRA", 1),
    }
    (tmp_path / "x.fa").write_text(fasta(records))
    table = g4annot.scan(tmp_path / "x.fa")
    assert table["flags"].tolist() == [
        ".",
        "short_flank",
        "short_flank",
        "unknown_bases",
        ".",
        "short_flank,unknown_bases",
    ]
    assert np.isfinite([table[name] for name in ("g4_score", "p_g4", "tm_c", "tm_sd_c")]).all()


def test_longer_loops_are_flagged(tmp_path):
    pad = "ACTA" * 50
    (tmp_path / "x.fa").write_text(pad + "GGGTGGG" + "T" * 20 + "GGGTGGG" + pad)
    assert len(g4annot.scan(tmp_path / "x.fa")) == 0
    assert "score_extrapolated" in g4annot.scan(tmp_path / "x.fa", max_loop=20)["flags"][0]


def test_strand_and_filters_only_drop_rows(genome):
    everything = g4annot.scan(genome)
    same_table(g4annot.scan(genome, strand="minus"), everything[everything["strand"] == "-"])
    same_table(g4annot.scan(genome, strand="plus"), everything[everything["strand"] == "+"])
    for option, column in (("min_p", "p_g4"), ("min_score", "g4_score"), ("min_tm", "tm_c")):
        least = np.sort(everything[column])[len(everything) // 2]
        same_table(g4annot.scan(genome, **{option: least}), everything[everything[column] >= least])

"""`variants`, against applying each allele to the sequence and scanning that."""

import gzip
from collections import Counter

import numpy as np
import pysam
import pysam.bcftools
import pytest
from helpers import TEST_DATA, fasta, reverse_complement, rows_of, run, same_table

import g4annot

HEADER = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
GENOME, VCF = TEST_DATA / "genome.fa", TEST_DATA / "variants.vcf"
G4, SPACER = "GGGAGGGAGGGAGGG", "AT" * 400


def vcf(variants, chrom="x"):
    return HEADER + "".join(
        f"{chrom}\t{at + 1}\tv{i}\t{ref}\t{alt}\t.\t.\t.\n"
        for i, (at, ref, alt) in enumerate(variants)
    )


def effects(folder, sequence, variants, **options):
    (folder / "x.fa").write_text(fasta({"x": sequence}))
    (folder / "x.vcf").write_text(vcf(variants))
    return g4annot.variants(folder / "x.fa", folder / "x.vcf", **options).to_pandas()


def rescanned(folder, sequence, variants, **options):
    """{(id, strand): (effect, the size of the change in score)}"""
    records = {"ref": sequence} | {
        f"v{i}": sequence[:at] + alt + sequence[at + len(ref) :]
        for i, (at, ref, alt) in enumerate(variants)
    }
    (folder / "all.fa").write_text(fasta(records))
    rows = {(name, strand): [] for name in records for strand in "+-"}
    for row in g4annot.scan(folder / "all.fa", **options).to_pandas().itertuples():
        around = ("N" * 200 + records[row.chrom] + "N" * 200)[row.start : row.end + 400]
        rows[row.chrom, row.strand].append((row.sequence, row.g4_score, around))
    found = {}
    for (name, strand), after in rows.items():
        before = rows["ref", strand]
        old, new = (Counter(motif for motif, *_ in side) for side in (before, after))
        if old != new:
            effect = "changed" if old - new and new - old else "lost" if old - new else "gained"
            best = (
                max((score for motif, score, _ in side if motif in own), default=0)
                for side, own in ((after, new - old), (before, old - new))
            )
            found[name, strand] = effect, abs(next(best) - next(best))
        elif moved := [abs(a[1] - b[1]) for a, b in zip(after, before, strict=True) if a != b]:
            found[name, strand] = "flank", max(moved)
    return found


@pytest.mark.parametrize("motifs", ["canonical", "all"])
def test_effects_agree_with_a_second_scan(tmp_path, human, motifs):
    sequence, random, variants = human[10_900:13_900], np.random.default_rng(0), []
    for at in [0, 2999, *random.integers(0, 2950, 600)]:
        ref = sequence[at : at + random.choice([1, 1, 1, 2, 5, 40])]
        alt = "".join(random.choice(list("ACCGGT"), random.choice([1, 1, 1, 2, 4, 15])))
        variants.append((at, ref, alt))
    table = effects(tmp_path, sequence, variants, motifs=motifs)
    expected = rescanned(tmp_path, sequence, variants, motifs=motifs)
    assert {
        (r.id, r.strand): (r.effect, pytest.approx(abs(r.delta_score))) for r in table.itertuples()
    } == expected
    assert len(table) == len(expected)
    assert set(table.effect) == {"gained", "lost", "changed", "flank"}
    changed = table[table.effect == "changed"]
    old, new = (
        g4annot.predict_tm(list(changed[c]))["tm_c"] for c in ("ref_sequence", "alt_sequence")
    )
    assert changed.delta_tm_c.tolist() == pytest.approx(new - old)


@pytest.mark.parametrize("flip", [str, reverse_complement])
def test_motifs_merge_and_split_even_far_along_a_repeat(tmp_path, flip):
    repeat = "GGGA" * 3000 + "GGG"
    for gap, ref, alt, counts in (("T" * 13, "TT", "T", [2, 1]), ("T" * 12, "T", "TT", [1, 2])):
        sequence = flip(SPACER + repeat + gap + repeat + SPACER)
        table = effects(tmp_path, sequence, [(len(sequence) // 2, flip(ref), flip(alt))])
        assert table[["effect", "n_lost", "n_gained"]].values.tolist() == [["changed", *counts]]
        assert max(len(table.ref_sequence[0]), len(table.alt_sequence[0])) == 2 * len(repeat) + 12


def test_an_indel_has_one_effect_however_it_is_written(tmp_path):
    unit = G4 + "T" * 25
    sequence = SPACER + unit * 3 + "C" + "A" * 400
    same_deletion = [(at, sequence[at : at + 41], sequence[at]) for at in (799, 810, 879)]
    assert effects(tmp_path, sequence, same_deletion).effect.tolist() == ["lost"] * 3
    assert effects(tmp_path, sequence, [(925, "AA", "A"), (1300, "AAAA", "AAA")]).empty


def test_the_annotated_vcf_keeps_every_record(tmp_path):
    variants = [(801, "G", "T,<DEL>,GG,*"), (5, "T", "."), (3, "T", "T[x:9["), (700, "a", "c")]
    (tmp_path / "x.fa").write_text(fasta({"chr1": SPACER + G4 + SPACER}))
    (tmp_path / "x.vcf").write_text(vcf(variants, "1") + "2\t5\t.\tA\tC\t9\tq10\tDP=3\n")
    for given, made in (("x.vcf", "once.vcf.gz"), ("once.vcf.gz", "twice.vcf")):
        done = run(
            "variants", "x.fa", "--vcf", given, "--out-vcf", made, "--tsv", "-", cwd=tmp_path
        )
        with pysam.VariantFile(tmp_path / made) as file:
            assert [(r.pos, r.info.get("G4_EFFECT")) for r in file] == [
                (802, ("lost", ".", "changed", ".")),
                (6, None),
                (4, None),
                (701, ("flank",)),
                (5, None),
            ]
        assert [row["alt"] for row in rows_of(done.stdout)] == ["T", "GG", "C"]
        assert b"3 alleles that are symbolic" in done.stderr
    assert (tmp_path / "twice.vcf").read_text().endswith("2\t5\t.\tA\tC\t9\tq10\tDP=3\n")


@pytest.mark.parametrize(
    "saved_as",
    [
        lambda t: ("\ufeff" + t.replace("\n", "\r\n\r\n")).encode(),
        lambda t: t.encode("utf-16"),
        lambda t: gzip.compress(t.encode()),
        lambda t: ("My calls\n" + t[t.index("CHROM") :].replace("\t", "  ").rstrip()).encode(),
        lambda t: t[t.index("chr20\t") :].replace("\tA,T\t", '\t"A,T"\t').encode(),
    ],
    ids=["windows", "utf-16", "gzip", "typed", "no header"],
)
def test_vcf_as_people_save_it(tmp_path, saved_as):
    (tmp_path / "x").write_bytes(saved_as(VCF.read_text()))
    same_table(g4annot.variants(GENOME, tmp_path / "x"), g4annot.variants(GENOME, VCF))


def test_bcf_a_pipe_and_an_indexed_genome(tmp_path):
    pysam.bcftools.view("-Ob", "-o", str(tmp_path / "x.bcf"), str(VCF), catch_stdout=False)
    (tmp_path / "x.fa").write_bytes(GENOME.read_bytes())
    pysam.faidx(str(tmp_path / "x.fa"))
    piped = run(
        "variants", tmp_path / "x.fa", "--vcf", "-", input=(tmp_path / "x.bcf").read_bytes()
    )
    assert piped.stdout == run("variants", "--vcf", VCF, input=GENOME.read_bytes()).stdout
    assert len(rows_of(piped.stdout)) == 5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (vcf([(0, "G", "C")]), "REF is G at x:1, but .* has A. Is it the wrong assembly"),
        (vcf([(800, "A", "C")]), "x:801 lies outside .* --partial-genome"),
        (vcf([(0, "A", "C")], "y"), "shares no chromosome .*'y'.*'x'"),
        (vcf([(0, "A", "C")]) + "x\tten\t.\tA\tC\t.\t.\t.\n", "record 2 is not valid"),
        (HEADER + "x\tten\t.\tA\tC\t.\t.\t.\n", "is not valid"),
        ("x\t1\t100\tpeak\t5\t+\n", "is not VCF"),
        ("", "is not VCF"),
        (vcf([(0, "A", "C")]).replace("VCFv4", "v4"), "damaged header"),
        (gzip.compress(vcf([(0, "A", "C")] * 9999).encode())[:-99], "truncated"),
    ],
    ids=range(9),
)
def test_a_vcf_that_does_not_fit_is_refused(tmp_path, content, message):
    (tmp_path / "x.fa").write_text(fasta({"x": SPACER}))
    (tmp_path / "bad").write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(g4annot.InputError, match=f"bad: .*{message}"):
        g4annot.variants(tmp_path / "x.fa", tmp_path / "bad", out_vcf=tmp_path / "o.vcf")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad", "x.fa"]


def test_bytes_that_are_not_utf8_lose_no_record(tmp_path):
    text = VCF.read_text().replace("\tv", "\té") + "é\t1\t.\tA\tC\t.\t.\t.\n"
    (tmp_path / "x").write_bytes(text.encode("cp1252"))
    table = g4annot.variants(GENOME, tmp_path / "x", out_vcf=tmp_path / "o.vcf")
    assert table["pos"].tolist() == g4annot.variants(GENOME, VCF)["pos"].tolist() != []


def test_no_record_gives_a_header(tmp_path):
    assert list(effects(tmp_path, SPACER, []))[:3] == ["chrom", "pos", "id"]


@pytest.mark.shared
@pytest.mark.parametrize("name", ["chr20_1000genomes.vcf.gz", "chr20_indels.vcf.gz"])
def test_public_variants(tmp_path, data, name):
    chr20, path = data / "genomes/hg19_chr20.fa.gz", data / "variants" / name
    table = g4annot.variants(chr20, path).to_pandas()
    (plain := tmp_path / "plain.vcf").write_bytes(gzip.decompress(path.read_bytes()))
    with pysam.FastxFile(str(chr20)) as file, pysam.VariantFile(plain) as records:
        bases, some = next(file).sequence.upper(), list(records)[:194]
    expected = []
    for r in some:
        window, allele = bases[r.start - 2000 : r.start + 2000], (2000, r.ref, r.alts[0])
        found = rescanned(tmp_path, window, [allele])
        expected += [(r.pos, strand, effect) for (_, strand), (effect, _) in found.items()]
    table = table[table.pos <= some[-1].pos]
    assert list(zip(table.pos, table.strand, table.effect, strict=True)) == expected != []

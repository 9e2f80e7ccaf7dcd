"""What an allele does on each strand: the motifs around it are found without it and with it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from g4annot.annotator import BATCH, Annotator
from g4annot.columns import EFFECTS
from g4annot.intervals import on_axis
from g4annot.motifs.blocks import FLANK, REACH
from g4annot.motifs.chains import TRACTS
from g4annot.motifs.sites import Sites, find_sites
from g4annot.settings.scan import CLASSES, Search
from g4annot.table import Table, rounded
from g4annot.text import Floats, Ints, Mask, Text
from g4annot.vcf.alleles import Alleles
from g4annot.vcf.haplotypes import Haplotypes, Reference

_BASES_AT_A_TIME = 16_000_000


class Side(NamedTuple):
    """The motifs near alleles, in the reference or in the alternative."""

    sites: Sites
    distance: Ints  # bases between the motif and the allele; negative if they overlap
    sequence: Text

    @property
    def group(self) -> Ints:
        """A number for each allele and strand."""
        return 2 * self.sites.record + self.sites.minus


class Effects:
    def __init__(
        self, reference: Reference, annotator: Annotator, search: Search, vcf: str
    ) -> None:
        self._reference, self._annotator, self._search = reference, annotator, search
        self._vcf = vcf
        self._reach = REACH if search.relaxed else FLANK

    def __call__(self, alleles: Alleles) -> list[Table]:
        """Rows in no order. Besides their columns they have the allele's `line` and `number`."""
        return list(self._tables(alleles, 2 * self._reach + 128, first=True))

    def _tables(self, alleles: Alleles, margin: int, first: bool = False) -> Iterator[Table]:
        size = np.cumsum(2 * margin + alleles.ref.length + alleles.alt.length) // _BASES_AT_A_TIME
        for part in np.unique(size):
            around = Haplotypes(self._reference, alleles[size == part], margin)
            rows = np.arange(len(around.alleles))
            if first:
                around.require_ref(self._vcf)
                rows = rows if self._search.relaxed else self._near_motifs(around, rows)
            if len(rows):
                ref, alt, cut_short = self._sides(around, rows)
                yield self._compared(around.alleles[rows], ref, alt)
                yield from self._tables(around.alleles[rows[cut_short]], 4 * margin)

    def _sites(self, around: Haplotypes, rows: Ints, margin: int, alt: bool) -> Sites:
        return find_sites(around.block(rows, margin, alt), self._search, self._reference.source)

    def _near_motifs(self, around: Haplotypes, rows: Ints) -> Ints:
        """Most alleles are far from any motif, which short windows are enough to show."""
        match = TRACTS * 6 + (TRACTS - 1) * self._search.max_loop
        ref, alt = (
            self._sites(around, rows, FLANK + match, False),
            self._sites(around, rows, match, True),
        )
        return np.union1d(ref.record, alt.record)

    def _sides(self, around: Haplotypes, rows: Ints) -> tuple[Side, Side, Mask]:
        """Alleles whose motifs pass the margin are left out, and marked."""
        alleles, cut_short, found = around.alleles[rows], np.zeros(len(rows), bool), []
        for alt, allele in ((False, alleles.ref), (True, alleles.alt)):
            sites = self._sites(around, rows, around.margin, alt)
            start, end = sites.coordinates()
            size = allele.length[sites.record]
            distance = np.maximum(start - size, -end)
            near = distance < self._reach
            far_end = np.maximum(-start, end - size) + self._reach > around.margin
            cut_short[sites.record[near & far_end]] = True
            found.append((sites[near], distance[near]))
        sides = []
        for sites, distance in found:
            whole = ~cut_short[sites.record]
            sides.append(Side(sites[whole], distance[whole], sites[whole].strands().text))
        return sides[0], sides[1], cut_short

    def _compared(self, alleles: Alleles, ref: Side, alt: Side) -> Table:
        n_groups = 2 * len(alleles)
        lost, gained = _without_a_twin(ref, alt)
        n_ref, n_alt = (
            np.bincount(side.group[own], minlength=n_groups)
            for side, own in ((ref, lost), (alt, gained))
        )
        # Where nothing is lost or gained, both sides list the same motifs in the same order.
        before, after = (np.flatnonzero((n_ref + n_alt)[side.group] == 0) for side in (ref, alt))
        altered = np.zeros(len(before), bool)
        for begin in range(0, len(before), BATCH):
            rows = slice(begin, begin + BATCH)
            differs = ref.sites[before[rows]].contexts() != alt.sites[after[rows]].contexts()
            altered[rows] = differs.any((0, 2))
        before, after = before[altered], after[altered]

        start = ref.sites.coordinates()[0] + alleles.start[ref.sites.record]
        place = on_axis(alleles.record[ref.sites.record], start)
        old = self._scores(ref, np.append(before, lost), place)
        new = self._scores(alt, np.append(after, gained), np.arange(len(alt.distance)))
        pair = _highest(ref.group[before], abs(new[0, after] - old[0, before]), n_groups)
        chosen_ref, chosen_alt = (
            np.maximum(
                np.append(twins, -1)[pair],
                np.append(own, -1)[_highest(side.group[own], scores[0, own], n_groups)],
            )
            for side, twins, own, scores in ((ref, before, lost, old), (alt, after, gained, new))
        )
        group = np.flatnonzero((chosen_ref >= 0) | (chosen_alt >= 0))
        r, a, n_ref, n_alt = chosen_ref[group], chosen_alt[group], n_ref[group], n_alt[group]
        effect = np.select([r < 0, a < 0, n_ref > 0], [0, 1, 2], 3)

        def at(values: np.ndarray, rows: Ints, otherwise: float = np.nan) -> np.ndarray:
            return np.append(values, otherwise)[rows]

        sequences = [ref.sequence.or_missing(r), alt.sequence.or_missing(a)]
        tm_c = np.full((2, len(group)), np.nan)
        known = np.array([r >= 0, a >= 0])
        tm_c[known] = self._annotator.tm_c(Text.concatenate(sequences)[known.ravel()])
        kind = np.where(a < 0, at(ref.sites.kind, r, 0), at(alt.sites.kind, a, 0))
        return Table(
            {
                "line": alleles.line[group // 2],
                "number": alleles.number[group // 2],
                "strand": Text.of([b"+", b"-"])[group % 2],
                "effect": Text.of(map(str.encode, EFFECTS))[effect],
                "delta_score": rounded("delta_score", at(new[0], a, 0) - at(old[0], r, 0)),
                "delta_tm_c": rounded("delta_tm_c", tm_c[1] - tm_c[0]),
                "motif": Text.of(map(str.encode, CLASSES))[kind],
                "motif_start": at(start, r),
                "motif_end": at(start + ref.sequence.length, r),
                "n_lost": n_ref,
                "n_gained": n_alt,
                "ref_score": at(old[0], r),
                "alt_score": at(new[0], a),
                "ref_p": at(old[1], r),
                "alt_p": at(new[1], a),
                "ref_tm_c": tm_c[0],
                "alt_tm_c": tm_c[1],
                "ref_sequence": sequences[0].packed(),
                "alt_sequence": sequences[1].packed(),
            }
        )

    def _scores(self, side: Side, rows: Ints, identity: Ints) -> Floats:
        """(2, motifs): `g4_score` and `p_g4`, for `rows`. Each identity is scored once."""
        _, first, index = np.unique(identity[rows], return_index=True, return_inverse=True)
        table = self._annotator.scores(side.sites[rows[first]])
        scores = np.full((2, len(identity)), np.nan)
        scores[:, rows] = table["g4_score"][index], table["p_g4"][index]
        return scores


def _without_a_twin(ref: Side, alt: Side) -> tuple[Ints, Ints]:
    """The motifs whose sequence the other side has fewer of; among copies, the nearest.

    Going by sequence makes the answer the same however an indel in a repeat is written.
    """
    distinct, sequence = Text.concatenate([ref.sequence, alt.sequence]).distinct()
    keys = np.append(ref.group, alt.group) * len(distinct) + sequence
    old, new = np.split(np.unique(keys, return_inverse=True)[1], [len(ref.distance)])
    surplus = np.bincount(old, minlength=len(keys)) - np.bincount(new, minlength=len(keys))

    def nearest(key: Ints, distance: Ints, wanted: Ints) -> Ints:
        order = np.lexsort((distance, key))
        rank = np.arange(len(key)) - np.searchsorted(key[order], key[order])
        return order[rank < wanted[key[order]]]

    return nearest(old, ref.distance, surplus), nearest(new, alt.distance, -surplus)


def _highest(group: Ints, values: Floats, n_groups: int) -> Ints:
    """For each group, the first of its rows with the highest value, or -1."""
    order = np.lexsort((-values, group))
    groups, first = np.unique(group[order], return_index=True)
    best = np.full(n_groups, -1)
    best[groups] = order[first]
    return best

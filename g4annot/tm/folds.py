"""The likeliest fold of each sequence: which four tracts stack, and how many tetrads deep.

A tract is some consecutive G's of the sequence, with any other bases between them as bulges. The
best fold is then a shortest path over the list of all G's, found for every sequence at once.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from g4annot.compiled import abreast, compiled, step
from g4annot.motifs.chains import TRACTS
from g4annot.motifs.strands import Strands
from g4annot.sequence.bases import G
from g4annot.text import Floats, Ints, Mask

Costs = NDArray[np.int16]

# Rough stabilities, in tenths of a degree. They only rank folds; the model learns the real effects.
TETRAD_GAIN = {2: 0, 3: 400, 4: 550, 5: 600}
LONGEST_LOOP = 60
LONGEST_BULGE = 7
MOST_BULGED_TETRADS = 3
MOST_G_IN_LOOP = 12
_NEVER = 8000  # Four of these still fit an int16.
_LOOP_COST = np.array([250, *(100 * np.log(range(1, LONGEST_LOOP + 1))), _NEVER], np.int16)
_BULGE_COST = np.array([0, *(200 + 40 * np.log2(range(1, LONGEST_BULGE + 1))), _NEVER], np.int16)
_GAIN = np.array([0, 0, *TETRAD_GAIN.values()])
_LEAD = MOST_G_IN_LOOP + 1 + max(TETRAD_GAIN)


class Folds(NamedTuple):
    """`start` and `end` (4, sequences) are the tracts, as indexes into the strands' bases."""

    found: Mask
    tetrads: Ints
    stability: Floats
    start: Ints
    end: Ints


def best_folds(strands: Strands, most_tetrads: int = max(TETRAD_GAIN)) -> Folds:
    is_g = strands.bases == G
    count, position = strands.total(is_g), np.flatnonzero(is_g)
    # Sequences are moved apart, so that no loop joins two, and far-off G's lead the way.
    apart = LONGEST_LOOP + 2
    spaced = position + apart * np.repeat(np.arange(len(strands)), count)
    spaced = np.append(-apart * np.arange(_LEAD, 0, -1), spaced)
    tetrads, net, *ends = _shortest_paths(spaced, count, most_tetrads)
    found, last = tetrads > 0, np.array(ends) - _LEAD
    position = np.append(position, 0)
    start, end = (position.take(last - i, mode="clip") for i in (tetrads - 1, 0))
    start, end = (np.where(found, bound, strands.text.start) for bound in (start, end + 1))
    return Folds(found, tetrads, -net / 10, start, end)


@compiled(after=30_000)
def _shortest_paths(place: Ints, count: Ints, most_tetrads: int) -> Ints:
    """(6, sequences): tetrads, cost less gain, and the number of the last G of each tract.

    `place` has every G, of which each sequence has its `count`.
    """
    n = len(place)
    # loops[j, i] is the cost of a loop that ends before G number i and passes over j others.
    loops = np.full((MOST_G_IN_LOOP + 1, n), _NEVER, np.int16)
    bulges = np.full(n, _NEVER, np.int16)
    for i in abreast(0, n - _LEAD):
        here = place[i + _LEAD]
        bulges[i + _LEAD] = _BULGE_COST[
            np.minimum(here - place[i + _LEAD - 1] - 1, LONGEST_BULGE + 1)
        ]
        for j in range(MOST_G_IN_LOOP + 1):
            gap = np.uint64(np.minimum(here - place[i + _LEAD - 1 - j] - 1, LONGEST_LOOP + 1))
            loops[j, i + _LEAD] = _LOOP_COST[gap]

    best = np.zeros((2 + TRACTS, len(count)), np.int64)
    # paths[k, i] is the cheapest way to end tract k at G number i.
    paths = np.full((TRACTS, n), _NEVER, np.int16)
    for tetrads in range(2, most_tetrads + 1):
        _fill_paths(paths, loops, bulges, tetrads)
        end = _LEAD
        for row in range(len(count)):
            last, cost = end, np.int16(_NEVER)
            for i in range(end, end + count[row]):
                if paths[TRACTS - 1, i] < cost:
                    last, cost = i, paths[TRACTS - 1, i]
            end += count[row]
            net = cost - _GAIN[tetrads]
            if cost < _NEVER and (not best[0, row] or net < best[1, row]):
                best[0, row], best[1, row] = tetrads, net
                for k in range(TRACTS - 1, 0, -1):
                    best[2 + k, row] = last
                    last = _tract_before(paths, loops, k, last - tetrads + 1)
                best[2, row] = last
    return best


@step
def _fill_paths(paths: Costs, loops: Costs, bulges: Costs, tetrads: int) -> None:
    never, tract = np.int16(_NEVER), paths[0, _LEAD:]
    tract[:] = 0
    for back in range(tetrads - 1):
        bulge = bulges[_LEAD - back :]
        for i in abreast(0, len(tract)):
            barred = never * ((bulge[i] > 0) & (tetrads > MOST_BULGED_TETRADS))
            tract[i] = np.minimum(np.int16(tract[i] + bulge[i] + barred), never)
    first = _LEAD - tetrads + 1
    for k in range(1, TRACTS):
        path = paths[k, _LEAD:]
        path[:] = never
        for j in range(MOST_G_IN_LOOP + 1):
            before, loop = paths[k - 1, first - 1 - j :], loops[j, first:]
            for i in abreast(0, len(path)):
                path[i] = np.minimum(path[i], np.int16(before[i] + loop[i] + tract[i]))


@step
def _tract_before(paths: Costs, loops: Costs, k: int, first: int) -> int:
    """Where the tract ends that best leads to tract k, which starts at G number `first`."""
    last, cheapest = first - 1, np.int16(_NEVER)
    for j in range(MOST_G_IN_LOOP + 1):
        cost = np.int16(paths[k - 1, first - 1 - j] + loops[j, first])
        if cost < cheapest:
            last, cheapest = first - 1 - j, cost
    return last

"""The likeliest fold of each sequence: which four tracts stack, and how many tetrads deep.

A tract is some consecutive G's of the sequence, with any other bases between them as bulges. The
best fold is then a shortest path over the list of all G's, found for every sequence at once.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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
_LEAD = MOST_G_IN_LOOP + 1 + max(TETRAD_GAIN)


class Folds(NamedTuple):
    """`start` and `end` (4, sequences) are the tracts, as indexes into the strands' bases."""

    found: Mask
    tetrads: Ints
    stability: Floats
    start: Ints
    end: Ints


def best_folds(strands: Strands, most_tetrads: int = max(TETRAD_GAIN)) -> Folds:
    depths = np.arange(2, most_tetrads + 1)
    is_g = strands.bases == G
    count = strands.total(is_g)
    position = np.flatnonzero(is_g)
    # Sequences are moved apart, so that no loop joins two, and far-off G's pad both ends.
    row = np.repeat(np.arange(len(strands)), count)
    apart = LONGEST_LOOP + 2
    lead = -apart * np.arange(_LEAD, 0, -1)
    spaced = np.concatenate(
        [lead, position + apart * row, [len(is_g) + apart * (len(strands) + 1)]]
    )
    n = len(spaced)

    # loops[j, i] is the cost of a loop that ends before G number i and passes over j others.
    loops = np.full((MOST_G_IN_LOOP + 1, n), _NEVER, np.int16)
    for j, costs in enumerate(loops):
        _LOOP_COST.take(spaced[j + 1 :] - spaced[: -j - 1] - 1, mode="clip", out=costs[j + 1 :])
    tracts = _tract_costs(np.diff(spaced) - 1, depths)

    # paths[k][d, i] is the cheapest way to end tract k at G number i, with depths[d] tetrads.
    paths = [tracts]
    for _ in range(TRACTS - 1):
        entry = np.full_like(tracts, _NEVER)
        for j, costs in enumerate(loops):
            reached = entry[:, j + 1 :]
            np.minimum(reached, paths[-1][:, : -j - 1] + costs[j + 1 :], out=reached)
        path = tracts.copy()
        for d, depth in enumerate(depths):
            path[d, depth - 1 :] += entry[d, : 1 - depth]
        paths.append(path)

    gain = np.array([TETRAD_GAIN[depth] for depth in depths.tolist()], np.int16)
    net = paths[-1] - gain[:, None]
    ranked = (net.min(0).astype(np.int64) << 32) + np.arange(n)
    last = np.minimum.reduceat(ranked, _LEAD + np.cumsum(count) - count) & 0xFFFFFFFF
    d = net[:, last].argmin(0)
    found = (count > 0) & (paths[-1][d, last] < _NEVER)
    stability = np.where(found, -net[d, last] / 10, 0)

    lasts = [last]
    passed = np.arange(MOST_G_IN_LOOP + 1)[:, None]
    for path in paths[-2::-1]:
        first = np.maximum(lasts[0] - depths[d] + 1, MOST_G_IN_LOOP + 1)
        lasts.insert(0, first - 1 - (path[d, first - 1 - passed] + loops[:, first]).argmin(0))
    position = np.append(position, 0)
    start, end = (
        position.take(np.array(lasts) - _LEAD - i, mode="clip") for i in (depths[d] - 1, 0)
    )
    start, end = (np.where(found, bound, strands.text.start) for bound in (start, end + 1))
    return Folds(found, np.where(found, depths[d], 0), stability, start, end)


def _tract_costs(gaps: Ints, depths: Ints) -> Costs:
    """(depths, G's): the cost of a tract that ends at each G."""
    step = np.append(np.int16(_NEVER), _BULGE_COST.take(gaps, mode="clip"))
    costs = np.empty((len(depths), len(step)), np.int16)
    running = step.copy()
    for d, depth in enumerate(depths):
        if depth > 2:
            running[depth - 2 :] += step[: 2 - depth]
        np.minimum(running, _NEVER, out=running)
        costs[d] = running if depth <= MOST_BULGED_TETRADS else (running > 0) * np.int16(_NEVER)
    return costs

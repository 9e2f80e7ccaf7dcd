"""The features of the shipped score. Training and prediction both call `features`."""

import numpy as np

from g4annot.motifs.chains import room
from g4annot.motifs.strands import Strands
from g4annot.score.context import Array, Named, context_features
from g4annot.sequence.bases import A, C, G, T
from g4annot.text import Bytes, Ints


def features(strands: Strands, contexts: Bytes) -> dict[str, Array]:
    """An array of (motifs,) for each feature."""
    return dict([*_tract_features(strands), *_loop_features(strands), *context_features(contexts)])


def relaxed_features(strands: Strands, contexts: Bytes) -> dict[str, Array]:
    """For the other classes, which may have no run of three G."""
    is_g, runs = strands.bases == G, strands.runs
    pairs = Strands(strands.text, np.ones(len(strands), bool))
    return {
        "length": strands.text.length,
        "n_runs": strands.n_runs,
        "GG": strands.total(is_g & np.roll(is_g, -1)),
        "G_in_runs": np.bincount(strands.run_row, runs.end - runs.start, len(strands)),
        **{f"GG_{name}": values for name, values in _loop_features(pairs)},
        **dict([*_composition(strands), *_loop_features(strands), *context_features(contexts)]),
    }


def _tract_features(strands: Strands) -> Named:
    length, n_runs = strands.text.length, strands.n_runs
    run = strands.runs.end - strands.runs.start
    first = np.cumsum(n_runs) - n_runs
    yield "length", length
    yield "n_runs", n_runs
    yield "n_tracts", np.add.reduceat(room(run), first)
    yield "longest_run", np.maximum.reduceat(run, first)
    yield "mean_run", np.add.reduceat(run, first) / n_runs
    yield "runs_of_4", np.add.reduceat(run > 3, first, dtype=np.int64)
    yield "runs_of_5", np.add.reduceat(run > 4, first, dtype=np.int64)
    yield "first_run", run[first]
    yield "last_run", run[first + n_runs - 1]
    yield from _composition(strands)


def _composition(strands: Strands) -> Named:
    rest = length = strands.text.length
    for base in (A, C, T):
        count = strands.total(strands.bases == base)
        rest = rest - count
        yield f"{chr(base)}_count", count
        yield f"{chr(base)}_share", count / length
    yield "G_share", rest / length


def _loop_features(strands: Strands) -> Named:
    row, start, length = strands.loops
    opening, closing = strands.bases[start], strands.bases[start + length - 1]

    def count(chosen: Array) -> Ints:
        return np.bincount(row[chosen], minlength=len(strands))

    def extreme(pick: np.ufunc, rows: Ints, values: Ints, otherwise: int) -> Ints:
        result = np.full(len(strands), otherwise)
        pick.at(result, rows, values)
        return result

    for most in (1, 2, 4):
        yield f"loops_to_{most}", count(length <= most)
    for base in (A, C, T):
        yield f"loops_of_{chr(base)}", count((opening == base) & (length == 1))
        yield f"loops_opening_{chr(base)}", count(opening == base)
        yield f"loops_closing_{chr(base)}", count(closing == base)
    yield "shortest_loop", extreme(np.minimum, row, length, 99)
    yield "longest_loop", extreme(np.maximum, row, length, 0)
    three = np.flatnonzero(row[:-2] == row[2:])
    spans = length[three] + length[three + 1] + length[three + 2]
    yield "shortest_three_loops", extreme(np.minimum, row[three], spans, 999)

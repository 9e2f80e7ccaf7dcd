"""From motifs to rows: both models, the flags and the filters."""

from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np

from g4annot.columns import COLUMNS, SCAN_COLUMNS, Flag
from g4annot.errors import InputError
from g4annot.modelfile import identity
from g4annot.motifs.blocks import FLANK
from g4annot.motifs.sites import Sites
from g4annot.motifs.strands import Strands
from g4annot.score.model import ScoreModel, unknown_bases
from g4annot.sequence.bases import N
from g4annot.settings.scan import CLASSES, ScanSettings
from g4annot.table import Table, format_flags, rounded
from g4annot.text import Bytes, Floats, Mask, Text
from g4annot.tm.features import Conditions
from g4annot.tm.model import TmModel
from g4annot.tm.predict import BufferPredictor

BATCH = 9216  # motifs scored at a time: enough that threads seldom wait for the interpreter lock
_SCORES = ("g4_score", "p_g4")


class Annotator:
    """It holds the models, and can be shared between threads."""

    def __init__(self, settings: ScanSettings) -> None:
        self.score_model = ScoreModel.load(settings.score_model)
        self.tm_model = TmModel.load(settings.tm_model)
        self._adopt(settings)

    def with_settings(self, settings: ScanSettings) -> "Annotator":
        """The same models, with another buffer and other filters."""
        (other := copy(self))._adopt(settings)
        return other

    def _adopt(self, settings: ScanSettings) -> None:
        if settings.search.relaxed and not self.score_model.relaxed:
            problem = "scores only canonical motifs; train it with --motifs all, or drop --motifs"
            raise InputError(settings.score_model, problem)
        self._predict_tm = BufferPredictor(self.tm_model, Conditions.of(settings.buffer))
        self._settings = settings

    @property
    def checksums(self) -> str:
        return " ".join(model["sha256"] for model in self.identities.values())

    @property
    def identities(self) -> dict[str, Any]:
        settings = self._settings
        return {
            "score": identity(self.score_model.about) | {"shipped": not settings.score_model},
            "tm": identity(self.tm_model.about) | {"shipped": not settings.tm_model},
        }

    def tables(self, sites: Sites, rna: bool) -> list[Table]:
        """The rows that pass the filters, in order."""
        filters, keep = self._settings.filters, sites.kind == 0
        if (filters.min_p or filters.min_score) and not keep.all():  # Most fail, and need no Tm.
            keep[~keep] = self._passing(self.scores(sites[~keep]))
            sites = sites[keep]
        return list(map(self._filtered, _by_class(sites, lambda some: self._rows(some, rna))))

    def scores(self, sites: Sites) -> Table:
        """`g4_score` and `p_g4` alone."""
        tables = _by_class(sites, lambda some: self._scores(some, some.strands(), some.contexts()))
        return Table.concatenate([Table.empty(map(COLUMNS.__getitem__, _SCORES)), *tables])

    def tm_c(self, sequences: Text) -> Floats:
        distinct, index = sequences.distinct()
        batches = (Strands.of(distinct[i : i + BATCH]) for i in range(0, len(distinct), BATCH))
        tm_c = np.concatenate([[], *(self._predict_tm(strands).tm_c for strands in batches)])
        return rounded("tm_c", tm_c)[index]

    def _model_for(self, sites: Sites) -> ScoreModel:
        return (self.score_model.relaxed if sites.kind[0] else None) or self.score_model

    def _scores(self, sites: Sites, strands: Strands, contexts: Bytes) -> Table:
        scores = self._model_for(sites).predict(strands, contexts)
        return Table({name: rounded(name, v) for name, v in zip(_SCORES, scores, strict=True)})

    def _rows(self, sites: Sites, rna: bool) -> Table:
        strands, contexts, flanks = sites.strands(), sites.contexts(), sites.flank_lengths()
        tm = self._predict_tm(strands)
        # Past a record's end a flank is filled with N, which is no unknown base.
        filler = (FLANK - flanks).sum(0)
        unknown = unknown_bases(contexts[:, :, :FLANK]) - filler + strands.total(strands.bases == N)
        flags = (
            Flag.short_flank * (flanks.min(0) < FLANK)
            | Flag.unknown_bases * (unknown > 0)
            | Flag.score_extrapolated * self._model_for(sites).extrapolates(strands)
            | Flag.tm_extrapolated * tm.extrapolated
            | Flag.rna * rna
        )
        numbers = {"tm_c": tm.tm_c, "tm_sd_c": tm.sd_c, "g4hunter": strands.g4hunter()}
        pairs = sites.kind >= CLASSES.index("bulged")
        tracts = Strands(strands.text, pairs) if pairs.any() else strands
        columns = {
            **sites.locations().data,
            **self._scores(sites, strands, contexts).data,
            **{name: rounded(name, values) for name, values in numbers.items()},
            "sequence": strands.text,
            "n_tracts": tracts.n_runs,
            "loops": tracts.loop_lists(),
            "flags": format_flags(flags),
        }
        return Table({column.name: columns[column.name] for column in SCAN_COLUMNS})

    def _passing(self, table: Table) -> Mask:
        filters, keep = self._settings.filters, np.ones(len(table), bool)
        least = {"p_g4": filters.min_p, "g4_score": filters.min_score, "tm_c": filters.min_tm}
        for name, value in least.items():
            if value is not None and name in table.data:
                keep &= table[name] >= value
        return keep

    def _filtered(self, table: Table) -> Table:
        return table if (keep := self._passing(table)).all() else table[keep]


def _by_class(sites: Sites, work: Callable[[Sites], Table]) -> list[Table]:
    """The rows in order. `work` gets batches in which all motifs are canonical, or none is."""
    parts = np.flatnonzero(sites.kind == 0), np.flatnonzero(sites.kind)
    tables = [work(batch) for rows in parts for batch in sites[rows].batches(BATCH)]
    if not all(map(len, parts)):
        return tables
    return list(Table.concatenate(tables)[np.argsort(np.concatenate(parts))].batches(BATCH))

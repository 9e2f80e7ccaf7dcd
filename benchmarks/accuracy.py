"""Print the manual's figures that the shipped models' own evaluations do not hold.

python benchmarks/accuracy.py DATA
"""

import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas
from sklearn.metrics import roc_auc_score

import g4annot
from g4annot.motifs.strands import Strands
from g4annot.settings.scan import Buffer
from g4annot.text import Text
from g4annot.tm.comparison import of_the_papers_kind
from g4annot.tm.features import Conditions
from g4annot.tm.measurements import EXACT
from g4annot.tm.model import TmModel
from g4annot.tm.predict import BufferPredictor, predict_rows
from g4annot.tm.training.fitting import fit
from g4annot.tm.training.reading import read_measurements


def genomes(data: Path) -> None:
    for name in ("ce10.2bit", "hg19_chr20.fa.gz"):
        table = g4annot.scan(data / "genomes" / name)
        medians = {c: float(np.median(table[c])) for c in ("g4_score", "tm_c")}
        print(name, len(table), "motifs,", np.sum(table["p_g4"] >= 0.5), "likely;", medians)
    sequences = table.data["sequence"]
    chosen = Strands.of(sequences[of_the_papers_kind(Strands.of(sequences))])
    sd = BufferPredictor(TmModel.load(), Conditions.of(Buffer(k_mm=100)))(chosen).model_sd_c
    print(
        len(sd),
        "of four tracts; model SD under",
        {c: f"{np.mean(sd < c):.1%}" for c in (5, 10, 14)},
    )


def oligonucleotides(data: Path) -> None:
    """A sequence's `p_g4` is the highest on its given strand, or 0 with no motif."""
    rows = pandas.read_csv(data / "tm/g4hunter_reference.tsv", sep="\t")
    with tempfile.NamedTemporaryFile("w") as file:
        print(*(f">{i}\n{s}" for i, s in enumerate(rows.sequence)), sep="\n", file=file, flush=True)
        for motifs in ("canonical", "all"):
            found = g4annot.scan(file.name, motifs=motifs, strand="plus").to_pandas()
            rows[motifs] = found.groupby(found.chrom.astype(int)).p_g4.max()
    predicted = g4annot.predict_tm(rows.sequence)
    rows = rows.assign(g4hunter=predicted["g4hunter"], tm_c=predicted["tm_c"]).fillna(0)
    for name, some in rows.groupby("set"):
        scores = ("canonical", "all", "g4hunter")
        print(name, "AUC", {s: round(roc_auc_score(some.forms_g4, some[s]), 3) for s in scores})
    tm_c = predicted["tm_c"][rows.forms_g4 == 0]
    given = tm_c[~np.isnan(tm_c)]
    print(
        f"Of {len(tm_c)} non-G4s, {len(given)} get a Tm; quartiles",
        np.percentile(given, [25, 50, 75]),
    )


def many_tracts(data: Path) -> None:
    """Held-out error of ways to read a sequence with over four runs, on folds by sequence."""
    table = read_measurements(str(data / "tm/measurements.tsv"), {})
    rows, fold, errors = table.data, table.folds["fold_sequence"], []
    for k in range(5):
        model, held = fit(rows[fold != k], "fold").model, rows[(fold == k) & (rows.bound == EXACT)]
        for i, sequence in enumerate(held.sequence.tolist()):
            if len(runs := list(re.finditer(b"GGG+", sequence))) > 4:
                fours = [
                    sequence[a.start() : b.end()] for a, b in zip(runs, runs[3:], strict=False)
                ]
                conditions = held.anywhere.take(np.full(1 + len(fours), i))
                whole, *each = predict_rows(model, Text.of([sequence, *fours]), conditions).tm_c
                errors.append(np.array([whole, each[0], max(each), np.mean(each)]) - held.tm_c[i])
    rmse = np.sqrt(np.mean(np.square(errors), 0)).round(2)
    print(len(errors), "rows; RMSE for the whole, and the first, best and mean four tracts:", rmse)


if __name__ == "__main__":
    for part in (genomes, oligonucleotides, many_tracts):
        part(Path(sys.argv[1]))

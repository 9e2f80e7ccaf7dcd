"""`train-tm`: evaluate a recipe on held-out rows, fit the model to keep, and find outliers."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from tqdm import tqdm

from g4annot.errors import InputError
from g4annot.files.reading import source_name
from g4annot.modelfile import checksum
from g4annot.settings.tm import TmTraining
from g4annot.text import Floats, Ints
from g4annot.tm.measurements import EXACT, Measurements
from g4annot.tm.model import TmModel
from g4annot.tm.oligos.reading import Cations
from g4annot.tm.training.compare import compare
from g4annot.tm.training.compress import low_rank
from g4annot.tm.training.evaluation import (
    ALWAYS_TRAIN,
    cross_validate,
    folds_by_sequence,
    summarise,
)
from g4annot.tm.training.explain import explain
from g4annot.tm.training.fitting import MAX_TUNING_ROWS, Fit, fit
from g4annot.tm.training.reading import read_measurements

MIN_ROWS = 10


@dataclass(frozen=True)
class Trained:
    """`held_out` has (3, rows) for each kind of fold: measured Tm, predicted Tm and its SD."""

    model: TmModel
    held_out: dict[str, Floats]


def train_tm(path: str, cations: Cations, training: TmTraining) -> Trained:
    table, source = read_measurements(path, cations), source_name(path)
    data, credit = table.data, training.credit
    if training.add_to_shipped:
        shipped = TmModel.load()
        data, credit = (
            data.plus(shipped.data),
            f"{credit} {shipped.about['data']['credit']}".strip(),
        )
    if not len(table.data) or (data.bound == EXACT).sum() < MIN_ROWS:
        raise InputError(
            source,
            f"has {len(table.data)} usable rows. A model of its own needs {MIN_ROWS} that are not "
            "bounds; with --add-to-shipped one is enough",
        )
    if (training.explain or training.compare) and len(data) > MAX_TUNING_ROWS:
        raise InputError(source, f"--explain and --compare take up to {MAX_TUNING_ROWS:,} rows")

    about: dict[str, Any] = {"seed": training.seed, "evaluation": {}}
    if training.compare:
        about["comparison"] = compare(data, training)
    if training.explain:
        about["explanation"] = explain(data, training)

    held_out = {}
    schemes = table.folds or {"fold_sequence": folds_by_sequence(table.data, training.seed)}
    for name in tqdm(schemes if training.evaluate else [], "Evaluating", disable=None, leave=False):
        fold = np.append(schemes[name], np.full(len(data) - len(table.data), ALWAYS_TRAIN))
        tested = (fold != ALWAYS_TRAIN) & (data.bound == EXACT)
        if len(np.unique(fold[tested])) > 1:
            held = cross_validate(
                data, fold, lambda d: fit(d, training.recipe, training.seed).model
            )
            about["evaluation"][name] = summarise(data, fold, held)
            held_out[name] = np.vstack([data.tm_c, held.new_lab])[:, tested]

    fitted = fit(data, training.recipe, training.seed)
    about["outliers"] = _outliers(table.data, table.line, fitted)
    about["data"] = {
        "rows": len(data),
        "bounds": int((data.bound != EXACT).sum()),
        "sequences": len(data.sequence.distinct()[0]),
        "studies": len(data.study.distinct()[0]),
        "skipped_lines": table.skipped,
        "sha256": checksum(*data.to_arrays().values()),
        "credit": credit,
    }
    return Trained(replace(low_rank(fitted.model, training.seed), about=about), held_out)


def _outliers(rows: Measurements, line: Ints, fitted: Fit) -> list[dict[str, Any]]:
    """The user's rows, which come first, that are more likely outliers than not."""
    return [
        {
            "line": line[i],
            "sequence": rows.sequence[i : i + 1].tolist()[0].decode(),
            "tm_c": rows.tm_c[i],
            "expected_c": round(fitted.left_out.mean[i], 1),
            "p_outlier": round(fitted.outlier[i], 3),
        }
        for i in np.flatnonzero(fitted.outlier[: len(rows)] > 0.5)
    ]

"""The paper's comparison (section 3.1): four methods, against the size of the test set."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas
from tqdm import trange

from g4annot.errors import missing_extra
from g4annot.settings.tm import TmTraining
from g4annot.text import Floats
from g4annot.tm.kernels import Inputs
from g4annot.tm.measurements import EXACT, Measurements
from g4annot.tm.training.evaluation import accuracy, predict_measured
from g4annot.tm.training.fitting import fit

TEST_SHARES = (0.1, 0.3, 0.5, 0.7)


def compare(data: Measurements, training: TmTraining) -> list[dict[str, Any]]:
    """Mean and SD over random splits, for each method and share of rows tested."""
    random, results = np.random.default_rng(training.seed), []
    for _ in trange(training.splits, desc="Splits", disable=None, leave=False):
        for share in TEST_SHARES:
            held = random.permutation(len(data)) < share * len(data)
            test = data[held & (data.bound == EXACT)]
            for method, mean, sd in _methods(data[~held], test) if len(test) else ():
                results.append(
                    {"method": method, "test_share": share} | accuracy(test.tm_c, mean, sd)
                )
    groups = (
        pandas.DataFrame(results).drop(columns="r2").groupby(["method", "test_share"], sort=False)
    )
    table = groups.mean().join(groups.std().add_suffix("_sd")).reset_index()
    return [row.dropna().to_dict() for _, row in table.iterrows()]


def _methods(
    train: Measurements, test: Measurements
) -> Iterator[tuple[str, Floats, Floats | None]]:
    try:
        from sklearn.linear_model import BayesianRidge
        from sklearn.svm import SVR
    except ImportError:
        raise missing_extra("--compare", "scikit-learn", "papers") from None

    robust = predict_measured(fit(train, "stegle").model, test)
    yield "robust GP", robust.tm_c, robust.sd_c

    train = train[train.bound == EXACT]  # Only the robust GP can use a bound.
    model = fit(train, "stegle", robust=False).model
    standard = predict_measured(model, test)
    yield "standard GP", standard.tm_c, standard.sd_c

    known, new = model.inputs, model.encoder.inputs(test.sequence, test.conditions)
    line = BayesianRidge().fit(_features(known), train.tm_c)
    mean, spread = line.predict(_features(new), return_std=True)
    yield "linear regression", mean, spread

    # The standard GP's kernel, with a loss of the same scale as its noise.
    sd = model.noise["sd"]
    svm = SVR(kernel="precomputed", C=np.sqrt(2) / sd, epsilon=sd / 10, tol=0.01)
    svm.fit(model.kernel.matrix(known, known), train.tm_c)
    yield "SVM", svm.predict(model.kernel.matrix(new, known)), None


def _features(inputs: Inputs) -> Floats:
    groups = inputs.groups
    return np.hstack([groups["features"][inputs.sequence], groups["salts"][inputs.condition]])

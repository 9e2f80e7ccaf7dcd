"""The Gaussian process against quadrature, finite differences and dense algebra."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import planted
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import trapezoid
from scipy.stats import multivariate_normal, norm

from g4annot.motifs.strands import Strands
from g4annot.text import Text
from g4annot.tm import covariance, design, folds
from g4annot.tm.covariance import Gaussians
from g4annot.tm.features import Conditions
from g4annot.tm.measurements import Measurements
from g4annot.tm.predict import predict_rows
from g4annot.tm.recipes import RECIPES
from g4annot.tm.training import inference
from g4annot.tm.training.compress import low_rank
from g4annot.tm.training.explain import hamiltonian
from g4annot.tm.training.fitting import Start, fit
from g4annot.tm.training.likelihood import Noise, Observations


def measurements(n, seed=0):
    sequences, k_mm, tm_c = zip(*planted.melting(n, seed), strict=True)
    cations = np.zeros((n, 5))
    cations[:, 0], cations[::4, 1] = k_mm, 10
    studies = Text.of(b"abc"[i % 3 :][:1] for i in range(n))
    fluorescence = np.arange(n) % 7 // 6 * 1.0
    sequences = Text.of(map(str.encode, sequences))
    return Measurements(sequences, studies, cations, fluorescence, np.array(tm_c), np.zeros(n, int))


@pytest.fixture(scope="module", params=list(RECIPES))
def model(request):
    return fit(measurements(60), request.param).model


def likelihood(f, value, bound, noise):
    if bound:
        return np.heaviside(bound * (f - value), 0.5)
    parts = (noise.regular, noise.sd), (1 - noise.regular, noise.outlier_sd)
    return sum(weight * norm.pdf(value, f, sd) for weight, sd in parts)


@given(
    st.integers(-3, 3), st.floats(0.5, 8), st.sampled_from([-1, 0, 1]), st.sampled_from([15, 1e4])
)
def test_tilted_moments_agree_with_quadrature(z, sd, bound, outlier_sd):
    noise, f = Noise(1.5, outlier_sd, 0.9), 7 + sd * np.arange(-50_000, 50_001) / 5000
    value = f[50_000 + 5000 * z]
    density = norm.pdf(f, 7, sd) * likelihood(f, value, bound, noise)
    mass = trapezoid(density, f)
    mean = trapezoid(density * f, f) / mass
    expected = np.log(mass), mean, trapezoid(density * (f - mean) ** 2, f) / mass
    found = noise.tilted(
        Gaussians(*np.array([[7], [sd**2]])), Observations(*np.array([[value], [bound]]))
    )
    assert np.ravel(found[:3]) == pytest.approx(expected, rel=1e-4, abs=1e-5)


def test_ep_finds_the_posterior_of_a_bound_and_a_measurement():
    class Fixed:
        def matrix(self, a, b):
            return np.array([[25.0, 15], [15, 25]])

    noise, observed = Noise(2, 15, 0.9), Observations(np.array([3.0, 6]), np.array([0, 1]))
    dense = covariance.Dense(Fixed(), None)
    sites, _ = inference.propagate(
        dense, observed, noise, inference.first_sites(observed, noise), 1e-6
    )
    grid = np.stack(np.meshgrid(*[np.arange(-300, 301) / 10] * 2), -1).reshape(-1, 2)
    weight = multivariate_normal([0, 0], Fixed().matrix(0, 0)).pdf(grid)
    weight *= likelihood(grid[:, 0], 3, 0, noise) * likelihood(grid[:, 1], 6, 1, noise)
    mean = Fixed().matrix(0, 0) @ dense.solve(sites)[0]
    assert mean == pytest.approx(weight @ grid / weight.sum(), abs=0.05)


@pytest.mark.parametrize("recipe", RECIPES)
def test_gradients_agree_with_finite_differences(recipe):
    data, random = measurements(30), np.random.default_rng(0)
    encoder, kernel, _, _, observed = Start.of(data, RECIPES[recipe])
    inputs, variance = encoder.inputs(data.sequence, data.conditions), random.uniform(1, 9, 30)
    theta = kernel.theta + random.uniform(-2, 0, len(kernel.theta))

    def log_posterior(theta, variance):
        prior = replace(kernel, theta=theta).matrix(inputs, inputs)
        evidence = multivariate_normal(cov=prior + np.diag(variance)).logpdf(observed.value)
        return evidence + inference.log_prior(kernel.priors, theta)[0]

    sites = Gaussians(observed.value, variance)
    _, slope, noise_slope = inference.log_evidence(replace(kernel, theta=theta), inputs, sites)
    steps = 1e-4 * np.eye(len(theta))
    expected = [
        log_posterior(theta + h, variance) - log_posterior(theta - h, variance) for h in steps
    ]
    slope += inference.log_prior(kernel.priors, theta)[1]
    assert slope == pytest.approx(np.array(expected) / 2e-4, rel=1e-3, abs=1e-3)
    difference = log_posterior(theta, variance + 1e-4) - log_posterior(theta, variance - 1e-4)
    assert noise_slope.sum() == pytest.approx(difference / 2e-4, rel=1e-3)


def test_the_papers_kernel_is_equation_11():
    data = measurements(12)
    encoder, kernel, *_ = Start.of(data, RECIPES["stegle"])
    inputs = encoder.inputs(data.sequence, data.conditions)
    features, salts = (
        inputs.groups["features"][inputs.sequence],
        inputs.groups["salts"][inputs.condition],
    )
    assert (features.min(), features.max(), salts.max()) == pytest.approx((-5, 5, 5))
    a, b = data.sequence[:2].tolist()
    common = sum(
        a[i : i + k] == b[j : j + k]
        for k in (1, 2, 3, 4)
        for i in range(len(a) - k + 1)
        for j in range(len(b) - k + 1)
    )
    k_f, k_c = (20**2 * np.exp(-np.sum((x[0] - x[1]) ** 2) / 2 / 40**2) for x in (features, salts))
    assert kernel.matrix(inputs, inputs)[0, 1] == pytest.approx(k_c * (k_f + common))


@pytest.mark.parametrize("n_buffers", [2, 40])
def test_predictions_agree_with_dense_algebra(model, n_buffers):
    new = measurements(40, seed=1)
    cations = np.zeros((40, 5))
    cations[:, 0] = 10 + np.arange(40) % n_buffers
    conditions = Conditions.standard(cations)
    inputs = model.encoder.inputs(new.sequence, conditions)
    cross = model.kernel.matrix(inputs, model.inputs)
    inverse = np.linalg.inv(
        model.kernel.matrix(model.inputs, model.inputs) + np.diag(model.sites[1])
    )
    variance = np.diag(model.kernel.matrix(inputs, inputs) - cross @ inverse @ cross.T)
    for form, tolerance in ((model, 0.01), (low_rank(model), 0.3)):
        found = predict_rows(form, new.sequence, conditions)
        assert found.tm_c == pytest.approx(
            model.mean_c + cross @ inverse @ model.sites[0], abs=0.01
        )
        assert found.sd_c == pytest.approx(
            np.sqrt(variance + model.noise["variance"]), abs=tolerance
        )


def test_the_sparse_form_is_exact_with_every_row_inducing(model, monkeypatch):
    monkeypatch.setattr(covariance, "_BLOCK", 25)  # three blocks: one for each study
    sites = Gaussians(*model.sites)
    dense = covariance.Dense(model.kernel, model.inputs)
    sparse = covariance.Sparse(model.kernel, model.inputs, model.data.conditions.study)
    assert np.array(sparse.solve(sites)) == pytest.approx(np.array(dense.solve(sites)), abs=1e-3)
    cross = model.kernel.matrix(model.inputs, model.inputs, shared=True)
    a, b = dense.posterior(sites), sparse.posterior(sites)
    assert cross @ b.alpha == pytest.approx(cross @ a.alpha, abs=0.01)
    assert np.sum((cross @ b.root) ** 2, 1) == pytest.approx(
        np.sum((cross @ a.root) ** 2, 1), rel=1e-3
    )


def test_suggestions_are_the_greedy_choice_by_equation_18(model):
    candidates = measurements(15, seed=2).sequence.distinct()[0]
    n = len(candidates)
    conditions = Conditions.standard(np.tile([100.0, 0, 0, 0, 0], (n, 1)))
    inputs = model.encoder.inputs(candidates, conditions)
    cross, prior = (
        model.kernel.matrix(inputs, model.inputs),
        model.kernel.matrix(inputs, inputs, True),
    )
    total = model.kernel.matrix(model.inputs, model.inputs) + np.diag(model.sites[1])
    belief = prior - cross @ np.linalg.solve(total, cross.T)
    noise = np.diag(model.kernel.matrix(inputs, inputs) - prior) + model.noise["variance"]

    def entropy(picks):
        known = belief[np.ix_(picks, picks)] + np.diag(noise[picks])
        left = belief - belief[:, picks] @ np.linalg.solve(known, belief[picks])
        return np.log(np.diag(left) + noise).mean() / 2

    chosen = []
    for _ in range(3):
        chosen.append(min(set(range(n)) - set(chosen), key=lambda i: entropy([*chosen, i])))
    found = design.suggest(model, candidates, conditions, 3, seed=0)
    assert found.rows.tolist() == chosen
    assert found.entropy_fall[-1] == pytest.approx(entropy([]) - entropy(chosen), rel=0.01)
    assert (found.random_fall < found.entropy_fall).all()


def test_the_sampler_draws_from_a_known_density():
    target = np.array([[1, -0.6], [-0.6, 0.5]])
    precision = np.linalg.inv(target)
    samples, accepted = hamiltonian(
        lambda x: (-x @ precision @ x / 2, -precision @ x),
        np.ones(2),
        1500,
        np.random.default_rng(0),
    )
    assert np.cov(samples.T) == pytest.approx(target, abs=0.12)
    assert 0.6 < accepted < 0.95


def fold_stability(tracts):
    """In tenths of a degree, or None. A tract is the positions of its G's."""
    bulges = [b - a - 1 for tract in tracts for a, b in pairwise(tract) if b > a + 1]
    if bulges and (len(tracts[0]) > 3 or max(bulges) > 7):
        return None
    loops = [b[0] - a[-1] - 1 for a, b in pairwise(tracts)]
    cost = sum(int(100 * np.log(n)) if n else 250 for n in loops)
    return (
        folds.TETRAD_GAIN[len(tracts[0])] - cost - sum(int(200 + 40 * np.log2(n)) for n in bulges)
    )


@pytest.mark.usefixtures("both_ways")
@given(
    st.lists(
        st.lists(st.sampled_from(["G", "GG", "GGG", "A", "T" * 4]), max_size=10),
        min_size=1,
        max_size=4,
    )
)
def test_the_best_fold_agrees_with_trying_all(parts):
    sequences = ["".join(p)[:20] for p in parts]
    strands = Strands.of(Text.of(map(str.encode, sequences)))
    found = folds.best_folds(strands)
    for i, sequence in enumerate(sequences):
        g = [j for j, base in enumerate(sequence) if base == "G"]
        options = [
            fold_stability([g[first : first + n] for first in firsts])
            for n in folds.TETRAD_GAIN
            for firsts in combinations(range(len(g) - n + 1), 4)
            if min(np.diff(firsts)) >= n
        ]
        options = [value for value in options if value is not None]
        assert found.found[i] == bool(options)
        if options:
            spans = zip(
                *(np.array([found.start, found.end])[:, :, i] - strands.text.start[i]), strict=True
            )
            chosen = [[j for j in g if a <= j < b] for a, b in spans]
            assert fold_stability(chosen) == round(10 * found.stability[i]) == max(options)

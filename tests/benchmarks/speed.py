"""Each solver beside its peers, interleaved, with the quality that each reaches."""

import statistics
import time
import warnings

import numpy as np
import statsmodels.api as sm
from scipy.special import expit, logsumexp
from sklearn.linear_model import LinearRegression, LogisticRegression, QuantileRegressor
from sklearn.neural_network import BernoulliRBM, MLPClassifier
from sklearn.svm import SVC

from lecture_code import datasets, features, validation
from lecture_code.boltzmann import machine, rbm
from lecture_code.networks import mlp, svm
from lecture_code.regression import binary, gaussian, laplace

OURS = "lecture_code"


def simulated(rows, columns):
    """Features with an intercept, their true weighted sum, and a generator."""
    rng = np.random.default_rng(0)
    phi = features.affine(rng.normal(size=(rows, columns)))
    return phi, phi @ rng.normal(size=columns + 1) / np.sqrt(columns), rng


def binary_regression(rows, columns):
    phi, signal, rng = simulated(rows, columns)
    y = (rng.random(rows) < expit(2 * signal)).astype(float)

    def logistic(solver):
        model = LogisticRegression(C=np.inf, fit_intercept=False, solver=solver)
        return model.fit(phi, y).coef_[0]

    return {
        OURS: lambda: 2 * binary.fit(phi, y).weights,
        "scikit-learn (L-BFGS)": lambda: logistic("lbfgs"),
        "scikit-learn (Newton)": lambda: logistic("newton-cholesky"),
        "statsmodels": lambda: sm.Logit(y, phi).fit(disp=False).params,
    }, lambda w: f"F = {np.logaddexp(0, (1 - 2 * y) * (phi @ w)).sum():.10g}"


def least_squares(rows, columns):
    phi, signal, rng = simulated(rows, columns)
    y = signal + rng.normal(size=rows)
    return {
        OURS: lambda: gaussian.fit(phi, y).weights,
        "scikit-learn": lambda: LinearRegression(fit_intercept=False).fit(phi, y).coef_,
        "statsmodels": lambda: sm.OLS(y, phi).fit().params,
    }, lambda w: f"Σr² = {np.sum((y - phi @ w) ** 2):.10g}"


def least_absolute(rows, columns):
    phi, signal, rng = simulated(rows, columns)
    y = signal + rng.laplace(size=rows)
    peer = QuantileRegressor(alpha=0, fit_intercept=False)
    return {
        OURS: lambda: laplace.fit(phi, y).weights,
        "scikit-learn": lambda: peer.fit(phi, y).coef_,
        "statsmodels": lambda: sm.QuantReg(y, phi).fit().params,
    }, lambda w: f"Σ abs(r) = {np.abs(y - phi @ w).sum():.10g}"


def digit_split(images, labels):
    train, test = validation.split(len(images))
    x, y = images / images.max(), labels

    def accuracy(model):
        return f"{np.mean(model.predict(x[test]) == y[test]):.1%} right"

    return x[train], y[train], accuracy


def backpropagation(data, hidden, epochs):
    x, y, accuracy = digit_split(*data)
    shared = {"batch_size": 32, "momentum": 0.9}
    peer = MLPClassifier(
        (hidden,),
        activation="logistic",
        solver="sgd",
        alpha=0,
        learning_rate_init=0.1,
        nesterovs_momentum=False,
        max_iter=epochs,
        n_iter_no_change=epochs,
        random_state=0,
        **shared,
    )
    return {
        OURS: lambda: mlp.fit(
            x, y, hidden, output="softmax", epochs=epochs, learning_rate=0.1, **shared
        ),
        "scikit-learn": lambda: peer.fit(x, y),
    }, accuracy


def restricted_machine():
    images = (datasets.digits()[0] >= 8).astype(float)
    shared = {"batch_size": 32, "learning_rate": 0.1}

    def ours():
        fitted = rbm.fit(images, 16, epochs=30, decay=False, **shared).machine
        return fitted.T, fitted.hidden_bias, fitted.visible_bias

    def theirs():
        peer = BernoulliRBM(16, n_iter=30, random_state=0, **shared).fit(images)
        return peer.components_, peer.intercept_hidden_, peer.intercept_visible_

    def log_likelihood(parameters):
        T, b, c = parameters
        x = machine.states(16)
        log_z = logsumexp(x @ b + np.logaddexp(0, x @ T + c).sum(axis=1))
        scores = images @ c + np.logaddexp(0, images @ T.T + b).sum(axis=1)
        return f"log P = {scores.mean() - log_z:.2f}"

    return {OURS: ours, "scikit-learn": theirs}, log_likelihood


def support_vectors():
    images, labels = datasets.digits()
    x, y, accuracy = digit_split(images, labels % 2)
    return {
        OURS: lambda: svm.fit(x, y, c=1, kernel=svm.gaussian_kernel(0.256)),
        "scikit-learn": lambda: SVC(C=1, gamma=0.256).fit(x, y),
    }, accuracy


WORK = {
    "Binary regression, 200 × 3": lambda: binary_regression(200, 3),
    "Least squares, 200 × 3": lambda: least_squares(200, 3),
    "Binary regression, 100,000 × 20": lambda: binary_regression(100_000, 20),
    "Least squares, 100,000 × 20": lambda: least_squares(100_000, 20),
    "L1 regression, 5,000 × 10": lambda: least_absolute(5000, 10),
    "Backpropagation, 8×8 digits": lambda: backpropagation(datasets.digits(), 32, 40),
    "Backpropagation, MNIST": lambda: backpropagation(datasets.mnist(), 100, 5),
    "RBM, 8×8 digits": restricted_machine,
    "Gaussian-kernel SVM, 8×8 digits": support_vectors,
}


def race(solvers, rounds=9):
    """Each solver's result, and its median time a call over interleaved rounds."""
    results, calls, times = {}, {}, {name: [] for name in solvers}
    for name, solve in solvers.items():
        results[name] = solve()
        calls[name] = max(1, int(0.05 / seconds(solve, 1)))
    for _ in range(rounds):
        for name, solve in solvers.items():
            times[name].append(seconds(solve, calls[name]))
    return results, {name: np.median(values) for name, values in times.items()}


def seconds(solve, calls):
    start = time.perf_counter()
    for _ in range(calls):
        solve()
    return (time.perf_counter() - start) / calls


def rows():
    yield "Work", "Ours", "Fastest peer", "Speed-up"
    ratios = []
    for title, prepare in WORK.items():
        solvers, quality = prepare()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="sklearn|statsmodels")
            results, times = race(solvers)
        peer = min(set(times) - {OURS}, key=times.get)
        ours, theirs = (
            f"{1000 * times[name]:.3g} ms; {quality(results[name])}"
            for name in (OURS, peer)
        )
        ratios.append(times[peer] / times[OURS])
        yield title, ours, f"{peer}: {theirs}", f"{ratios[-1]:.2f}×"
    yield "Geometric mean", "", "", f"{statistics.geometric_mean(ratios):.2f}×"

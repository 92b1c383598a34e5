"""Writes tests/pairs/any_scalar.txt: 55 digits of each case, and of its derivative, from mpmath."""

from collections.abc import Callable
from pathlib import Path

from mpmath import mp, mpf

mp.dps = 80
ROWS = [mp.matrix(row) for row in ([1, 2], [0.5, -1], [3, 0.25])]


def log_beta(*shapes: mpf) -> mpf:
    return mp.fsum(map(mp.loggamma, shapes)) - mp.loggamma(mp.fsum(shapes))


def log_gamma_2(x: mpf) -> mpf:
    return mp.log(mp.pi) / 2 + mp.loggamma(x) + mp.loggamma(x - 0.5)


def psi(t: mpf) -> mp.matrix:
    return mp.matrix([[4 * t, t], [t, 5]])


def dirichlet(alpha: list[mpf], x: list[float]) -> mpf:
    return mp.fsum((a - 1) * mp.log(p) for a, p in zip(alpha, x)) - log_beta(*alpha)


def normal(mean: mp.matrix, sigma: mp.matrix, x: mp.matrix) -> mpf:
    return -(mp.log(mp.det(2 * mp.pi * sigma)) + ((x - mean).T * sigma**-1 * (x - mean))[0]) / 2


def student(dof: mpf, location: mp.matrix, shape: mp.matrix, x: mp.matrix) -> mpf:
    power = (dof + len(x)) / 2
    distance = ((x - location).T * shape**-1 * (x - location))[0]
    gammas = mp.loggamma(power) - mp.loggamma(dof / 2)
    return gammas - mp.log(mp.det(mp.pi * dof * shape)) / 2 - power * mp.log1p(distance / dof)


def inv_gamma(a: mpf, b: mpf, x: float) -> mpf:
    return a * mp.log(b) - mp.loggamma(a) - (a + 1) * mp.log(x) - b / x


def inv_wishart(dof: mpf, scale: mp.matrix, x: mp.matrix) -> mpf:
    product = scale * x**-1
    powers = dof * mp.log(mp.det(scale / 2)) - (dof + 3) * mp.log(mp.det(x))
    return (powers - product[0, 0] - product[1, 1]) / 2 - log_gamma_2(dof / 2)


def evidence(alpha: mpf, scale: mp.matrix, gamma: mpf, delta: mp.matrix, rows: list[mp.matrix]) -> mpf:
    """By the chain rule, one predictive at a time."""
    total = mpf(0)
    for x in rows:
        dof = alpha - len(x) + 1
        total += student(dof, delta, scale * (gamma + 1) / (gamma * dof), x)
        scale = scale + (x - delta) * (x - delta).T * gamma / (gamma + 1)
        alpha, gamma, delta = alpha + 1, gamma + 1, (gamma * delta + x) / (gamma + 1)
    return total


def one(x: mpf) -> mp.matrix:
    return mp.matrix([x])


SIGMA = mp.matrix([[2, -0.5], [-0.5, 1]])
CASES: dict[str, Callable[[mpf], mpf]] = {
    "Bernoulli": lambda t: mp.log(1 - t / 4),
    "Categorical": lambda t: mp.log(t / (t + 3)),
    "Beta": lambda t: dirichlet([t, 1000 * t], [0.125, 0.875]),
    "Dirichlet": lambda t: dirichlet([t, t / 8, mpf(3)], [0.25, 0.25, 0.5]),
    "Gamma": lambda t: inv_gamma(t, t * t, 2) + mp.log(4),
    "Normal": lambda t: normal(one(t), one(t * t), one(3)),
    "StudentT": lambda t: student(t, one(1), one(t * t), one(3)),
    "NormInvGamma": lambda t: inv_gamma(t, 2 * t, 2) + normal(one(t), one(2 / t), one(3)),
    "MultivariateNormal": lambda t: normal(mp.matrix([t, 1]), psi(t), ROWS[0]),
    "NormInvWishart": lambda t: inv_wishart(3 * t, psi(t), SIGMA) + normal(mp.matrix([t, 1]), SIGMA / t, ROWS[0]),
    "Bernoulli.evidence": lambda t: log_beta(t + 2, 2 * t + 1) - log_beta(t, 2 * t),
    "Categorical.evidence": lambda t: log_beta(t + 1, t / 8, 5) - log_beta(t, t / 8, 3),
    "MultivariateBernoulli.evidence": lambda t: log_beta(t + 2, 2) + log_beta(2, t + 1) - log_beta(t, 2) - log_beta(1, t),
    "Normal.evidence": lambda t: evidence(2 * t, one(4 * t), t, one(t), [one(x[0]) for x in ROWS]),
    "MultivariateNormal.evidence": lambda t: evidence(3 * t, psi(t), t, mp.matrix([t, 1]), ROWS),
}

if __name__ == "__main__":
    lines = [
        f"{name} {at} {mp.nstr(case(mpf(at)), 55)} {mp.nstr(mp.diff(case, at), 20)}\n"
        for name, case in CASES.items()
        for at in (0.75, 1, 2.5)
    ]
    (Path(__file__).resolve().parents[1] / "tests/pairs/any_scalar.txt").write_text("".join(lines))

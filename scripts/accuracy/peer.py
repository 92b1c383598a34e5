"""SciPy's answers to the same cases."""

import math
import warnings
from collections.abc import Callable

import numpy as np
from scipy import stats

from cases import Case, Input
from matrix_points import Triangle

# By subject: the number of parameters, and the distribution that they give.
_DISTRIBUTIONS: dict[str, tuple[int, Callable[..., object]]] = {
    "Bernoulli": (1, stats.bernoulli),
    "Beta": (2, stats.beta),
    "Gamma": (2, lambda shape, rate: stats.gamma(shape, scale=1 / rate)),
    "Gamma(Scale)": (2, lambda shape, scale: stats.gamma(shape, scale=scale)),
    "InvGamma": (2, lambda shape, scale: stats.invgamma(shape, scale=scale)),
    "Normal": (2, lambda mean, variance: stats.norm(mean, math.sqrt(variance))),
    "Normal(StdDev)": (2, stats.norm),
    "StudentT": (3, stats.t),
    "Poisson": (1, stats.poisson),
    "Binomial": (2, stats.binom),
    "NegativeBinomial": (2, stats.nbinom),
    "Exponential": (1, lambda rate: stats.expon(scale=1 / rate)),
    "Lomax": (2, lambda shape, scale: stats.lomax(shape, scale=scale)),
    "Multinomial": (2, stats.multinomial),
    "Dirichlet": (1, stats.dirichlet),
    "MultivariateNormal": (2, stats.multivariate_normal),
    "MultivariateStudentT": (3, lambda dof, at, shape: stats.multivariate_t(at, shape, dof)),
    "Wishart": (2, stats.wishart),
    "InvWishart": (2, stats.invwishart),
}
if hasattr(stats, "normal_inverse_gamma"):
    _DISTRIBUTIONS["NormInvGamma"] = (4, lambda a, b, g, d: stats.normal_inverse_gamma(d, g, a, b))

_METHODS = {
    "log_pdf": ("logpmf", "logpdf"),
    "entropy": ("entropy",),
    "cdf": ("cdf",),
    "survival": ("sf",),
    "log_cdf": ("logcdf",),
    "log_survival": ("logsf",),
    "quantile": ("ppf",),
}


def _argument(value: Input) -> object:
    return value.full() if isinstance(value, Triangle) else np.array(value)[()]


def scipy_score(case: Case) -> float | None:
    """None where SciPy lacks the function or refuses the input."""
    if case.subject not in _DISTRIBUTIONS or case.function not in _METHODS:
        return None
    # SciPy would add up every count.
    if case.function == "entropy" and case.subject.endswith(("Poisson", "Binomial")):
        return None
    parameters, make = _DISTRIBUTIONS[case.subject]
    arguments = [_argument(value) for value in case.inputs]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            frozen = make(*arguments[:parameters])
            for name in _METHODS[case.function]:
                if hasattr(frozen, name):
                    return case.score(
                        np.asarray(getattr(frozen, name)(*arguments[parameters:])).item()
                    )
        except (ValueError, ArithmeticError, np.linalg.LinAlgError):
            pass
    return None

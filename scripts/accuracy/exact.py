"""The working precision, and the special functions that every reference shares."""

from functools import lru_cache
from typing import TypeAlias

from mpmath import mp, mpf

# Differences of log-gammas at 1e12 cancel 50 bits, the complement of a tail up to 90 and a
# sensitivity 100. That leaves more than a long double's 64.
mp.prec = 320

Real: TypeAlias = mpf
Vector: TypeAlias = tuple[Real, ...]

HALF = mpf(0.5)
LOG_TWO = mp.log(2)
LOG_PI = mp.log(mp.pi)
LOG_TWO_PI = LOG_TWO + LOG_PI

# What a reference returns where the quantity does not exist. Such points are left out.
UNDEFINED = mp.nan


@lru_cache(maxsize=1024)
def log_gamma(x: Real) -> Real:
    return mp.loggamma(x)


@lru_cache(maxsize=1024)
def digamma(x: Real) -> Real:
    return mp.digamma(x)


def log_beta(*shapes: Real) -> Real:
    return mp.fsum(map(log_gamma, shapes)) - log_gamma(mp.fsum(shapes))


def log_gamma_d(size: int, x: Real) -> Real:
    return size * (size - 1) * LOG_PI / 4 + mp.fsum(log_gamma(x - HALF * i) for i in range(size))


def digamma_d(size: int, x: Real) -> Real:
    return mp.fsum(digamma(x - HALF * i) for i in range(size))


def x_log_x(x: Real) -> Real:
    return x * mp.log(x) if x else x

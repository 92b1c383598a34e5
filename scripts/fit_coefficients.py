"""Prints the approximation coefficients of simd/elementary.hpp and math/gamma.hpp.

Each fit interpolates at Chebyshev nodes, which is within a small factor of minimax.
"""

from collections.abc import Callable

import mpmath as mp

Function = Callable[[mp.mpf], mp.mpf]


def evaluate(coefficients: list[mp.mpf], x: mp.mpf) -> mp.mpf:
    """A polynomial given from its constant term up."""
    return mp.polyval(coefficients[::-1], x)


def fit(name: str, f: Function, span: tuple[float, float], terms: int, poles: int = 0) -> None:
    """Fits a numerator of `terms` coefficients over a denominator of degree `poles`."""
    low, high = span
    count = terms + poles
    nodes = [low + (high - low) * mp.cospi(mp.mpf(2 * k + 1) / (4 * count)) ** 2 for k in range(count)]
    rows = [[x**k for k in range(terms)] + [-f(x) * x**k for k in range(1, poles + 1)] for x in nodes]
    solution = list(mp.lu_solve(mp.matrix(rows), mp.matrix([f(x) for x in nodes])))
    top, bottom = solution[:terms], [mp.mpf(1)] + solution[terms:]
    grid = [low + (high - low) * (k + mp.mpf(0.5)) / 1000 for k in range(1000)]
    error = max(abs(evaluate(top, x) / evaluate(bottom, x) - f(x)) for x in grid)
    print(f"{name}: absolute error {mp.nstr(error, 2)}")
    for part in [top, bottom] if poles else [top]:
        print("  ", ", ".join(repr(float(c)) for c in part))


def stirling_remainder_times_x(t: mp.mpf) -> mp.mpf:
    """x (log Gamma(x) - Stirling's formula), at x = 1 / t."""
    x = 1 / t
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def main() -> None:
    """Prints every table, for double and then for float."""
    mp.mp.dps = 80
    root = mp.sqrt
    for atanh, exp, sin, cos in [(8, 11, 7, 8), (3, 5, 4, 4)]:
        fit("(2 atanh(s) - 2 s) / s^3 in s^2", lambda z: 2 * (mp.atanh(root(z)) / root(z) - 1) / z, (0, 0.0405), atanh)
        fit("(exp(r) - 1 - r) / r^2", lambda r: (mp.expm1(r) - r) / r**2, (-0.3466, 0.3467), exp)
        fit("sin(pi t / 2) / t in t^2", lambda z: mp.sinpi(root(z) / 2) / root(z), (0, 0.25), sin)
        fit("cos(pi t / 2) in t^2", lambda z: mp.cospi(root(z) / 2), (0, 0.25), cos)
    fit("Stirling's remainder times x, in 1 / x", stirling_remainder_times_x, (0, 1), 9, 9)


if __name__ == "__main__":
    main()

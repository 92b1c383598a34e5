#pragma once

#include <algorithm>
#include <concepts>
#include <type_traits>

#include "conjugacy/calculus/detail/line_average.hpp"
#include "conjugacy/calculus/detail/masses.hpp"

namespace conjugacy {

/// A Monte Carlo mean. Both members have the shape of the function's result.
template <class T>
struct Estimate {
  T value;
  T standard_error;
};

namespace detail {

template <Scalar T, Discrete D, class F>
Average<T> discrete_average(const D& d, const F& f, T tolerance) {
  for (const int depth : tail_depths) {
    const Masses<T> table("expectation", d, static_cast<T>(depth));
    Compensated<T> sum;
    T size = 0;
    T edges = 0;
    for (Count k = table.first; k < table.end(); ++k) {
      const auto x = static_cast<typename D::value_type>(k);
      const Average<T> term = table.at(k) > 0 ? require_finite_at(f(x), x) : Average<T>{};
      sum += term.value * table.at(k);
      size += term.size * table.at(k);
      const bool is_cut = (k == table.first && d.log_cdf(k - 1) > -infinity<T>) ||
                          (k + 1 == table.end() && d.log_survival(k) > -infinity<T>);
      edges += is_cut ? std::max(term.size * table.at(k), size == 0 ? smallest_normal<T> : 0) : 0;
    }
    if (edges * static_cast<T>(table.mass.size()) <= tolerance * size ||
        (size == 0 && depth == tail_depths.back())) {
      return {sum.value(), size};
    }
  }
  diverges("expectation");
}

template <class D>
concept Mixed = requires(const D& d) { d.components(); };

/// A distribution of one number whose mean of any function can be computed.
template <class D>
concept Integrable = Number<typename D::value_type> && (HasLine<D> || Discrete<D> || Mixed<D> ||
                                                        requires(const D& d) { d.quantile(0.5); });

/// The number that a function is given: a label or a count as it is, and a real in at least
/// `double`.
template <Integrable D>
using Argument = std::conditional_t<std::integral<typename D::value_type>, typename D::value_type,
                                    Wide<typename D::scalar_type>>;

template <Scalar T, Integrable D, std::invocable<Argument<D>> F>
Average<T> average(const D& d, const F& f, T tolerance) {
  using W = Wide<typename D::scalar_type>;
  const auto on_line = [&](const Line<W>& line, const auto& argument) {
    const auto g = [&](W x) {
      const Average<T> y = f(argument(x));
      return Average<W>{narrow<W>(y.value), narrow<W>(y.size)};
    };
    const Average<W> result = LineAverage<W, decltype(g)>(line, g, narrow<W>(tolerance))();
    return Average<T>{result.value, result.size};
  };
  if constexpr (Mixed<D>) {
    Average<T> total;
    d.for_each_component([&](T weight, const auto& component) {
      const Average<T> part = average(component, f, tolerance);
      total = {total.value + weight * part.value, total.size + weight * part.size};
    });

    return total;
  } else if constexpr (HasLine<D>) {
    return on_line(d.line(), std::identity{});
  } else if constexpr (Discrete<D>) {
    return discrete_average(d, f, tolerance);
  } else {  // the quantile of a uniform variate
    return on_line(Line<W>::beta(1, 1), [&](W u) {
      return static_cast<Argument<D>>(d.quantile(std::min(u, 1 - epsilon<W> / 2)));
    });
  }
}

/// Quadrature stops at this share of E|f|, or sooner if one of the types is `float`.
template <Scalar T, class... Types>
inline constexpr T tolerance_for =
    static_cast<T>((std::same_as<Types, float> || ...) ? 4e-6 : 1e-11);

}  // namespace detail

/// E[f(X)], for a distribution of one number: a sum, or adaptive quadrature. It is good to 9 digits
/// of E|f(X)|, and is a `std::domain_error` where it does not converge.
template <detail::Integrable D, std::invocable<detail::Argument<D>> F>
[[nodiscard]] Wide<typename D::scalar_type> expectation(const D& d, const F& f) {
  using T = Wide<typename D::scalar_type>;
  using X = detail::Argument<D>;
  const auto term = [&](X x) { return detail::Average<T>::of(static_cast<T>(f(x))); };
  return detail::average(
             d, term, detail::tolerance_for<T, typename D::scalar_type, std::invoke_result_t<F, X>>)
      .value;
}

/// E[f(X, Y)], for independent X and Y.
template <detail::Integrable A, detail::Integrable B,
          std::invocable<detail::Argument<A>, detail::Argument<B>> F>
[[nodiscard]] auto expectation(const A& a, const B& b, const F& f) {
  using T = Wide<std::common_type_t<typename A::scalar_type, typename B::scalar_type>>;
  using X = detail::Argument<A>;
  using Y = detail::Argument<B>;
  constexpr T tolerance = detail::tolerance_for<T, typename A::scalar_type, typename B::scalar_type,
                                                std::invoke_result_t<F, X, Y>>;
  const auto given = [&](X x) {
    return detail::average(
        b, [&](Y y) { return detail::Average<T>::of(static_cast<T>(f(x, y))); }, tolerance / 4);
  };
  return detail::average(a, given, 16 * tolerance).value;
}

/// E[f(X)] from n draws, for any distribution. f returns a number, or an Eigen vector or matrix.
template <Distribution D, std::invocable<typename D::value_type> F, Engine G, std::integral Size>
[[nodiscard]] auto expectation(const D& d, const F& f, G& rng, Size n) {
  using T = Wide<typename D::scalar_type>;
  constexpr bool single = Number<std::invoke_result_t<F, typename D::value_type>>;
  if (n < 2) {
    detail::fail(ErrorKind::invalid_argument, "expectation: n is ", n, ", but must be at least 2");
  }
  const auto draw = [&] {
    const typename D::value_type x = d.sample(rng);
    if constexpr (single) {
      return Vector<T, 1>::Constant(static_cast<T>(f(x))).eval();
    } else {
      return f(x).template cast<T>().matrix().eval();
    }
  };
  auto mean = draw();
  decltype(mean) scatter = 0 * mean;
  for (Size i = 1; i < n; ++i) {  // Welford's update
    auto gap = draw();
    detail::require_size({"expectation", "a result of the function"}, gap.size(), mean.size());
    gap -= mean;
    mean += gap / static_cast<T>(i + 1);
    scatter += gap.cwiseAbs2() * (static_cast<T>(i) / static_cast<T>(i + 1));
  }
  if (!scatter.allFinite()) {
    detail::fail(ErrorKind::domain_error,
                 "expectation: the function, or its square, is not finite at some draw");
  }
  scatter = (scatter / static_cast<T>(n - 1) / static_cast<T>(n)).cwiseSqrt();
  if constexpr (single) {
    return Estimate<T>{mean[0], scatter[0]};
  } else {
    return Estimate<decltype(mean)>{mean, scatter};
  }
}

}  // namespace conjugacy

#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <tuple>

#include "conjugacy/core/concepts.hpp"
#include "conjugacy/core/fields.hpp"
#include "conjugacy/distributions/detail/line.hpp"
#include "conjugacy/math/boost.hpp"
#include "conjugacy/math/counts.hpp"

namespace conjugacy {

/// A closed interval.
template <Number T = double>
struct Interval {
  T lower;
  T upper;

  static constexpr const char* name = "Interval";
  /// The members, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"lower">(lower), field<"upper">(upper)};
  }
};

namespace detail {

template <class D>
concept HasQuantile = Distribution<D> && requires(const D& d) { d.quantile(0.5); };

template <Scalar T>
T require_mass(const char* owner, T mass) {
  return require(mass > 0 && mass <= 1, {owner, "the mass"}, mass, "in (0, 1], such as 0.95");
}

/// The shortest run of counts is the most probable of its length, which slides to where the
/// masses at its two ends cross.
template <HasQuantile D, Scalar T>
Interval<typename D::value_type> shortest_counts(const D& d, T mass, Count longest) {
  const auto mode = static_cast<Count>(d.mode());
  const auto start_of = [&](Count span) {
    return first_count_where(mode - span / 2, [&](Count k) {
      return k >= mode || (k + span >= mode && d.log_pdf(k) >= d.log_pdf(k + span + 1));
    });
  };
  const Count span = first_count_where(longest, [&](Count tried) {
    const Count start = start_of(tried);
    return tried >= longest || d.cdf(start - 1) + d.survival(start + tried) <= 1 - mass;
  });
  return {static_cast<typename D::value_type>(start_of(span)),
          static_cast<typename D::value_type>(start_of(span) + span)};
}

}  // namespace detail

/// The interval that leaves the same probability in each tail.
template <detail::HasQuantile D>
[[nodiscard]] Interval<typename D::value_type> credible_interval(
    const D& d, Wide<typename D::scalar_type> mass = 0.95) {
  const auto tail = (1 - detail::require_mass("credible_interval", mass)) / 2;
  return {d.quantile(tail), d.quantile(1 - tail)};
}

/// The shortest interval with this mass, for a density with one peak. A monotone density reaches
/// its boundary, a flat one gets the central interval, and a U-shaped one is an error.
template <detail::HasQuantile D>
  requires requires(const D& d) { d.mode(); } && (!requires(const D& d) { d.probabilities(); })
[[nodiscard]] Interval<typename D::value_type> highest_density_interval(
    const D& d, Wide<typename D::scalar_type> mass = 0.95) {
  using T = Wide<typename D::scalar_type>;
  using Value = typename D::value_type;
  constexpr const char* owner = "highest_density_interval";
  const T rest = 1 - detail::require_mass(owner, mass);
  const Interval<Value> central = credible_interval(d, mass);
  const Interval<Value> support = credible_interval(d, 1);
  const T at_lowest = d.log_pdf(support.lower);
  const T at_highest = d.log_pdf(support.upper);
  const T inside = d.log_pdf(support.lower / 2 + support.upper / 2);
  const T rounding = 16 * detail::epsilon<typename D::scalar_type>;
  if (std::min(at_lowest, at_highest) > inside + rounding) {
    detail::fail(
        ErrorKind::domain_error, owner,
        ": the density is U-shaped, so its highest parts are two intervals, one at each end");
  }
  if (rest == 0 || abs(at_lowest - inside) + abs(at_highest - inside) <= 2 * rounding) {
    return central;
  }
  if constexpr (std::integral<Value>) {
    return detail::shortest_counts(d, mass, central.upper - central.lower);
  } else {
    // z is the log odds of the two tails, so that either can be tiny.
    const auto ends = [&](T z) {
      return Interval<Value>{d.quantile(rest / (1 + exp(-z))), d.quantile(1 - rest / (1 + exp(z)))};
    };
    const auto imbalance = [&](T z) {
      const auto [lower, upper] = ends(z);
      const T at_lower = d.log_pdf(lower);
      const T at_upper = d.log_pdf(upper);
      return at_lower == at_upper ? 0 : std::clamp<T>(at_lower - at_upper, -1000, 1000);
    };
    constexpr T far = 700;
    const T low = at_lowest == detail::infinity<T> ? 1 : imbalance(-far);
    const T high = at_highest == detail::infinity<T> ? -1 : imbalance(far);
    if (low == 0 && high == 0) {  // narrower than the spacing of the numbers
      return central;
    }
    if (low >= 0 || high <= 0) {
      return ends(low >= 0 && high > 0 ? -detail::infinity<T> : detail::infinity<T>);
    }
    return ends(detail::find_root(imbalance, -far, far, low, high, 64 * detail::epsilon<T>));
  }
}

}  // namespace conjugacy

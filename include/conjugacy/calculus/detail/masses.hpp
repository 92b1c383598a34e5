// The probabilities of a discrete scalar distribution, listed.
#pragma once

#include <concepts>
#include <cstdint>
#include <ranges>

#include "conjugacy/batch/density.hpp"
#include "conjugacy/math/counts.hpp"

namespace conjugacy::detail {

template <class D>
concept Discrete =
    Distribution<D> && std::integral<typename D::value_type> && requires(const D& d) {
      d.log_cdf(0);
      d.log_survival(0);
    };

/// The most values that a sum may run over.
inline constexpr Count most_terms = Count{1} << 24;

/// Every value of a discrete distribution, but for tails of mass exp(-depth).
template <Scalar T>
struct Masses {
  Count first;
  Vector<T> mass;

  template <Discrete D>
  Masses(const char* owner, const D& d, T depth) {
    const auto guess = static_cast<Count>(d.quantile(0.5));
    first = first_count_where(guess, [&](Count k) { return d.log_cdf(k) > -depth; });
    const Count last =
        first_count_where(guess, [&](Count k) { return d.log_survival(k) <= -depth; });
    require(last - first < most_terms, {owner, "the number of values to sum"}, last - first + 1,
            "at most 2^24");
    mass.resize(last - first + 1);
    log_pdf_into(d, std::views::iota(Index{first}, Index{last + 1}), mass);
    std::transform(mass.begin(), mass.end(), mass.begin(), [](T x) { return exp(x); });
  }

  [[nodiscard]] Count end() const { return first + mass.size(); }
  [[nodiscard]] T at(Count k) const { return k >= first && k < end() ? mass[k - first] : 0; }
};

}  // namespace conjugacy::detail

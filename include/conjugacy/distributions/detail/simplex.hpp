#pragma once

#include <algorithm>

#include "conjugacy/core/error.hpp"
#include "conjugacy/math/compensated.hpp"
#include "conjugacy/math/gamma.hpp"

// Formulas shared by Beta and Dirichlet, whose shapes are `shape(i)` for i below `size`.

namespace conjugacy::detail {

/// A sum of positive numbers that can also give the sum of all but one, with every digit.
template <Scalar T>
class Total {
 public:
  template <std::invocable<Index> F>
  Total(Index size, const F& term) {
    for (Index i = 0; i < size; ++i) {
      const auto x = static_cast<T>(term(i));
      // In a tie each is still taken once, which matters for numbers that carry derivatives.
      others_ += std::min(x, largest_);
      largest_ = std::max(largest_, x);
    }
  }

  [[nodiscard]] T all() const { return largest_ + others_.value(); }
  [[nodiscard]] Compensated<T> exactly() const { return others_ + Compensated<T>{largest_}; }
  [[nodiscard]] T without(T term) const { return (largest_ - term) + others_.value(); }

 private:
  T largest_ = 0;
  Compensated<T> others_;
};

/// The entropy of a Dirichlet distribution: minus its log density at the mean, plus how far each
/// E[log x_i] lies below the logarithm of the mean.
template <Scalar T, std::invocable<Index> F>
T simplex_entropy(Index size, const F& shape) {
  const Total<T> total(size, shape);
  const T n = total.all();
  const T deficit = digamma_deficit(n);
  return accurate_sum<T>(size + 1, [&](Index i) {
    if (i == size) {
      return log_gamma_peak(n);
    }
    const auto a = static_cast<T>(shape(i));
    const T at_mean = is_positive_normal(a / n) ? log_peak_density(a, a / n)
                                                : log_gamma_peak(a) - log_quotient(a, n);
    return (a - 1) * (digamma_deficit(a) - deficit) - at_mean;
  });
}

/// The mode of a beta distribution, if it has just one.
template <Scalar T>
T beta_mode(Parameter mode, T alpha, T beta) {
  if (alpha > 1 && beta > 1) {
    return (alpha - 1) / ((alpha - 1) + (beta - 1));
  }
  if (alpha < 1 && beta < 1) {
    undefined(mode, "shapes ", alpha, " and ", beta, " give a pole at both 0 and 1");
  }
  if (alpha == beta) {
    undefined(mode, "shapes 1 and 1 give a flat density");
  }
  return alpha < beta ? 0 : 1;
}

/// The variance of a beta distribution, or of one coordinate of a Dirichlet.
template <Scalar T>
T beta_variance(T alpha, T beta) {
  const T n = alpha + beta;
  return alpha / n * (beta / n) / (n + 1);
}

}  // namespace conjugacy::detail

#pragma once

#include "conjugacy/distributions/detail/simplex.hpp"
#include "conjugacy/distributions/detail/vector_point.hpp"
#include "conjugacy/random/sampler.hpp"

namespace conjugacy::detail {

/// The log density at the mean m, plus the sum of (alpha_k - 1) log(x_k / m_k).
template <Scalar T, int D>
class DirichletKernel {
  using W = Wide<T>;

 public:
  T constant;

  template <Scalar Real>
  DirichletKernel(const Vector<Real, D>& alpha, W total)
      : powers_(alpha.size(),
                [&](Index k) {
                  const W& a = alpha[k];
                  return Power<T>{narrow<T>(a - 1),
                                  std::max(narrow<T>(a / total), 4 * smallest_normal<T>)};
                }),
        degree_(narrow<T>(total - static_cast<W>(alpha.size()))),
        rounding_(4 * static_cast<T>(alpha.size()) *
                  std::max<T>(epsilon<Real>, static_cast<T>(epsilon<double>))),
        tolerance_(narrow<T>(simplex_tolerance(alpha.size()))) {
    const Index size = alpha.size();
    // The rounded means do not sum to 1 exactly, and a huge total magnifies the difference.
    const W surplus =
        accurate_sum<W>(size + 1, [&](Index k) { return k < size ? powers_[k].anchor : -1; });
    constant = narrow<T>(total * surplus + accurate_sum<W>(size + 1, [&](Index k) {
                           if (k == size) {
                             return -log_gamma_peak(total);
                           }
                           const W& a = alpha[k];
                           const W m = powers_[k].anchor;
                           return log_peak_density(a, m) +
                                  (m == a / total ? 0 : gamma_deviance(a, m * total));
                         }));
  }

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows) const {
    return log_powers(rows) +
           rows.sum([&](const Row<V>& x) CONJUGACY_INLINE_LAMBDA { return off_simplex(x); });
  }

  template <Lanes V, int N>
  [[nodiscard]] CONJUGACY_INLINE V log_powers(const Rows<V, N>& rows) const {
    V sum = T{0};
    for (Index k = 0; k < powers_.size(); ++k) {
      sum = sum + rows.sum_log(powers_[k], k);
    }
    return sum;
  }

  /// NaN off the simplex. A point that sums to 1 only to the precision of `float` is scored as if
  /// scaled onto it, since huge shapes would magnify the miss.
  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE V off_simplex(const Row<V>& x) const {
    V miss = T{-1};
    for (Index k = 0; k < powers_.size(); ++k) {
      miss = miss + x[k];
    }
    const V scaling = miss * mul_add(miss, degree_ / 2, -degree_);
    return select(abs(miss) < tolerance_, select(abs(miss) < rounding_, V(T{0}), scaling),
                  not_a_number<T>);
  }

 private:
  PerCoordinate<Power<T>, D> powers_;
  T degree_;
  T rounding_;
  T tolerance_;
};

/// Gamma variates over their sum. Their log boosts are shifted so that the largest is 0.
template <Scalar T>
struct DirichletSampler {
  const T* alpha;
  Index size;
  bool is_boosted;

  [[nodiscard]] Index variates() const { return is_boosted ? 2 * size : size; }

  void draw(VariateSource auto& source) const {
    for (Index k = 0; k < size; ++k) {
      source.gamma(k, alpha[k]);
      if (is_boosted) {
        source.log_boost(size + k, alpha[k]);
      }
    }
  }

  template <Lanes V>
  CONJUGACY_INLINE void operator()(Cells<V> in, Cells<V> out) const {
    if (is_boosted) {
      V top = in[size];
      for (Index k = 1; k < size; ++k) {
        top = detail::max(top, in[size + k]);
      }
      for (Index k = 0; k < size; ++k) {
        in.set(k, times_exp(in[k], in[size + k] - top));
      }
    }
    V total = T{0};
    V lost = T{0};  // Kahan's sum, so that a draw of any size is on the simplex to a few ulps
    for (Index k = 0; k < size; ++k) {
      const V term = in[k] - lost;
      const V next = total + term;
      lost = (next - total) - term;
      total = next;
    }
    const V inverse = T{1} / total;
    for (Index k = 0; k < size; ++k) {
      out.set(k, size == 1 ? V(T{1}) : inside_unit_interval(in[k] * inverse));
    }
  }
};

}  // namespace conjugacy::detail

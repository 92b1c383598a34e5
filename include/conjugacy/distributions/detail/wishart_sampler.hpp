#pragma once

#include "conjugacy/distributions/detail/gamma_kernel.hpp"
#include "conjugacy/math/positive_definite.hpp"

namespace conjugacy::detail {

/// Calls `finish(i, sum)` for i from `first` to `last`, with the sum of a(i, k) b(k) over k below
/// `count(i)`, which does not fall as i grows. Four sums run side by side, and share each b(k).
template <Lanes V, std::invocable<Index> Length, std::invocable<Index, Index> A,
          std::invocable<Index> B, std::invocable<Index, V> Finish>
CONJUGACY_INLINE void for_each_dot(Index first, Index last, const Length& count, const A& a,
                                   const B& b, const Finish& finish) {
  const auto rest = [&](Index i, Index from, V sum) CONJUGACY_INLINE_LAMBDA {
    for (Index k = from; k < count(i); ++k) {
      sum = mul_add(b(k), a(i, k), sum);
    }
    finish(i, sum);
  };
  Index i = first;
  for (; (last - i) % 4 != 0; ++i) {
    rest(i, 0, Lane<V>{0});
  }
  for (; i < last; i += 4) {
    const V zero = Lane<V>{0};
    std::array sums{zero, zero, zero, zero};
    const Index shared = count(i);
    for (Index k = 0; k < shared; ++k) {
      const V factor = b(k);
      CONJUGACY_UNROLL
      for (Index r = 0; r < 4; ++r) {
        sums.data()[r] = mul_add(factor, a(i + r, k), sums.data()[r]);
      }
    }
    CONJUGACY_UNROLL
    for (Index r = 0; r < 4; ++r) {
      rest(i + r, shared, sums.data()[r]);
    }
  }
}

/// Draws X = F F' by Bartlett's decomposition. B is lower triangular, with chi variates on its
/// diagonal and normal ones below; F is L B for the Wishart, and L B^-1 for its inverse, whose
/// degrees of freedom run the other way along the diagonal. A row of the result is X, column by
/// column.
template <Scalar T, Orientation Way, int D>
struct WishartSampler {
  static constexpr bool inverse = Way == Orientation::inverse;
  T dof;
  AffineMap<T> scale;

  // The variates are: the diagonal, two log boosts, B below its diagonal by columns, and F by rows.
  [[nodiscard]] CONJUGACY_INLINE Index size() const { return D > 0 ? D : scale.size; }
  [[nodiscard]] CONJUGACY_INLINE Index below(Index i, Index j) const {
    return size() + 2 + j * (2 * size() - j - 1) / 2 + (i - j - 1);
  }
  [[nodiscard]] CONJUGACY_INLINE Index factor(Index i, Index j) const {
    return size() * (size() + 1) / 2 + 2 + i * (i + 1) / 2 + j;
  }
  [[nodiscard]] CONJUGACY_INLINE Index variates() const { return factor(size(), 0); }

  /// The r-th smallest shape and its place on the diagonal. Only the first two can be below 1.
  [[nodiscard]] CONJUGACY_INLINE T shape(Index r) const {
    return (dof - static_cast<T>(size() - 1 - r)) / 2;
  }
  [[nodiscard]] CONJUGACY_INLINE Index place(Index r) const { return inverse ? r : size() - 1 - r; }

  void draw(VariateSource auto& source) const {
    for (Index r = 0; r < size(); ++r) {
      source.gamma(place(r), shape(r));
      if (shape(r) < 1) {
        source.log_boost(size() + r, shape(r));
      }
    }
    source.normals(size() + 2, size() * (size() - 1) / 2);
  }

  template <Lanes V>
  CONJUGACY_INLINE void operator()(Cells<V> in, Cells<V> out) const {
    for (Index r = 0; r < size(); ++r) {
      const V g = in[place(r)];
      const V chi = sqrt(inside_positive((shape(r) < 1 ? times_exp(g, in[size() + r]) : g) * T{2}));
      in.set(place(r), inverse ? T{1} / chi : chi);
    }
    make_factor(in);
    const T nudge = diagonal_nudge<T>(size());
    for (Index j = 0; j < size(); ++j) {
      for_each_dot<V>(
          j, size(), [j](Index) { return j + 1; }, factor_entries(in, 0),
          [row = in.from(factor(j, 0))](Index k) CONJUGACY_INLINE_LAMBDA { return row[k]; },
          [&](Index i, const V& entry) CONJUGACY_INLINE_LAMBDA {
            const V kept = i == j ? inside_positive(entry * nudge) : entry;
            out.set(i + j * size(), kept);
            out.set(j + i * size(), kept);
          });
    }
  }

  /// Reads F, from a column on.
  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE auto factor_entries(Cells<V> in, Index column) const {
    return [=, this](Index i, Index k)
               CONJUGACY_INLINE_LAMBDA { return in[factor(i, column + k)]; };
  }

  template <Lanes V>
  CONJUGACY_INLINE void make_factor(Cells<V> in) const {
    // A vague prior's draw may be too large to square. Holding F keeps X finite and definite.
    const T limit = sqrt(largest<T> / static_cast<T>(2 * size()));
    for (Index j = size() - 1; j >= 0; --j) {
      const auto count = [j](Index i) { return i - j; };
      const auto normals = [column = in.from(below(j + 1, j))](Index k)
                               CONJUGACY_INLINE_LAMBDA { return column[k]; };
      const auto finish = [&, pivot = in[j]](Index i, const V& sum) CONJUGACY_INLINE_LAMBDA {
        const V entry = inverse ? pivot * (scale(i, j) - sum) : mul_add(pivot, scale(i, j), sum);
        in.set(factor(i, j), clamp(entry, -limit, limit));
      };
      if constexpr (inverse) {
        for_each_dot<V>(j, size(), count, factor_entries(in, j + 1), normals, finish);
      } else {
        const auto entries = [&](Index i, Index k)
                                 CONJUGACY_INLINE_LAMBDA { return scale(i, j + 1 + k); };
        for_each_dot<V>(j, size(), count, entries, normals, finish);
      }
    }
  }
};

/// Room on the stack for the variates of one draw.
template <int D>
inline constexpr Index wishart_capacity = D > 0 ? (D + 1) * (D + 1) + 1 : 512;

/// One draw of a matrix.
template <int D, Scalar T, Orientation Way, Engine G>
Matrix<T, D> draw_matrix(const WishartSampler<T, Way, D>& sampler, G& rng) {
  Matrix<T, D> x;
  x.resize(sampler.size(), sampler.size());
  draw_one<wishart_capacity<D>>(sampler, rng, x.data());
  return x;
}

}  // namespace conjugacy::detail

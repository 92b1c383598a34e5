#pragma once

#include "conjugacy/distributions/detail/gamma_kernel.hpp"
#include "conjugacy/math/positive_definite.hpp"

namespace conjugacy::detail {

/// Draws X = F F' by Bartlett's decomposition. B is lower triangular, with chi variates on its
/// diagonal and normal ones below; F is L B for the Wishart, and L B^-1 for its inverse, whose
/// degrees of freedom run the other way along the diagonal. A row of the result is X, column by
/// column.
template <Scalar T, Orientation Way>
struct WishartSampler {
  static constexpr bool inverse = Way == Orientation::inverse;
  T dof;
  AffineMap<T> scale;

  // The variates are: the diagonal, two log boosts, B below its diagonal by columns, and F by rows.
  [[nodiscard]] CONJUGACY_INLINE Index size() const { return scale.size; }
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
    for (Index i = 0; i < size(); ++i) {
      for (Index j = 0; j <= i; ++j) {
        const V entry = dot(in.from(factor(i, 0)), in.from(factor(j, 0)), j + 1);
        const V kept = i == j ? inside_positive(entry * nudge) : entry;
        out.set(i + j * size(), kept);
        out.set(j + i * size(), kept);
      }
    }
  }

  template <Lanes V>
  CONJUGACY_INLINE static V dot(Cells<V> a, Cells<V> b, Index count) {
    V sum = T{0};
    for (Index k = 0; k < count; ++k) {
      sum = mul_add(a[k], b[k], sum);
    }
    return sum;
  }

  template <Lanes V>
  CONJUGACY_INLINE void make_factor(Cells<V> in) const {
    // A vague prior's draw may be too large to square. Holding F keeps X finite and definite.
    const T limit = sqrt(largest<T> / static_cast<T>(2 * size()));
    for (Index j = size() - 1; j >= 0; --j) {
      const Cells<V> normals = in.from(below(j + 1, j));
      for (Index i = j; i < size(); ++i) {
        V entry = in[j] * scale(i, j);
        if constexpr (inverse) {
          entry = entry - in[j] * dot(in.from(factor(i, j + 1)), normals, i - j);
        } else {
          for (Index k = j + 1; k <= i; ++k) {
            entry = mul_add(normals[k - j - 1], scale(i, k), entry);
          }
        }
        in.set(factor(i, j), clamp(entry, -limit, limit));
      }
    }
  }
};

/// Room on the stack for the variates of one draw.
template <int D>
inline constexpr Index wishart_capacity = D > 0 ? (D + 1) * (D + 1) + 1 : 512;

/// One draw of a matrix.
template <int D, Scalar T, Orientation Way, Engine G>
Matrix<T, D> draw_matrix(const WishartSampler<T, Way>& sampler, G& rng) {
  Matrix<T, D> x;
  x.resize(sampler.size(), sampler.size());
  draw_one<wishart_capacity<D>>(sampler, rng, x.data());
  return x;
}

}  // namespace conjugacy::detail

#pragma once

#include "conjugacy/math/cholesky.hpp"
#include "conjugacy/math/compensated_arrays.hpp"
#include "conjugacy/math/inverse_factor.hpp"

namespace conjugacy::detail {

/// One more than a size.
template <int D>
inline constexpr int one_more = D > 0 ? D + 1 : D;

/// A sum of weighted z z', known with twice the digits. `entry` and `doubt` take i >= j. Its error
/// lies between minus and plus the matrix of doubts, in the order of positive semidefinite
/// matrices.
template <class G>
concept Gram = requires(const G& gram, Index i) {
  gram.entry(i, i).high;
  gram.doubt(i, i);
};

/// The lower Cholesky factor of a prior's matrix plus a Gram matrix. Elimination with twice the
/// digits makes it as accurate as a QR factor of the rows z, since squaring the condition number
/// costs no more than they add. It stays off the heap up to a size of 65.
template <Scalar T, int N>
class GramRoot {
  using Sum = Compensated<T>;
  Index size_;
  PaddedSquares<T, N, 3> memory_;

 public:
  /// The prior's factor, all 0 until the caller sets it; and then the result.
  Eigen::Map<Matrix<T, N>, 0, Eigen::OuterStride<>> factor;

  explicit GramRoot(Index size)
      : size_(size),
        memory_(3 * size * padded_size(size)),
        factor(memory_.data(), size, size, Eigen::OuterStride<>(padded_size(size))) {
    std::fill_n(memory_.data(), size * stride(), T{0});
  }

  [[nodiscard]] Index size() const { return N > 0 ? N : size_; }

  /// Adds a Gram matrix. If `origin` is given, the last entry of each z is first measured from
  /// origin' times the others. `spare` will be added to the last pivot later. False if the sum is
  /// plainly indefinite, so that no rows could have given it.
  template <Gram G>
  bool add(const G& gram, const T* origin = nullptr, T spare = 0) {
    const Index last = size() - 1;
    copy(gram, origin);
    T least = 1;  // pivot, over its diagonal entry
    eliminate(true, [&](Index j, T pivot, T of_prior) {
      const T extra = j == last ? spare : 0;
      const T diagonal = abs(gram.entry(j, j).high) + of_prior + extra;
      const T share = abs(pivot + extra) >= smallest_normal<T> ? T{(pivot + extra) / diagonal} : 0;
      least = least > resolved ? detail::min(least, share) : least;
      return pivot > 0;
    });
    if (least > resolved) {
      for (Index j = 0; j <= last; ++j) {
        write_root(j, &factor(0, j));
      }
      return true;
    }
    // The prior is lost in the rounding of a singular sum. Rotating the sum's roots in keeps it.
    for_each_root(gram, [&](T* root) {
      if (origin != nullptr) {
        root[last] -= Vector<T>::Map(root, last).dot(Vector<T>::Map(origin, last));
      }
      add_outer_product(factor, root);
    });
    return least > -0x1p-30;
  }

  /// Calls `visit(v)` for vectors whose outer products add up to a Gram matrix, to its rounding.
  template <Gram G, std::invocable<T*> Visit>
  void for_each_root(const G& gram, const Visit& visit) {
    copy(gram, nullptr);
    const T rounding = 4 * static_cast<T>(size()) * epsilon<T> * epsilon<T>;
    eliminate(false, [&](Index j, T pivot, T /*of_prior*/) {
      return pivot > rounding * abs(gram.entry(j, j).high) + gram.doubt(j, j);
    });
    PaddedScratch<T, N> root(size());
    for (Index j = 0; j < size(); ++j) {
      if (write_root(j, root.data())) {
        visit(root.data());
      }
    }
  }

  /// The least sum of squares, where the last entry of z is a response to the others.
  [[nodiscard]] T residual() const {
    return factor(size() - 1, size() - 1) * factor(size() - 1, size() - 1);
  }

  /// The weights that reach it.
  template <int D>
  [[nodiscard]] Vector<T, D> solution() const {
    Vector<T, D> weights = factor.row(size() - 1).head(size() - 1);
    solve_transposed(factor, weights.data(), size() - 1);
    return weights;
  }

  /// The leading `count` rows and columns of the factor times its transpose.
  template <int D>
  [[nodiscard]] Matrix<T, D> square(Index count) {
    PaddedScratch<T, N> row(size());
    across_coordinates<T, N>(size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      for (Index j = 0; j < count; ++j) {
        Vector<T>::Map(row.data(), j + 1) = factor.row(j).head(j + 1);
        for (Index i = j & -width<V>; i < count; i += width<V>) {
          store(column(j) + i, combine<V>(factor.data() + i, stride(), row.data(), 0, j + 1));
        }
      }
    });
    return make_symmetric<T, D>(count, [&](Index i, Index j) { return column(j)[i]; });
  }

  /// trace(doubts (L L')^-1), which bounds the relative error of L L' in every direction, as the
  /// parts from the first `features` coordinates and from the rest. Neither counts doubts that are
  /// under `floor` times the diagonal, which a fresh computation would have too. If the rows are
  /// `centred`, their first entry is 1, and diagonals are taken about the mean.
  template <Gram G>
  [[nodiscard]] std::array<T, 2> relative_doubts(const G& gram, Index features, bool centred,
                                                 T floor, T negligible) {
    PaddedScratch<T, N> doubts(size());
    PaddedScratch<T, N> diagonal(size());
    std::array<T, 2> parts{};
    for (Index j = 0; j < size(); ++j) {
      doubts[j] = gram.doubt(j, j);
      diagonal[j] = abs(gram.entry(j, j).high);
      const Index first = centred && j > 0 ? 1 : 0;
      const T mean = first == 0 ? T{0} : T{factor(j, 0) / factor(0, 0)};
      const T doubt =
          first == 0 ? doubts[j] : T{doubts[j] + mean * (mean * doubts[0] - 2 * gram.doubt(j, 0))};
      T& part = parts[j < features ? 0 : 1];
      part = detail::max(part,
                         T{abs(doubt) / factor.row(j).segment(first, j + 1 - first).squaredNorm()});
    }
    if (parts[1] <= floor && (centred || parts[0] <= floor)) {
      return parts;
    }
    T* const rows = column(0);
    std::fill_n(rows, size() * stride(), T{0});
    invert_factor<N>(factor, rows);
    std::array<T, 2> traces{};
    for (Index i = 0; i < size(); ++i) {
      const auto w = Vector<T>::Map(rows + i * stride(), i + 1) / factor(i, i);
      const T own = w.cwiseProduct(Vector<T>::Map(doubts.data(), i + 1)).dot(w);
      const T bound = own * static_cast<T>(i + 1);
      T cross = 0;
      for (Index j = 0; j < i && bound > negligible; ++j) {
        for (Index k = j + 1; k <= i; ++k) {
          cross += w[k] * gram.doubt(k, j) * w[j];
        }
      }
      traces[i < features ? 0 : 1] +=
          (bound > negligible ? T{abs(own + 2 * cross) + epsilon<T> * bound} : bound) -
          floor * w.cwiseProduct(Vector<T>::Map(diagonal.data(), i + 1)).dot(w);
    }
    return {detail::max(parts[0], traces[0]), detail::max(parts[1], traces[1])};
  }

 private:
  /// A pivot above this share of its diagonal entry has 8 right digits.
  static constexpr double resolved = 0x1p-76;

  [[nodiscard]] Index stride() const { return padded_size(size()); }
  /// The high parts of a column of the working matrix. The low parts follow them.
  [[nodiscard]] T* column(Index j) { return memory_.data() + (size() + 2 * j) * stride(); }
  [[nodiscard]] Sum at(Index i, Index j) { return load_parts<T>(column(j) + i, stride()); }

  template <Gram G>
  void copy(const G& gram, const T* origin) {
    const Index last = size() - 1;
    std::fill_n(column(0), 2 * size() * stride(), T{0});
    across_coordinates<T, N>(size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      for (Index j = 0; j <= last; ++j) {
        for (Index i = j; i <= last; ++i) {
          store_parts(column(j) + i, stride(), gram.entry(i, j));
        }
      }
      for (Index k = 0; origin != nullptr && k < last; ++k) {  // z[last] -= origin[k] z[k]
        const Sum step{-origin[k]};
        const Sum before = at(last, k);
        for (Index j = 0; j <= last && origin[k] != 0; ++j) {
          const Sum other = j == last ? before + at(last, k) : at(std::max(j, k), std::min(j, k));
          store_parts(column(j) + last, stride(), at(last, j) + step * other);
        }
      }
    });
  }

  /// Turns the working matrix, plus the prior's if asked, into the columns of L D, where L D L' is
  /// its factorisation. A column stays only if `keep(j, pivot, the prior's diagonal entry)`.
  template <std::predicate<Index, T, T> Keep>
  void eliminate(bool with_prior, const Keep& keep) {
    const Index step = stride();
    CompensatedColumn<T, N> inverses(size());
    CompensatedColumn<T, N> multiples(size());
    across_coordinates<T, N>(size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      using Sums = Compensated<V>;
      for (Index j = 0; j < size(); ++j) {
        for (Index k = 0; k < j; ++k) {
          multiples.set(k, -(at(j, k) * inverses[k]));
        }
        Index first = with_prior ? 0 : j + 1;
        for (; first <= j && factor(j, first) == 0; ++first) {
        }
        for (Index i = j & -width<V>; i < size(); i += width<V>) {
          Sums sum = load_parts<V>(column(j) + i, step);
          const auto take = [&](const Sums& term) CONJUGACY_INLINE_LAMBDA {
            const Sums leading = Sums::sum(sum.high, term.high);
            sum = {leading.high, sum.low + (leading.low + term.low)};
          };
          for (Index k = first; k <= j; ++k) {
            take(Sums::product(load<V>(&factor(i, k)), factor(j, k)));
          }
          for (Index k = 0; k < j; ++k) {
            take(load_parts<V>(column(k) + i, step) * Sums{multiples[k].high, multiples[k].low});
          }
          store_parts(column(j) + i, step, Sums::sum(sum.high, sum.low));
        }
        const Sum pivot = at(j, j);
        const T of_prior = factor.row(j).segment(first, j + 1 - first).squaredNorm();
        const bool kept = keep(j, pivot.high, of_prior) && pivot.high >= smallest_normal<T>;
        inverses.set(j, kept ? Sum{1} / pivot : Sum{});
        std::fill_n(column(j), kept ? 0 : 2 * step, T{0});
      }
    });
  }

  /// Writes column j of L sqrt(D). False if it is 0.
  bool write_root(Index j, T* root) {
    const T pivot = column(j)[j];
    const T length = sqrt(pivot);
    const T scale = pivot > 0 ? T{1 / length} : T{0};
    std::fill_n(root, j, T{0});
    root[j] = length;
    Vector<T>::Map(root + j + 1, size() - j - 1) =
        Vector<T>::Map(column(j) + j + 1, size() - j - 1) * scale;
    return pivot > 0;
  }
};

}  // namespace conjugacy::detail

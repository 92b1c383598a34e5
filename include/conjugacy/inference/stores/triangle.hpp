#pragma once

#include "conjugacy/inference/stores/rounding.hpp"
#include "conjugacy/math/compensated_arrays.hpp"
#include "conjugacy/math/positive_definite.hpp"

namespace conjugacy::detail {

/// Room below overflow, for the sums that a posterior makes.
inline constexpr int headroom = 16;

/// The fault of a change, from the lanes that refuse it and those that doubt it.
template <Scalar T>
CONJUGACY_INLINE Fault fault_of(const Change<T>& change, unsigned refused, unsigned doubted) {
  return refused != 0   ? change.removes() ? Fault::absent : Fault::overflow
         : doubted != 0 ? Fault::digits
                        : Fault::none;
}

/// A sum of weighted z z' with twice the digits, and its matrix of doubts: a `Gram`. Rounding adds
/// to the diagonal of the doubts. A weight that is in doubt adds that share of its own z z', and so
/// harms no other direction.
template <Scalar T, int N>
class Triangle {
  using Sum = Compensated<T>;
  using Column = CompensatedColumn<T, N>;

 public:
  explicit Triangle(Index size) : sums_(size), doubts_(size, size + 2) {}

  [[nodiscard]] CONJUGACY_INLINE Index size() const { return sums_.size(); }
  [[nodiscard]] CONJUGACY_INLINE Index stride() const { return sums_.stride(); }
  [[nodiscard]] const CompensatedTriangle<T, N>& sums() const { return sums_; }
  [[nodiscard]] CONJUGACY_INLINE Sum entry(Index i, Index j) const { return sums_(i, j); }
  [[nodiscard]] CONJUGACY_INLINE T doubt(Index i, Index j) const {
    return doubts_[i == j ? size() : j][i];
  }
  /// The diagonal from j on, rounded.
  template <Lanes V = T>
  [[nodiscard]] CONJUGACY_INLINE V square(Index j) const {
    return load<V>(doubts_[size() + 1] + j);
  }
  /// Its doubts.
  template <Lanes V = T>
  [[nodiscard]] CONJUGACY_INLINE V doubt(Index j) const {
    return load<V>(doubts_[size()] + j);
  }

  /// The most that the diagonal from j on rounds by, when `term` is added to it.
  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE V rounding(Index j, const V& term) const {
    return mul_add(abs(term), T{3}, abs(square<V>(j))) * (epsilon<T> * epsilon<T>);
  }

  /// How far below 0 a removal of `term` may take it.
  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE V slack(Index j, const V& term, const Change<T>& change) const {
    return mul_add(V(abs(square<V>(j)) + abs(term)), 16 * removal_slack + 2 * change.doubt,
                   mul_add(doubt<V>(j), T{2}, smallest_normal<T>));
  }

  /// The lanes in which that removal would leave more than a harmless share of `left` in doubt.
  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE unsigned doubted(Index j, const V& term, const V& left,
                                                  const Change<T>& change) const {
    const V after = mul_add(term, -change.doubt,
                            mul_add(square<V>(j), 8 * epsilon<T> * epsilon<T>, doubt<V>(j)));
    const V sure = mul_add(square<V>(j), -16 * epsilon<T>, left);  // `left` is a plain difference
    return failing_lanes<V>(after < mul_add(sure, change.negligible_share(), smallest_normal<T>));
  }

  /// Adds w z z', given w z and z.
  template <Lanes V>
  CONJUGACY_INLINE void add_row(const Column& weighted, const Column& z, const Change<T>& change) {
    const T correlated_steps = change.correlated_steps();
    for (Index j = 0; j < size(); j += width<V>) {
      const V term = weighted.template at<V>(j).high * z.template at<V>(j).high;
      const V step = select(term == V(T{0}), term, rounding(j, term));
      store(doubts_[size()] + j, bound_after(doubt<V>(j), abs(step), correlated_steps));
    }
    if (change.doubt > 0) {
      add_doubts([&](Index i, Index j) { return -change.doubt * weighted[i].high * z[j].high; });
    }
    add_outer<V>(weighted, z);
  }

  /// Adds a b'. The caller bounds its rounding, here and in `add_entries`.
  template <Lanes V>
  CONJUGACY_INLINE void add_outer(const Column& a, const Column& b) {
    sums_.template add_outer<V>(a, b);
    copy_squares();
  }
  template <class Entries>
  void add_entries(const Entries& entries) {
    sums_.add(entries);
    copy_squares();
  }

  void add_doubt(Index j, T amount) { doubts_[size()][j] += amount; }
  template <std::invocable<Index, Index> F>
  CONJUGACY_NOINLINE void add_doubts(const F& amount) {
    for (Index j = 0; j < size(); ++j) {
      add_doubt(j, amount(j, j));
      for (Index i = j + 1; i < size(); ++i) {
        doubts_[j][i] += amount(i, j);
      }
    }
  }

  void merge(const Triangle& other, const Change<T>& change) {
    add_doubts([&](Index i, Index j) {
      return other.doubt(i, j) + change.doubt * other.entry(i, j).high +
             (i == j ? rounding(j, other.square(j)) : T{0});
    });
    add_entries([&]<Lanes V>(Index i, Index j) CONJUGACY_INLINE_LAMBDA {
      return change.times(other.sums_.template at<V>(i, j));
    });
  }

  /// False if the result is too large.
  bool scale(T factor) {
    for (Index j = 0; j < size(); ++j) {
      add_doubt(j, rounding(j, T{0}));
    }
    Vector<T>::Map(doubts_[0], (size() + 1) * stride()) *= factor;
    sums_.scale(factor);
    copy_squares();
    return std::all_of(doubts_[size() + 1], doubts_[size() + 1] + size(),
                       [](T square) { return abs(square) * headroom < largest<T>; });
  }

  void clear() {
    sums_.clear();
    doubts_.clear();
  }

  /// Makes every sum 0, and doubts it by what it was.
  void dissolve() {
    for (Index j = 0; j < size(); ++j) {
      add_doubt(j, abs(square(j)));
    }
    sums_.clear();
    copy_squares();
  }

  using Saved = SavedParts<Matrix<T, N>>;

  [[nodiscard]] Saved saved() const {
    return {make_symmetric<T, N>(size(), [&](Index i, Index j) { return entry(i, j).high; }),
            make_symmetric<T, N>(size(), [&](Index i, Index j) { return entry(i, j).low; }),
            make_symmetric<T, N>(size(), [&](Index i, Index j) { return doubt(i, j); })};
  }

  static Triangle restored(Parameter parameter, const Saved& saved, Index size) {
    auto high = to_matrix<T, N>(parameter, saved.high, size);
    const auto low = to_matrix<T, N>(parameter, saved.low, size);
    const auto error = to_matrix<T, N>(parameter, saved.error, size);
    require_symmetric(parameter, high, "symmetric");
    Triangle result(size);
    result.sums_.update([&](Index i, Index j) {
      require(i == j ? error(j, j) >= 0 : !is_nan(error(i, j)), parameter, error(i, j),
              "at least 0, in its error");
      return saved_parts(parameter, high(i, j), low(i, j));
    });
    result.add_doubts(error);
    result.copy_squares();
    return result;
  }

 private:
  CONJUGACY_INLINE void copy_squares() {
    for (Index j = 0; j < size(); ++j) {
      doubts_[size() + 1][j] = sums_(j, j).high;
    }
  }

  CompensatedTriangle<T, N> sums_;
  // The columns of the doubts below the diagonal; their diagonal; and that of the sums.
  PaddedVectors<T, N, N + 2> doubts_;
};

/// A `Gram` less some rows, which `z(k, i)` lists: what a removal would leave, with nothing
/// changed.
template <Scalar T, class G, class Z>
struct GramWithout {
  const G& gram;
  Change<T> change;
  Index rows;
  Z z;
  bool vanishes;  // no weight is left
  bool empties;   // and surely so

  [[nodiscard]] Compensated<T> entry(Index i, Index j) const {
    return vanishes ? Compensated<T>{} : left(i, j);
  }
  [[nodiscard]] T doubt(Index i, Index j) const {
    T lost = 0;
    for (Index k = 0; k < rows; ++k) {
      lost -= change.weight.high * z(k, i).high * z(k, j).high;
    }
    const T rounding = 8 * epsilon<T> * epsilon<T> * abs(gram.entry(j, j).high);
    const T own = i != j ? T{0} : vanishes ? T{rounding + abs(left(j, j).high)} : rounding;
    return empties ? T{0} : T{gram.doubt(i, j) + change.doubt * lost + own};
  }

 private:
  [[nodiscard]] Compensated<T> left(Index i, Index j) const {
    Compensated<T> sum = gram.entry(i, j);
    for (Index k = 0; k < rows; ++k) {
      sum += change.times(z(k, i)) * z(k, j);
    }
    return sum;
  }
};

}  // namespace conjugacy::detail

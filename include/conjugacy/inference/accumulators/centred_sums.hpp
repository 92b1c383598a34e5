#pragma once

#include "conjugacy/inference/accumulators/accumulator.hpp"
#include "conjugacy/inference/accumulators/block_moments.hpp"
#include "conjugacy/math/compensated_arrays.hpp"

namespace conjugacy::detail {

/// The weighted sums of 1, d and d d', where d is an observation less a centre near the mean.
/// They are kept with twice the digits of T, so adding, removing and merging are all plain
/// additions, and an outlier leaves no trace once removed. The centre moves when the mean drifts.
/// An observation x is a padded vector, and is finite.
template <Scalar T, int D>
class CentredSums {
  using Sum = Compensated<T>;
  using Column = CompensatedColumn<T, D>;

 public:
  explicit CentredSums(Index size) : vectors_(size), products_(size) {}

  [[nodiscard]] CONJUGACY_INLINE Index size() const { return vectors_.size(); }
  [[nodiscard]] CONJUGACY_INLINE T count() const { return count_.value(); }
  [[nodiscard]] CONJUGACY_INLINE const T* centre() const { return vectors_[centres]; }

  /// The weighted sum of coordinate j less its centre.
  template <Lanes V = T>
  [[nodiscard]] CONJUGACY_INLINE Compensated<V> sum(Index j) const {
    return load_parts<V>(vectors_[sums] + j, vectors_.stride());
  }

  /// The mean of coordinate j less `origin`, which keeps its digits however close the two are.
  [[nodiscard]] T mean_less(T origin, Index j) const {
    return (Sum::sum(centre()[j], -origin) + sum(j) / count_).value();
  }

  /// Writes the lower triangle of the scatter about the mean to a square matrix.
  void scatter(T* matrix) const {
    write_scatter(matrix, count_, Column(size(), [&](Index j) { return sum(j); }));
  }

  /// The same as if x were removed, which `check_removal` must allow. Also writes the mean that is
  /// left, less `origin`, and returns the weight that is left.
  T scatter_without(const T* x, T weight, T* matrix, const T* origin, T* mean) const {
    Sum count = count_;
    change_weight(count, {-weight});
    const Column gap(size(), [&](Index j) { return Sum::sum(x[j], -centre()[j]); });
    const Column lost(size(), [&](Index j) { return gap[j] * Sum{-weight}; });
    const Column left(size(), [&](Index j) { return sum(j) + lost[j]; });
    write_scatter(matrix, count, left, Outer<T, D>{lost, gap});
    for (Index j = 0; j < size(); ++j) {
      mean[j] = count.high > 0 ? (Sum::sum(centre()[j], -origin[j]) + left[j] / count).value() : 0;
    }
    return count.value();
  }

  /// Why x cannot be removed, if it cannot.
  template <Lanes V = T>
  [[nodiscard]] CONJUGACY_INLINE Refusal::Kind check_removal(const T* x, T weight) const {
    Sum count = count_;
    return check<V>(count, {-weight}, [&](Index j) CONJUGACY_INLINE_LAMBDA {
      const V gap = load<V>(x + j) - load<V>(centre() + j);
      return std::array<V, 3>{gap * -weight, gap * -weight * gap, T{0}};
    });
  }

  Refusal try_add(const T* x, T weight) {
    const auto add = [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA { return add_on<V>(x, weight); };
    return {weight == 0 ? Refusal::Kind::none : across_coordinates<T, D>(size(), add)};
  }

  /// The same inside a kernel, for a weight that is not 0.
  template <Lanes V>
  CONJUGACY_INLINE Refusal::Kind add_on(const T* x, T weight) {
    if (count_.high == 0 && weight > 0 && !std::all_of(x, x + size(), can_be_centre)) [[unlikely]] {
      return Refusal::Kind::overflow;
    }
    const T* const origin = count_.high == 0 ? x : centre();
    Column gap(size());
    Column weighted(size());
    Sum count = count_;
    const auto refusal = check<V>(count, {weight}, [&](Index j) CONJUGACY_INLINE_LAMBDA {
      const auto d = Compensated<V>::sum(load<V>(x + j), -load<V>(origin + j));
      const auto w = abs(weight) == 1 ? Compensated<V>{d.high * weight, d.low * weight}
                                      : d * Compensated<V>{weight};
      gap.set(j, d);
      weighted.set(j, w);
      return std::array<V, 3>{w.high, w.high * d.high, T{0}};
    });
    if (refusal == Refusal::Kind::none) [[likely]] {
      for (Index j = 0; j < size(); j += width<V>) {
        store(vectors_[centres] + j, load<V>(origin + j));
        set_sum(j, sum<V>(j) + weighted.template at<V>(j));
      }
      products_.template add_outer<V>(weighted, gap);
      settle<V>(count);
    }
    return refusal;
  }

  Refusal try_merge(const CentredSums& other, T sign) {
    if (other.count_.high == 0) {
      return {};
    }
    if (count_.high == 0 && sign > 0) {
      *this = other;
      return {};
    }
    CentredSums moved = other;
    moved.recentre(centre());
    moved.multiply_sums(sign);
    Sum count = count_;
    const T* const other_peak = other.vectors_[peaks];
    const Refusal refusal{check<T>(count, moved.count_, [&](Index j) {
      return std::array{moved.sum(j).high, moved.products_(j, j).high, other_peak[j]};
    })};
    if (!refusal) {
      for (Index j = 0; j < size(); ++j) {
        set_sum(j, sum(j) + moved.sum(j));
        vectors_[peaks][j] = std::max(vectors_[peaks][j], other_peak[j]);
      }
      products_.update([&](Index i, Index j) { return products_(i, j) + moved.products_(i, j); });
      settle<T>(count);
    }
    return refusal;
  }

  /// Adds rows of weight 1 by plain sums. False, with the value unchanged, if they must be added
  /// one at a time: one is not finite, or they are `removable` and those sums would be too coarse.
  template <Scalar Element>
  bool try_add_block(const Block<const Element>& block, bool removable) {
    if (removable && block.rows < 2 * granule) {
      return false;
    }
    const Index stride = products_.stride();
    const T total = count() + static_cast<T>(block.rows);
    const Index columns = size() <= narrow_columns ? size() : round_up(size(), 4);
    Scratch<T, 1024> memory((columns + 2) * stride);
    T* const origin = memory.data();
    const MomentTargets<T> found{origin + stride, origin + 2 * stride, stride};
    std::fill_n(found.products, columns * stride, T{0});
    for (Index j = 0; j < size(); ++j) {
      origin[j] = count_.high > 0 ? centre()[j] : first_guess<T>(block.column(j), block.rows);
    }
    for (int attempt = 0; attempt < 4; ++attempt) {
      block_moments<D>(block, origin, found);
      bool moved = false;
      for (Index j = 0; j < size(); ++j) {
        const T square = products_(j, j).high + found.products[j + j * stride];
        const T drift = (sum(j).high + found.sums[j]) / total;
        if (!(square * headroom < largest<T>) || !can_be_centre(origin[j])) {
          return false;
        }
        vectors_[centres][j] = origin[j];
        if (2 * drift * drift * total > square) {
          origin[j] = coarse<T>(origin[j] + drift, sqrt(abs(square / total - drift * drift)));
          moved = moved || origin[j] != centre()[j];
        }
      }
      if (!moved) {
        return accept(block, found, removable);
      }
      recentre(origin);
    }
    return false;
  }

  [[nodiscard]] T magnitude() const {
    const T square = *std::max_element(vectors_[squares], vectors_[squares] + size());
    return std::max<T>(count_.high, square * headroom);
  }

  void multiply(T factor) {
    multiply_sums(factor);
    std::for_each_n(vectors_[peaks], size(), [&](T& peak) { peak *= factor; });
    settle<T>(count_);
  }

  [[nodiscard]] auto fields() const {
    const auto each = [&](Index vector) {
      return Vector<T, D>(Vector<T, D>::Map(vectors_[vector], size()));
    };
    return std::tuple{field<"count">(two_parts(count_)), field<"centre">(each(centres)),
                      field<"sums">(TwoParts<Vector<T, D>>{each(sums), each(sums + 1)}),
                      field<"products">(two_parts(products_)), hidden_field<"peak">(each(peaks))};
  }

  /// Starts from checked values: `sum_of(j)` and `product_of(i, j)` are about `origin`.
  template <std::invocable<Index> S, std::invocable<Index, Index> P>
  void assign(const Sum& count, const T* origin, const T* peak, const S& sum_of,
              const P& product_of) {
    count_ = count;
    products_.update(product_of);
    for (Index j = 0; j < size(); ++j) {
      vectors_[centres][j] = origin[j];
      vectors_[peaks][j] = peak[j];
      set_sum(j, sum_of(j));
    }
    copy_squares();
  }

 private:
  // The places in `vectors_`. The sums take two. The squares repeat the diagonal of the products,
  // and their peaks so far bound the rounding in them.
  static constexpr Index centres = 0;
  static constexpr Index sums = 1;
  static constexpr Index squares = 3;
  static constexpr Index peaks = 4;
  static constexpr int headroom = 16;  // below overflow, for the sums that a posterior makes

  /// A posterior squares the distance from the centre to the prior's mean.
  static bool can_be_centre(T x) { return x * x * headroom < largest<T>; }

  template <Lanes V>
  CONJUGACY_INLINE void set_sum(Index j, const Compensated<V>& x) {
    store_parts(vectors_[sums] + j, vectors_.stride(), x);
  }

  CONJUGACY_INLINE void copy_squares() {
    for (Index j = 0; j < size(); ++j) {
      vectors_[squares][j] = products_(j, j).high;
    }
  }

  template <std::same_as<Outer<T, D>>... Removed>
  void write_scatter(T* matrix, const Sum& count, const Column& left,
                     const Removed&... removed) const {
    const Index n = size();
    const Column means(n, [&](Index j) { return count.high > 0 ? -(left[j] / count) : Sum{}; });
    products_.write_sum(matrix, removed..., Outer<T, D>{means, left});
    for (Index j = 0; j < n; ++j) {
      // A spread within the rounding of what was once here is no spread at all.
      const T rounding = 16 * epsilon<T> * epsilon<T> * vectors_[peaks][j];
      if (count.high == 0 || !(matrix[j + j * n] > rounding)) {
        for (Index i = 0; i < n; ++i) {
          matrix[std::max(i, j) + std::min(i, j) * n] = 0;
        }
      }
    }
  }

  template <Scalar Element>
  bool accept(const Block<const Element>& block, const MomentTargets<T>& found, bool removable) {
    for (Index j = 0; removable && j < size(); ++j) {
      if (has_outlier(block.column(j), block.rows, found.products[j + j * found.stride])) {
        return false;
      }
    }
    products_.add(found.products);
    copy_squares();
    for (Index j = 0; j < size(); ++j) {
      set_sum(j, sum(j) + Sum{found.sums[j]});
      vectors_[peaks][j] = std::max(vectors_[peaks][j], vectors_[squares][j]);
    }
    count_ += static_cast<T>(block.rows);
    return true;
  }

  /// Updates `count`, and refuses a change that overflows, or that leaves a negative variance and
  /// so removes what was never added. `change_of(j)` gives a sum, a square and a peak.
  template <Lanes V, std::invocable<Index> F>
  CONJUGACY_INLINE Refusal::Kind check(Sum& count, const Sum& weight, const F& change_of) const {
    const Refusal::Kind of_weight = change_weight(count, weight);
    const bool adding = weight.high > 0;
    const T left = count.high - removal_slack * weight.high;
    unsigned refused = 0;
    for (Index j = 0; j < size(); j += width<V>) {
      const std::array<V, 3> change = change_of(j);
      const V square = load<V>(vectors_[squares] + j) + change[1];
      if (adding) {
        refused |= failing_lanes<V>(square < largest<T> / headroom);
      } else {
        const V rest = sum<V>(j).high + change[0];
        const V slack = mul_add(detail::max(load<V>(vectors_[peaks] + j), change[2]),
                                16 * removal_slack, smallest_normal<T>);
        refused |= failing_lanes<V>(rest * (1 / left) * rest < square + slack);
        refused |= count.high == 0 ? failing_lanes<V>(square < slack) : 0;
      }
    }
    return refused == 0 ? of_weight : adding ? Refusal::Kind::overflow : Refusal::Kind::absent;
  }

  /// Finishes a change: clears everything at no weight, and follows a mean that has left the
  /// centre.
  template <Lanes V>
  CONJUGACY_INLINE void settle(const Sum& count) {
    count_ = count;
    copy_squares();
    unsigned drifted = count.high == 0 ? 1 : 0;
    for (Index j = 0; j < size(); j += width<V>) {
      const V square = load<V>(vectors_[squares] + j);
      const V rest = sum<V>(j).high;
      store(vectors_[peaks] + j, detail::max(load<V>(vectors_[peaks] + j), square));
      drifted |= failing_lanes<V>(rest * rest <
                                  mul_add(square, T{0.999} * count.high, smallest_normal<T>));
    }
    if (drifted != 0) [[unlikely]] {
      follow_mean();
    }
  }

  CONJUGACY_NOINLINE void follow_mean() {
    if (count_.high == 0) {
      vectors_.clear();
      products_.clear();
      return;
    }
    PaddedScratch<T, D> mean(size());
    for (Index j = 0; j < size(); ++j) {
      mean[j] = centre()[j] + sum(j).high / count_.high;
    }
    if (!std::equal(centre(), centre() + size(), mean.data())) {
      recentre(mean.data());
    }
  }

  /// With h = old centre - new, a sum s becomes s + n h, and the products gain s h' + h (s + n h)'.
  CONJUGACY_NOINLINE void recentre(const T* moved) {
    const Column before(size(), [&](Index j) { return sum(j); });
    const Column shift(size(), [&](Index j) { return Sum::sum(centre()[j], -moved[j]); });
    const Column after(size(), [&](Index j) { return before[j] + count_ * shift[j]; });
    for (Index j = 0; j < size(); ++j) {
      vectors_[centres][j] = moved[j];
      set_sum(j, after[j]);
    }
    products_.template add_outer<T>(before, shift);
    products_.template add_outer<T>(shift, after);
    copy_squares();
  }

  void multiply_sums(T factor) {
    count_ = scaled(count_, factor);
    for (Index j = 0; j < size(); ++j) {
      set_sum(j, scaled(sum(j), factor));
    }
    products_.update([&](Index i, Index j) { return scaled(products_(i, j), factor); });
  }

  Sum count_;
  PaddedVectors<T, D, 5> vectors_;
  CompensatedTriangle<T, D> products_;
};

}  // namespace conjugacy::detail

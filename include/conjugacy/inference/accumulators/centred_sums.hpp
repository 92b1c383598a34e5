#pragma once

#include "conjugacy/inference/accumulators/accumulator.hpp"
#include "conjugacy/inference/accumulators/block_moments.hpp"
#include "conjugacy/math/compensated_arrays.hpp"

namespace conjugacy::detail {

/// The weighted sums of 1, d and d d', where d is an observation less a centre near the mean.
/// They are kept with twice the digits of T, so adding, removing and merging are all plain
/// additions, and an outlier leaves no trace once removed. The centre moves when the mean drifts.
template <Scalar T, int D>
class CentredSums {
  using Sum = Compensated<T>;
  using Column = CompensatedColumn<T, D>;

 public:
  explicit CentredSums(Index size) : coordinates_(size), products_(size) {}

  [[nodiscard]] Index size() const { return coordinates_.size(); }
  [[nodiscard]] T count() const { return count_.value(); }

  /// The mean of coordinate j less `origin`, which keeps its digits however close the two are.
  [[nodiscard]] T mean_less(T origin, Index j) const {
    return (Sum::sum(coordinates_[j].centre, -origin) + coordinates_[j].sum / count_).value();
  }

  /// Writes the scatter about the mean through `put(i, j, value)`, for i >= j.
  template <std::invocable<Index, Index, T> Put>
  void scatter(const Put& put) const {
    CompensatedTriangle<T, D> centred = products_;
    if (count_.high > 0) {
      centred.add_outer(Column(size(), [&](Index j) { return -(coordinates_[j].sum / count_); }),
                        Column(size(), [&](Index j) { return coordinates_[j].sum; }));
    }
    // A spread within the rounding of what was once here is no spread at all.
    const auto varies = [&](Index j) {
      return centred(j, j).high > 16 * epsilon<T> * epsilon<T> * coordinates_[j].peak;
    };
    for (Index j = 0; j < size(); ++j) {
      for (Index i = j; i < size(); ++i) {
        put(i, j, varies(i) && varies(j) ? centred(i, j).value() : 0);
      }
    }
  }

  /// Starts from a count, a mean and a scatter.
  template <std::invocable<Index, Index> F>
  void assign(T count, const T* mean, const F& scatter) {
    count_ = {count};
    for (Index j = 0; j < size(); ++j) {
      coordinates_[j] = {mean[j], {}, scatter(j, j)};
      for (Index i = j; i < size(); ++i) {
        products_.set(i, j, {scatter(i, j)});
      }
    }
  }

  /// x is finite.
  Refusal try_add(const T* x, T weight) {
    if (weight == 0) {
      return {};
    }
    const auto centre = [&](Index j) { return count_.high == 0 ? x[j] : coordinates_[j].centre; };
    const Column gap(size(), [&](Index j) { return Sum::sum(x[j], -centre(j)); });
    const Column weighted(size(), [&](Index j) {
      return abs(weight) == 1 ? Sum{gap[j].high * weight, gap[j].low * weight}
                              : gap[j] * Sum{weight};
    });
    Sum count = count_;
    const Refusal refusal = check(count, {weight}, [&](Index j) {
      return Change{weighted[j].high, weighted[j].high * gap[j].high, 0};
    });
    if (!refusal) {
      for (Index j = 0; j < size(); ++j) {
        coordinates_[j].centre = centre(j);
        coordinates_[j].sum += weighted[j];
      }
      products_.add_outer(weighted, gap);
      settle(count);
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
    moved.recentre([&](Index j) { return coordinates_[j].centre; });
    moved.multiply_sums(sign);
    Sum count = count_;
    const Refusal refusal = check(count, moved.count_, [&](Index j) {
      return Change{moved.coordinates_[j].sum.high, moved.products_(j, j).high,
                    other.coordinates_[j].peak};
    });
    if (!refusal) {
      for (Index j = 0; j < size(); ++j) {
        coordinates_[j].sum += moved.coordinates_[j].sum;
        coordinates_[j].peak = std::max(coordinates_[j].peak, other.coordinates_[j].peak);
      }
      products_.update([&](Index i, Index j) { return products_(i, j) + moved.products_(i, j); });
      settle(count);
    }
    return refusal;
  }

  /// Adds rows of weight 1 by plain sums. False, with the value unchanged, if they must be added
  /// one at a time: one is not finite, or they are `removable` and those sums would be too coarse.
  bool try_add_block(const Block<const T>& block, bool removable) {
    if (removable && block.rows < 2 * granule) {
      return false;
    }
    const Index stride = products_.stride();
    const auto rows = static_cast<T>(block.rows);
    Scratch<T, 1024> memory((round_up(size(), 4) + 2) * stride);
    T* const centre = memory.data();
    const MomentTargets<T> found{centre + stride, centre + 2 * stride, stride};
    std::fill_n(found.products, round_up(size(), 4) * stride, T{0});
    for (Index j = 0; j < size(); ++j) {
      centre[j] =
          count_.high > 0 ? coordinates_[j].centre : first_guess(block.column(j), block.rows);
    }
    for (int attempt = 0; attempt < 4; ++attempt) {
      block_moments<D>(block, centre, found);
      bool moved = false;
      for (Index j = 0; j < size(); ++j) {
        const T square = (products_(j, j).high + found.products[j + j * stride]) / (count() + rows);
        const T drift = (coordinates_[j].sum.high + found.sums[j]) / (count() + rows);
        if (!(square * (count() + rows) < largest_sum)) {
          return false;
        }
        coordinates_[j].centre = centre[j];
        if (2 * drift * drift > square) {
          centre[j] = coarse(centre[j] + drift, sqrt(abs(square - drift * drift)));
          moved = moved || centre[j] != coordinates_[j].centre;
        }
      }
      if (!moved) {
        return accept(block, found, removable);
      }
      recentre([&](Index j) { return centre[j]; });
    }
    return false;
  }

  [[nodiscard]] T magnitude() const {
    T most = count_.high;
    for (Index j = 0; j < size(); ++j) {
      most = std::max(most, products_(j, j).high * (largest<T> / largest_sum));
    }
    return most;
  }

  void multiply(T factor) {
    multiply_sums(factor);
    for (Coordinate& coordinate : coordinates_) {
      coordinate.peak *= factor;
    }
    settle(count_);
  }

 private:
  struct Coordinate {
    T centre = 0;
    Sum sum;
    T peak = 0;  // the largest sum of squares so far, which bounds the rounding in it
  };

  struct Change {
    T sum;
    T square;
    T peak;
  };

  static constexpr T largest_sum = largest<T> / 16;

  /// x with the digits far below `spread` cleared, so that data of few digits are summed exactly.
  static T coarse(T x, T spread) {
    const T large = spread / (16 * epsilon<T>);
    return (x + large) - large;
  }

  static T first_guess(const T* column, Index rows) {
    const Index used = std::min(rows, granule);
    std::array<T, 4> sums{};
    for (Index i = 0; i < used; ++i) {
      sums[static_cast<std::size_t>(i % 4)] += column[i] - column[0];
    }
    const T mean = column[0] + (sums[0] + sums[1] + (sums[2] + sums[3])) / static_cast<T>(used);
    return coarse(mean, std::min(abs(column[0] - mean), abs(column[used - 1] - mean)));
  }

  bool accept(const Block<const T>& block, const MomentTargets<T>& found, bool removable) {
    for (Index j = 0; removable && j < size(); ++j) {
      if (has_outlier(block.column(j), block.rows, found.products[j + j * found.stride])) {
        return false;
      }
    }
    products_.add(found.products);
    for (Index j = 0; j < size(); ++j) {
      coordinates_[j].sum += found.sums[j];
      coordinates_[j].peak = std::max(coordinates_[j].peak, products_(j, j).high);
    }
    count_ += static_cast<T>(block.rows);
    return true;
  }

  /// Updates `count`, and refuses a change that overflows, or that leaves a negative variance and
  /// so removes what was never added.
  template <std::invocable<Index> F>
  CONJUGACY_INLINE Refusal check(Sum& count, const Sum& weight, const F& change_of) const {
    Refusal refusal{change_weight(count, weight)};
    for (Index j = 0; j < size() && !refusal; ++j) {
      const Change change = change_of(j);
      const T square = products_(j, j).high + change.square;
      const T sum = coordinates_[j].sum.high + change.sum;
      const T slack = 16 * removal_slack * std::max(coordinates_[j].peak, change.peak);
      if (weight.high > 0) {
        refusal.kind = square < largest_sum ? Refusal::Kind::none : Refusal::Kind::overflow;
      } else if (!(sum / (count.high - removal_slack * weight.high) * sum <= square + slack) ||
                 (count.high == 0 && square > slack)) {
        refusal.kind = Refusal::Kind::absent;
      }
    }
    return refusal;
  }

  /// Finishes a change: clears everything at no weight, and follows a mean that has left the
  /// centre.
  CONJUGACY_INLINE void settle(const Sum& count) {
    count_ = count;
    if (count.high == 0) {
      std::fill(coordinates_.begin(), coordinates_.end(), Coordinate{});
      products_.update([](Index, Index) { return Sum{}; });
      return;
    }
    bool drifted = false;
    for (Index j = 0; j < size(); ++j) {
      Coordinate& c = coordinates_[j];
      const T square = products_(j, j).high;
      c.peak = std::max(c.peak, square);
      drifted = drifted || (c.sum.high * c.sum.high > T{0.999} * square * count.high &&
                            c.centre + c.sum.high / count.high != c.centre);
    }
    if (drifted) [[unlikely]] {
      recentre(
          [&](Index j) { return coordinates_[j].centre + coordinates_[j].sum.high / count_.high; });
    }
  }

  /// With h = old centre - new, the sum s becomes s + n h, and the products gain s h' + h (s + n
  /// h)'.
  template <std::invocable<Index> F>
  CONJUGACY_NOINLINE void recentre(const F& new_centre) {
    const Column before(size(), [&](Index j) { return coordinates_[j].sum; });
    const Column shift(size(), [&](Index j) {
      const T centre = new_centre(j);
      return Sum::sum(std::exchange(coordinates_[j].centre, centre), -centre);
    });
    const Column after(size(), [&](Index j) { return coordinates_[j].sum += count_ * shift[j]; });
    products_.add_outer(before, shift);
    products_.add_outer(shift, after);
  }

  void multiply_sums(T factor) {
    count_ = scaled(count_, factor);
    for (Coordinate& coordinate : coordinates_) {
      coordinate.sum = scaled(coordinate.sum, factor);
    }
    products_.update([&](Index i, Index j) { return scaled(products_(i, j), factor); });
  }

  Sum count_;
  PerCoordinate<Coordinate, D> coordinates_;
  CompensatedTriangle<T, D> products_;
};

}  // namespace conjugacy::detail

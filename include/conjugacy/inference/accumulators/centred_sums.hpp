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

  [[nodiscard]] T centre(Index j) const { return coordinates_[j].centre; }
  /// The weighted sum of coordinate j less its centre.
  [[nodiscard]] T sum(Index j) const { return coordinates_[j].sum.high; }

  /// Writes the lower triangle of the scatter about the mean to a square matrix.
  void scatter(T* matrix) const {
    write_scatter(matrix, count_, Column(size(), [&](Index j) { return coordinates_[j].sum; }));
  }

  /// The same as if x were removed, which `check_removal` must allow. Also writes the mean that is
  /// left, less `origin`, and returns the weight that is left.
  T scatter_without(const T* x, T weight, T* matrix, const T* origin, T* mean) const {
    Sum count = count_;
    change_weight(count, {-weight});
    const Column gap(size(), [&](Index j) { return Sum::sum(x[j], -centre(j)); });
    const Column lost(size(), [&](Index j) { return gap[j] * Sum{-weight}; });
    const Column sums(size(), [&](Index j) { return coordinates_[j].sum + lost[j]; });
    write_scatter(matrix, count, sums, Outer<T, D>{lost, gap});
    for (Index j = 0; j < size(); ++j) {
      mean[j] = count.high > 0 ? (Sum::sum(centre(j), -origin[j]) + sums[j] / count).value() : 0;
    }
    return count.value();
  }

  /// Why x, which is finite, cannot be removed, if it cannot.
  [[nodiscard]] CONJUGACY_INLINE Refusal check_removal(const T* x, T weight) const {
    Sum count = count_;
    return check(count, {-weight}, [&](Index j) {
      const T gap = x[j] - centre(j);
      return Change{-weight * gap, -weight * gap * gap, 0};
    });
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
    const auto origin = [&](Index j) { return count_.high == 0 ? x[j] : centre(j); };
    const Column gap(size(), [&](Index j) { return Sum::sum(x[j], -origin(j)); });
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
        coordinates_[j].centre = origin(j);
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
    T* const origin = memory.data();
    const MomentTargets<T> found{origin + stride, origin + 2 * stride, stride};
    std::fill_n(found.products, round_up(size(), 4) * stride, T{0});
    for (Index j = 0; j < size(); ++j) {
      origin[j] =
          count_.high > 0 ? coordinates_[j].centre : first_guess(block.column(j), block.rows);
    }
    for (int attempt = 0; attempt < 4; ++attempt) {
      block_moments<D>(block, origin, found);
      bool moved = false;
      for (Index j = 0; j < size(); ++j) {
        const T square = (products_(j, j).high + found.products[j + j * stride]) / (count() + rows);
        const T drift = (coordinates_[j].sum.high + found.sums[j]) / (count() + rows);
        if (!(square * (count() + rows) < largest_sum)) {
          return false;
        }
        coordinates_[j].centre = origin[j];
        if (2 * drift * drift > square) {
          origin[j] = coarse(origin[j] + drift, sqrt(abs(square - drift * drift)));
          moved = moved || origin[j] != coordinates_[j].centre;
        }
      }
      if (!moved) {
        return accept(block, found, removable);
      }
      recentre([&](Index j) { return origin[j]; });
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

  [[nodiscard]] auto fields() const {
    const auto each = [&](T Coordinate::* member) {
      return make_vector<T, D>(size(), [&](Index j) { return coordinates_[j].*member; });
    };
    const auto products = [&](T Sum::* part) {
      return make_symmetric<T, D>(size(), [&](Index i, Index j) { return products_(i, j).*part; });
    };
    return std::tuple{
        field<"count">(two_parts(count_)), field<"centre">(each(&Coordinate::centre)),
        field<"sums">(two_part_vector<T, D>(size(), [&](Index j) { return coordinates_[j].sum; })),
        field<"products">(TwoParts<Matrix<T, D>>{products(&Sum::high), products(&Sum::low)}),
        hidden_field<"peak">(each(&Coordinate::peak))};
  }

  /// Starts from the values of `fields()`, whose sizes have been checked.
  void assign(const char* owner, const TwoParts<T>& count, const Vector<T, D>& centre,
              const TwoParts<Vector<T, D>>& sums, const TwoParts<Matrix<T, D>>& products,
              const Vector<T, D>& peak) {
    count_ = count.weight_at({owner, "count"});
    products_.update([&](Index i, Index j) { return products.at({owner, "products"}, i, j); });
    for (Index j = 0; j < size(); ++j) {
      coordinates_[j] = {require_finite({owner, "centre", j}, centre[j]),
                         sums.at({owner, "sums", j}, j),
                         require_non_negative({owner, "peak", j}, peak[j])};
    }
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

  template <std::same_as<Outer<T, D>>... Removed>
  void write_scatter(T* matrix, const Sum& count, const Column& sums,
                     const Removed&... removed) const {
    const Index n = size();
    const Column means(n, [&](Index j) { return count.high > 0 ? -(sums[j] / count) : Sum{}; });
    products_.write_sum(matrix, removed..., Outer<T, D>{means, sums});
    for (Index j = 0; j < n; ++j) {
      // A spread within the rounding of what was once here is no spread at all.
      const T rounding = 16 * epsilon<T> * epsilon<T> * coordinates_[j].peak;
      if (count.high == 0 || !(matrix[j + j * n] > rounding)) {
        for (Index i = 0; i < n; ++i) {
          matrix[std::max(i, j) + std::min(i, j) * n] = 0;
        }
      }
    }
  }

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
    const T share = weight.high > 0 ? 0 : 1 / (count.high - removal_slack * weight.high);
    for (Index j = 0; j < size() && !refusal; ++j) {
      const Change change = change_of(j);
      const T square = products_(j, j).high + change.square;
      const T sum = coordinates_[j].sum.high + change.sum;
      const T slack = 16 * removal_slack * std::max(coordinates_[j].peak, change.peak);
      if (weight.high > 0) {
        refusal.kind = square < largest_sum ? Refusal::Kind::none : Refusal::Kind::overflow;
      } else if (!(sum * share * sum <= square + slack) || (count.high == 0 && square > slack)) {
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
      const T moved = new_centre(j);
      return Sum::sum(std::exchange(coordinates_[j].centre, moved), -moved);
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

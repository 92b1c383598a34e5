#pragma once

#include "conjugacy/core/per_coordinate.hpp"
#include "conjugacy/inference/accumulators/accumulator.hpp"
#include "conjugacy/inference/accumulators/count_ones.hpp"

namespace conjugacy::detail {

/// The weights of the ones and of the zeros in each place of a bit, or of a vector of bits.
template <Scalar T, int D, Shape S>
class BitCounts : public Accumulator<BitCounts<T, D, S>, T,
                                     std::conditional_t<S == Shape::scalar, T, BracedVector<T>>> {
  static constexpr bool single = S == Shape::scalar;

 public:
  static constexpr const char* owner = single ? "Bernoulli" : "MultivariateBernoulli";
  /// Blocks keep the data's own element type.
  template <Number Element>
  using block_type = Element;

  BitCounts()
    requires(D > 0)
      : BitCounts(D) {}
  /// No observations, of `size` bits each.
  explicit BitCounts(Index size) : tallies_(checked_size<D>({owner, "an observation"}, size)) {}

  /// From the weights of the ones and of the zeros.
  template <class Ones = BracedVector<T>, class Zeros = BracedVector<T>>
  static BitCounts from_counts(const Ones& successes, const Zeros& failures) {
    return from_vectors(read_counts("successes", successes), read_counts("failures", failures));
  }

  /// The number of bits in an observation.
  [[nodiscard]] Index dimension() const { return tallies_.size(); }
  /// The total weight.
  [[nodiscard]] T count() const { return (tallies_[0][0] + tallies_[0][1]).value(); }
  /// The weight of the ones: a number, or a vector with one for each place.
  [[nodiscard]] auto successes() const { return weights_of(1); }
  /// The weight of the zeros.
  [[nodiscard]] auto failures() const { return weights_of(0); }
  /// The weight of one value of the bit in place j.
  [[nodiscard]] T weight_of(std::size_t bit, Index j) const { return tallies_[j][bit].value(); }

  /// The weight of that value once one such bit is removed; NaN if there is none to remove.
  [[nodiscard]] T weight_without_one(std::size_t bit, Index j) const {
    return less_one(tallies_[j][bit]);
  }

  /// The weights, by name.
  [[nodiscard]] auto fields() const {
    const auto weights = [&](std::size_t bit) {
      return two_part_vector<T, D>(dimension(), [&](Index j) { return tallies_[j][bit]; });
    };
    return std::tuple{field<"successes">(weights(1)), field<"failures">(weights(0))};
  }
  static BitCounts from_fields(const TwoParts<Vector<T, D>>& successes,
                               const TwoParts<Vector<T, D>>& failures) {
    BitCounts counts = from_vectors(successes.high, failures.high);
    for (Index j = 0; j < counts.dimension(); ++j) {
      counts.tallies_[j] = {failures.weight_at({owner, "failures"}, j),
                            successes.weight_at({owner, "successes"}, j)};
    }
    return counts;
  }

  template <class X>
  CONJUGACY_INLINE Refusal read(const X& x, T* bits) const {
    return read_checked<S>(
        x, dimension(), bits, [](T bit) { return bit == 0 || bit == 1; }, "0 or 1");
  }

  template <class X>
  Refusal try_add(const X& x, T weight) {
    Scratch<T, vector_capacity<D>> bits(dimension());
    if (const Refusal refusal = read(x, bits.data())) {
      return refusal;
    }
    return change([&](std::size_t bit, Index j) {
      return Compensated<T>{(bits[j] == 1) == (bit == 1) ? weight : 0};
    });
  }

  Refusal try_merge(const BitCounts& other, T sign) {
    if (other.dimension() != dimension()) {
      return Refusal::of_size(other.dimension(), dimension());
    }
    return change([&](std::size_t bit, Index j) {
      return sign > 0 ? other.tallies_[j][bit] : -other.tallies_[j][bit];
    });
  }

  [[nodiscard]] BlockRows block_sizes() const {
    return {block_rows(dimension(), 8 * granule), 1 << 20};
  }

  /// False, with nothing changed, if the rows must be added one at a time.
  template <Number Element>
  bool try_add_block(const Block<const Element>& block, bool /*removable*/) {
    Scratch<Index, vector_capacity<D>> ones(dimension());
    for (Index j = 0; j < dimension(); ++j) {
      const auto counted = count_ones(block.column(j), block.rows);
      if (!counted) {
        return false;
      }
      ones[j] = *counted;
    }
    add_counts(block.rows, ones.data());
    return true;
  }

  /// Takes the leading rows of a row-major table as they lie, and returns how many.
  template <std::integral Element>
  Index add_rows(const Element* bits, Index rows) {
    Scratch<Index, vector_capacity<D>> ones(dimension());
    std::fill_n(ones.data(), dimension(), 0);
    const Index done = count_ones_by_row(bits, rows, dimension(), ones.data());
    if (done > 0) {
      add_counts(done, ones.data());
    }
    return done;
  }

  [[nodiscard]] T magnitude() const { return count(); }
  void multiply(T factor) {
    for (auto& pair : tallies_) {
      pair = {scaled(pair[0], factor), scaled(pair[1], factor)};
    }
  }

 private:
  void add_counts(Index rows, const Index* ones) {
    for (Index j = 0; j < dimension(); ++j) {
      tallies_[j][0] += static_cast<T>(rows - ones[j]);
      tallies_[j][1] += static_cast<T>(ones[j]);
    }
  }

  static BitCounts from_vectors(const Vector<T, D>& ones, const Vector<T, D>& zeros) {
    require_size({owner, "failures"}, zeros.size(), ones.size());
    BitCounts counts(ones.size());
    const T total = require_finite({owner, "successes + failures"}, ones[0] + zeros[0]);
    for (Index j = 0; j < ones.size(); ++j) {
      require(abs(ones[j] + zeros[j] - total) <= simplex_tolerance(1) * total,
              {owner, "successes + failures", j}, ones[j] + zeros[j], "the same in every place");
      counts.tallies_[j] = {{{zeros[j]}, {ones[j]}}};
    }
    return counts;
  }

  template <class Counts>
  static Vector<T, D> read_counts(const char* parameter, const Counts& counts) {
    if constexpr (single) {
      return Vector<T, D>::Constant(
          require_non_negative({owner, parameter}, static_cast<T>(counts)));
    } else {
      return vector_parameter<T, D, require_non_negative>({owner, parameter}, counts);
    }
  }

  [[nodiscard]] auto weights_of(std::size_t bit) const {
    if constexpr (single) {
      return weight_of(bit, 0);
    } else {
      return make_vector<T, D>(dimension(), [&](Index j) { return weight_of(bit, j); });
    }
  }

  template <std::invocable<std::size_t, Index> F>
  CONJUGACY_INLINE Refusal change(const F& amount) {
    if (!is_finite(count() + amount(0, 0).high + amount(1, 0).high)) {
      return {Refusal::Kind::overflow};
    }
    for (Index j = 0; j < dimension(); ++j) {
      for (const std::size_t bit : {0U, 1U}) {
        if (const Refusal refusal = check_weight(tallies_[j][bit], amount(bit, j))) {
          return refusal;
        }
      }
    }
    for (Index j = 0; j < dimension(); ++j) {
      change_weight(tallies_[j][0], amount(0, j));
      change_weight(tallies_[j][1], amount(1, j));
    }
    return {};
  }

  PerCoordinate<std::array<Compensated<T>, 2>, D> tallies_;  // of the zeros, then of the ones
};

}  // namespace conjugacy::detail

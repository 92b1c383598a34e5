#pragma once

#include "conjugacy/batch/describe.hpp"
#include "conjugacy/batch/input.hpp"
#include "conjugacy/core/fields.hpp"
#include "conjugacy/inference/traits.hpp"

namespace conjugacy {
namespace detail {

template <Likelihood L>
using AccumulatorOf = typename conjugate_traits<L>::statistics_type;
template <Likelihood L>
using ObservationOf = typename conjugate_traits<L>::observation_type;
template <Likelihood L>
inline constexpr Shape observation_shape = shape_of_value<ObservationOf<L>>;

/// A braced list of observations.
template <Likelihood L>
using BracedData = BracedList<AccumulatorOf<L>, ObservationOf<L>>;

/// One of the library's accumulators, which take any form of observation and report their refusals.
template <class A>
concept OwnAccumulator = requires(A& a) { a.try_merge(a, 1); };

template <Likelihood L>
Expected expected_of(const AccumulatorOf<L>& accumulator) {
  using A = AccumulatorOf<L>;
  if constexpr (OwnAccumulator<A>) {
    return {A::owner, observation_shape<L> == Shape::scalar ? 1 : accumulator.dimension()};
  } else {
    return {"Statistics", std::max(Contents<ObservationOf<L>>::size, 0)};
  }
}

/// Adds observation i of a batch.
template <Likelihood L, class X, Number... Weight>
CONJUGACY_INLINE void add_indexed(AccumulatorOf<L>& accumulator, const Expected& expected,
                                  const X& x, Index i, Weight... weight) {
  const Parameter observation{expected.owner, "data", i};
  if constexpr (OwnAccumulator<AccumulatorOf<L>>) {
    accumulator.try_add(x, (weight * ... * 1)).raise_if_any(observation);
  } else {
    accumulator.add(as_value<ObservationOf<L>>(observation, expected.size, x), weight...);
  }
}

/// Adds data to an accumulator, which for the library's own must be new. On an error it is left
/// half filled. Observations that are `removable` may be taken out again, which needs more digits.
template <Likelihood L, class Data>
void absorb(AccumulatorOf<L>& accumulator, Data& data, bool removable) {
  using A = AccumulatorOf<L>;
  constexpr Shape shape = observation_shape<L>;
  const Expected expected = expected_of<L>(accumulator);
  if constexpr (requires { typename A::template block_type<ElementOf<Data>>; } &&
                (PlainRange<Data> || EigenDense<Data>)) {
    using T = typename A::template block_type<ElementOf<Data>>;
    const auto add_block = [&](const Block<const T>& block, Index first) {
      if (accumulator.try_add_block(block, removable)) [[likely]] {
        return;
      }
      for (Index i = 0; i < block.rows; ++i) {
        if constexpr (shape == Shape::scalar) {
          add_indexed<L>(accumulator, expected, block(i, 0), first + i);
        } else {
          add_indexed<L>(accumulator, expected, row_of(block, i), first + i);
        }
      }
    };
    Index done = 0;
    if constexpr (requires(const T* bits) {
                    requires InMemory<Data> && may_be_row_major<shape, Data>;
                    accumulator.add_rows(bits, 0);
                  }) {
      const auto table = strided<shape>(expected, "data", data);
      done = table.column_step == 1 && table.row_step == table.columns
                 ? accumulator.add_rows(table.data, table.rows)
                 : 0;
    }
    for_each_block<T, shape>(expected, data, accumulator.block_sizes(), add_block, done);
  } else if constexpr (requires { accumulator.add_batch(data); }) {
    accumulator.add_batch(data);
  } else {
    for_each_value<shape>(expected, data, [&](const auto& x, Index i) {
      add_indexed<L>(accumulator, expected, x, i);
    });
  }
}

/// Hands out weights in order, from a range or an Eigen vector.
template <class Weights>
class WeightReader {
 public:
  WeightReader(const char* owner, const Weights& weights)
      : owner_(owner), count_(length({owner, "weights"}, weights)), source_(start(weights)) {
    if constexpr (EigenDense<Weights>) {
      is_column_ = weights.cols() == 1;
    }
  }

  [[nodiscard]] Index count() const { return count_; }

  /// The i-th, checked.
  Wide<RealOf<Weights>> operator()(Index i) {
    using T = Wide<RealOf<Weights>>;
    if constexpr (EigenDense<Weights>) {
      return require_non_negative({owner_, "weights", i},
                                  static_cast<T>(is_column_ ? source_(i, 0) : source_(0, i)));
    } else {
      return require_non_negative({owner_, "weights", i}, static_cast<T>(plain(*source_++)));
    }
  }

 private:
  static auto start(const Weights& weights) {
    if constexpr (EigenDense<Weights>) {
      return Entries<Weights>(weights);
    } else {
      return std::ranges::begin(weights);
    }
  }

  const char* owner_;
  Index count_;
  decltype(start(std::declval<const Weights&>())) source_;
  bool is_column_ = true;
};

}  // namespace detail

/// The sufficient statistics of a likelihood. It has every member of the pair's `statistics_type`:
/// `add`, `remove`, `+=`, `-=`, `scale`, `count` and those of its kind. An operation that fails
/// changes nothing.
template <Likelihood L>
class Statistics : public detail::AccumulatorOf<L> {
  using Base = detail::AccumulatorOf<L>;
  using Real = Wide<typename conjugate_prior_t<L>::scalar_type>;

 public:
  using likelihood_type = L;
  using scalar_type = typename conjugate_prior_t<L>::scalar_type;
  static constexpr const char* name = "Statistics";

  /// No observations.
  Statistics() = default;
  /// No observations, where the size of one (or the number of labels) is dynamic.
  template <std::integral Size>
    requires std::constructible_from<Base, Index>
  explicit Statistics(Size size) : Base(static_cast<Index>(size)) {}
  /// From the pair's own type.
  explicit Statistics(Base accumulator) : Base(std::move(accumulator)) {}

  /// From the weight of each label.
  template <class Counts = detail::BracedVector<Real>>
  static Statistics from_counts(const Counts& counts) {
    return Statistics(Base::from_counts(counts));
  }

  /// From the weights of the ones and of the zeros.
  template <class Ones = detail::BracedVector<Real>, class Zeros = detail::BracedVector<Real>>
  static Statistics from_counts(const Ones& successes, const Zeros& failures) {
    return Statistics(Base::from_counts(successes, failures));
  }

  /// From a total weight, a mean, and the sum of weighted squares about that mean.
  template <Number Total, class Mean = detail::BracedVector<Real>,
            class Scatter = detail::BracedMatrix<Real>>
  static Statistics from_moments(Total count, const Mean& mean, const Scatter& scatter) {
    return Statistics(Base::from_moments(static_cast<decltype(std::declval<Base>().count())>(count),
                                         mean, scatter));
  }

  /// The inverse of `fields()`.
  template <class... Values>
  static Statistics from_fields(Values&&... values) {
    return Statistics(detail::from_fields<Base>(std::forward<Values>(values)...));
  }

  /// Adds every observation in `xs`.
  template <class Data = detail::BracedData<L>>
  void add_all(Data&& xs) {
    all_or_nothing([&](Base& batch) { detail::absorb<L>(batch, xs, true); });
  }

  /// Adds every observation in `xs`, each with its weight.
  template <class Data = detail::BracedData<L>,
            detail::VectorLike Weights = detail::BracedVector<Real>>
  void add_all(Data&& xs, const Weights& weights) {
    const detail::Expected expected = detail::expected_of<L>(*this);
    detail::WeightReader<Weights> weight(expected.owner, weights);
    all_or_nothing([&](Base& batch) {
      Index count = 0;
      detail::for_each_value<detail::observation_shape<L>>(
          expected, xs, [&](const auto& x, Index i) {
            if (++count <= weight.count()) {
              detail::add_indexed<L>(batch, expected, x, i, weight(i));
            }
          });
      detail::require_size({expected.owner, "weights"}, weight.count(), count);
    });
  }

 private:
  template <std::invocable<Base&> Fill>
  void all_or_nothing(const Fill& fill) {
    Base& self = *this;
    if constexpr (detail::OwnAccumulator<Base>) {
      Base batch(self.dimension());
      fill(batch);
      self.try_merge(batch, 1).raise_if_any({Base::owner, "data"});
    } else {
      Base updated = self;
      fill(updated);
      self = std::move(updated);
    }
  }
};

}  // namespace conjugacy

#pragma once

#include "conjugacy/inference/absorb.hpp"

namespace conjugacy {

/// The sufficient statistics of a likelihood. It has the checked operations of the pair's
/// `statistics_type`: `add`, `remove`, `+=`, `-=`, `scale`, `count` and those of its kind. An
/// operation that fails changes nothing.
template <Likelihood L>
class Statistics : public detail::StatisticsOf<L> {
  using Base = detail::StatisticsOf<L>;
  using Real = Wide<detail::RealOfPair<L>>;

 public:
  using likelihood_type = L;
  using scalar_type = detail::RealOfPair<L>;
  static constexpr const char* name = "Statistics";

  /// No observations.
  Statistics() = default;
  /// No observations, where the size of one (or the number of labels) is dynamic.
  template <std::integral Size>
    requires std::constructible_from<Base, Index>
  explicit Statistics(Size size) : Base(static_cast<Index>(size)) {}
  /// From the pair's own type.
  explicit Statistics(const Base& statistics) : Base(statistics) {}
  explicit Statistics(Base&& statistics) : Base(std::move(statistics)) {}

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
    return Statistics(Base::from_moments(static_cast<Real>(count), mean, scatter));
  }

  /// The inverse of `fields()`.
  template <class... Values>
  static Statistics from_fields(Values&&... values) {
    return Statistics(detail::from_fields<Base>(std::forward<Values>(values)...));
  }

  /// Adds every observation in `xs`.
  template <class Data = detail::BracedData<L>>
  void add_all(Data&& xs) {
    add_each(xs, detail::NoWeights{});
  }

  /// Adds every observation in `xs`, each with its weight.
  template <class Data = detail::BracedData<L>,
            detail::VectorLike Weights = detail::BracedVector<Real>>
  void add_all(Data&& xs, const Weights& weights) {
    add_each(xs, weights);
  }

 private:
  template <class Data, class Weights>
  void add_each(Data& xs, const Weights& weights) {
    Base& self = *this;
    Base next = self;
    detail::absorb<L>(next, xs, weights, true);
    self = std::move(next);
  }
};

}  // namespace conjugacy

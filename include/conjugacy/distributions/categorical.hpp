#pragma once

#include <algorithm>

#include "conjugacy/core/one_hot.hpp"
#include "conjugacy/distributions/detail/univariate.hpp"
#include "conjugacy/math/compensated.hpp"
#include "conjugacy/math/logarithms.hpp"
#include "conjugacy/random/labels.hpp"

// Categorical(probabilities):  P(k) = probabilities[k],  k = 0, 1, ..., K - 1

namespace conjugacy {

namespace detail {

template <Scalar T>
T require_log_weight(Parameter parameter, T x) {
  return require(x < infinity<T>, parameter, x, "finite or minus infinity");
}

/// Reads probabilities that sum to 1 to the precision of `float`, and scales them to do so.
template <Scalar Real, int D, VectorLike P>
Vector<Real, D> read_probabilities(const char* owner, const P& probabilities) {
  auto p = vector_parameter<Real, D, require_non_negative>({owner, "probabilities"}, probabilities);
  require(p.size() <= std::numeric_limits<int>::max(), {owner, "the number of labels"}, p.size(),
          "below 2^31");
  const auto total = accurate_sum<Wide<Real>>(p.size(), p);
  require(abs(total - 1) <= simplex_tolerance(p.size()), {owner, "the sum of probabilities"}, total,
          "1; from_weights takes any sum");
  const bool as_given = abs(total - 1) <= 2 * epsilon<Real>;
  for (Real& each : p) {
    each = std::min(as_given ? each : narrow<Real>(each / total), Real{1});
  }
  return p;
}

}  // namespace detail

/// The categorical distribution: one of K labels, counted from 0.
template <Scalar Real = double, int D = Eigen::Dynamic>
class Categorical : public detail::Univariate<Categorical<Real, D>, Real> {
  using Base = detail::Univariate<Categorical, Real>;

 public:
  using value_type = int;
  using listed_type = detail::AnyLabel;  // what a braced list of labels holds
  static constexpr const char* name = "Categorical";

  /// The probabilities must sum to 1 to the precision of `float`, and are then scaled to do so.
  template <detail::VectorLike P>
  explicit Categorical(const P& probabilities)
      : probabilities_(detail::read_probabilities<Real, D>(name, probabilities)),
        table_(probabilities_.data(), size()) {}

  /// `Categorical{0.2, 0.3, 0.5}`.
  Categorical(detail::BracedVector<Real> probabilities)  // NOLINT(*-explicit-*)
      : Categorical(std::ranges::subrange(probabilities.begin(), probabilities.end())) {}

  /// Probabilities in proportion to weights that are finite, not negative, and not all 0.
  template <detail::VectorLike W = detail::BracedVector<Real>>
  static Categorical from_weights(const W& weights) {
    const auto w =
        detail::vector_parameter<Work, D, detail::require_non_negative>({name, "weights"}, weights);
    const Work top = detail::require_positive({name, "the largest of the weights"}, w.maxCoeff());
    // Weights are rescaled only where their sum could overflow, since that costs a rounding.
    const Work unit = top > sqrt(detail::largest<Work>) ? top : 1;
    const auto total = detail::accurate_sum<Work>(w.size(), [&](Index k) { return w[k] / unit; });
    return Categorical(
        detail::make_vector<Real, D>(w.size(), [&](Index k) { return w[k] / unit / total; }));
  }

  /// The same from logarithms of weights, of which some may be minus infinity.
  template <detail::VectorLike W = detail::BracedVector<Real>>
  static Categorical from_log_weights(const W& log_weights) {
    const auto w = detail::vector_parameter<Work, D, detail::require_log_weight>(
        {name, "log_weights"}, log_weights);
    const Work top = detail::require_finite({name, "the largest of the log_weights"}, w.maxCoeff());
    return from_weights(
        detail::make_vector<Work, D>(w.size(), [&](Index k) { return exp(w[k] - top); }));
  }

  /// The probability of each label.
  [[nodiscard]] const Vector<Real, D>& probabilities() const { return probabilities_; }
  /// The number of labels.
  [[nodiscard]] Index size() const { return probabilities_.size(); }

  /// The probability of a label.
  template <std::convertible_to<Real> X>
  [[nodiscard]] Real pdf(X x) const {
    const auto k = static_cast<Work>(x);
    return detail::is_label(k, size()) ? probabilities_[static_cast<Index>(k)]
                                       : detail::narrow<Real>(exp(detail::outside_support(k)));
  }
  /// The same, for a one-hot vector.
  [[nodiscard]] Real pdf(const detail::AnyLabel& x) const { return pdf(label_of(x)); }

  using Base::log_pdf;
  /// The log probability of a one-hot vector.
  [[nodiscard]] Real log_pdf(const detail::AnyLabel& x) const { return log_pdf(label_of(x)); }

  /// The mean of the label, as a number.
  [[nodiscard]] Real mean() const { return detail::narrow<Real>(raw(1)); }
  /// The variance of the label, as a number.
  [[nodiscard]] Real variance() const { return detail::narrow<Real>(central(2)); }
  /// The standardised third moment; undefined where one label is certain.
  [[nodiscard]] Real skewness() const {
    const Work v = positive_variance("skewness");
    return detail::narrow<Real>(central(3) / v / sqrt(v));
  }
  /// The standardised fourth moment, less 3; undefined where one label is certain.
  [[nodiscard]] Real excess_kurtosis() const {
    const Work v = positive_variance("excess_kurtosis");
    return detail::narrow<Real>(central(4) / v / v - 3);
  }

  /// The most probable label; the lowest in a tie.
  [[nodiscard]] int mode() const {
    const Real* first = probabilities_.data();
    return static_cast<int>(std::max_element(first, first + size()) - first);
  }

  /// The entropy, in nats.
  [[nodiscard]] Real entropy() const {
    return detail::narrow<Real>(sum([](Work /*k*/, Work p) { return detail::entropy_term(p); }));
  }

  /// One draw, in O(1). A label of probability 0 is never drawn.
  template <Engine G>
  [[nodiscard]] int sample(G& rng) const {
    return table_(detail::random_word(rng));
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::make_tuple(field<"probabilities">(probabilities_));
  }

  /// What the batch draws run.
  [[nodiscard]] const detail::AliasTable<D>& sampler() const { return table_; }

 private:
  friend Base;
  using Work = Wide<Real>;

  [[nodiscard]] double label_of(const detail::AnyLabel& x) const {
    if (!x.fits(size())) {
      detail::require_size({name, "the OneHot vector"}, x.size, size());
    }
    return x.value;
  }

  /// The sum of `term(label, probability)` over the labels from `first` that can occur.
  template <std::invocable<Work, Work> F>
  [[nodiscard]] Work sum(const F& term, Index first = 0) const {
    return detail::accurate_sum<Work>(size() - first, [&](Index i) {
      const Work p = probabilities_[first + i];
      return p > 0 ? term(static_cast<Work>(first + i), p) : 0;
    });
  }

  [[nodiscard]] Work positive_variance(const char* quantity) const {
    const Work v = central(2);
    if (v == 0) {
      detail::undefined({name, quantity}, "label ", mode(), " is certain, so the variance is 0");
    }
    return v;
  }

  [[nodiscard]] Work log_density(Work k) const {
    return detail::is_label(k, size()) ? log(Work{probabilities_[static_cast<Index>(k)]})
                                       : detail::outside_support(k);
  }

  [[nodiscard]] detail::Tail<Work> tail(Work x) const {
    if (x < 0 || x >= static_cast<Work>(size() - 1)) {
      return detail::Tail<Work>::empty(x < 0);
    }
    const auto k = static_cast<Index>(x);
    const auto below = detail::accurate_sum<Work>(k + 1, probabilities_);
    return 2 * below <= 1
               ? detail::Tail<Work>::of(true, below)
               : detail::Tail<Work>::of(false, sum([](Work /*k*/, Work p) { return p; }, k + 1));
  }

  /// Searches `cdf` itself, so that the quantile of a label's cdf is that label.
  [[nodiscard]] int inverse_cdf(Work probability) const {
    const auto labels = std::views::iota(0, static_cast<int>(size()));
    return *std::ranges::partition_point(labels, [&](int k) {
      return probability == 1 ? tail(k).side(false) > 0
                              : tail(k).side(true) == 0 || this->cdf(k) < probability;
    });
  }

  [[nodiscard]] Work about(Work origin, Work shift, int order) const {
    using std::pow;
    return sum(
        [&](Work k, Work p) { return p * pow((k - origin) - shift, static_cast<Work>(order)); });
  }

  [[nodiscard]] Work raw(int order) const { return order == 0 ? 1 : about(0, 0, order); }

  /// Measured from the mode, so that a nearly certain label's distance from the mean keeps its
  /// digits.
  [[nodiscard]] Work central(int order) const {
    const auto origin = static_cast<Work>(mode());
    return order < 2 ? 1 - order : about(origin, about(origin, 0, 1), order);
  }

  Vector<Real, D> probabilities_;
  detail::AliasTable<D> table_;
};

template <detail::VectorLike P>
Categorical(const P&) -> Categorical<detail::RealOf<P>, detail::size_of<P>>;
template <Scalar Real>
Categorical(std::initializer_list<Real>) -> Categorical<Real>;
Categorical(detail::BracedVector<>) -> Categorical<>;

}  // namespace conjugacy

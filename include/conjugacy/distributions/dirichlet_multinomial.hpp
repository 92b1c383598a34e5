#pragma once

#include "conjugacy/core/tags.hpp"
#include "conjugacy/distributions/detail/count_vector.hpp"
#include "conjugacy/distributions/detail/polya.hpp"
#include "conjugacy/distributions/dirichlet.hpp"

// DirichletMultinomial(n, alpha), with A the sum of alpha, and x summing to n:
//   P(x) = n! Gamma(A) / Gamma(A + n) times the product over k of
//          Gamma(alpha_k + x_k) / (x_k! Gamma(alpha_k))

namespace conjugacy {

/// The Dirichlet-multinomial distribution: counts of labels whose probabilities are uncertain.
template <Scalar Real = double, int D = Eigen::Dynamic>
class DirichletMultinomial {
  using Work = Wide<Real>;

 public:
  using value_type = Vector<Count, D>;
  using scalar_type = Real;
  static constexpr const char* name = "DirichletMultinomial";

  /// `DirichletMultinomial{Trials{n}, alpha}`. Every shape is finite and above 0.
  template <Number N, detail::VectorLike A = detail::BracedVector<Real>>
  DirichletMultinomial(Trials<N> trials, const A& alpha)
      : trials_(detail::require_count({name, "trials"}, trials.value)),
        shares_(
            detail::vector_parameter<Real, D, detail::require_positive>({name, "alpha"}, alpha)),
        total_(dimension(), this->alpha()) {}

  /// The number of trials.
  [[nodiscard]] Count trials() const { return trials_; }
  /// The shapes.
  [[nodiscard]] const Vector<Real, D>& alpha() const { return shares_.alpha(); }
  /// The number of labels.
  [[nodiscard]] Index dimension() const { return shares_.dimension(); }

  /// The log probability of a dense or sparse vector of counts, in O(nonzeros) if it is sparse.
  template <detail::CountsLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real log_pdf(const X& x) const {
    const auto total = detail::total_of_counts<Work>({name, "x"}, x, dimension());
    const auto for_each = [&](const auto& visit) {
      detail::for_each_nonzero<Work>(x, [&](Index k, Work count) { visit({a(k)}, count); });
    };
    return detail::narrow<Real>(total == n()
                                    ? detail::polya_log_mass(total_.exactly(), n(), for_each)
                                    : detail::outside_support(total));
  }
  /// The probability.
  template <detail::CountsLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real pdf(const X& x) const {
    return exp(log_pdf(x));
  }

  /// The mean.
  [[nodiscard]] Vector<Real, D> mean() const { return shares_.mean() * static_cast<Real>(trials_); }
  /// The variance of each count.
  [[nodiscard]] Vector<Real, D> variance() const {
    return shares_.variance() * detail::narrow<Real>(inflation());
  }
  /// The covariance matrix, which is singular.
  [[nodiscard]] Matrix<Real, D> covariance() const {
    return shares_.covariance() * detail::narrow<Real>(inflation());
  }
  /// The mean and the variance.
  [[nodiscard]] Moments<Vector<Real, D>> moments() const { return {mean(), variance()}; }

  /// The most probable counts; the lowest vector in a tie.
  [[nodiscard]] value_type mode() const {
    const auto excess = [&](Index k) { return std::max(a(k) - 1, Work{0}); };
    const auto total = detail::accurate_sum<Work>(dimension(), excess);
    if (total == 0) {  // every shape favours all or nothing
      Index from_end = 0;
      alpha().reverse().maxCoeff(&from_end);
      return trials_ * value_type::Unit(dimension(), dimension() - 1 - from_end);
    }
    const auto start = detail::make_vector<Count, D>(
        dimension(), [&](Index k) { return detail::count_below(n() * (excess(k) / total)); });
    return detail::best_counts<D>(trials_, start, [&](Index k, Count count) {
      return (a(k) - 1) / static_cast<Work>(count + 1);
    });
  }

  /// The entropy, in nats: the mean of each label's term, over that label's beta-binomial count.
  [[nodiscard]] Real entropy() const {
    using Sum = detail::Compensated<Work>;
    const Work all = total_.all() + n();
    const Vector<Work, D> spreads = variance().template cast<Work>();
    Index largest = 0;
    alpha().maxCoeff(&largest);
    const auto of_label = [&](Index k) {
      const detail::BetaBinomialLaw<Work> law{n(), a(k), total_.without(a(k))};
      return detail::mean_over_law(
          law, n() * (a(k) / total_.all()), spreads[k], [&](const Sum& j, Work /*log_p*/) {
            const Sum others = Sum{n()} - j;
            const Work gap = (j * Sum{law.beta} - others * Sum{law.alpha}).value() / all;
            const Work peak =
                k != largest  ? detail::polya_peak(a(k), j.high)
                : j.high == 0 ? -detail::polya_peak(total_.all(), n())
                              : -detail::polya_peak_rise(a(k), j.high, law.beta, others.value());
            return detail::polya_deviance(a(k), j.high, gap, (a(k) + j.high) / all, total_.all(),
                                          n()) -
                   peak;
          });
    };
    return trials_ == 0 || dimension() == 1
               ? 0
               : detail::narrow<Real>(detail::accurate_sum<Work>(dimension(), of_label));
  }

  /// One draw, in O(K).
  template <Engine G>
  [[nodiscard]] value_type sample(G& rng) const {
    return detail::draw_multinomial<D>(trials_, shares_.sample(rng), rng);
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"trials">(trials_), field<"alpha">(alpha())};
  }
  /// The inverse of `fields()`.
  static DirichletMultinomial from_fields(Count trials, const Vector<Real, D>& alpha) {
    return {Trials{trials}, alpha};
  }

 private:
  [[nodiscard]] Work n() const { return static_cast<Work>(trials_); }
  [[nodiscard]] Work a(Index k) const { return alpha()[k]; }
  [[nodiscard]] Work inflation() const { return n() * (n() + total_.all()); }

  Count trials_;
  Dirichlet<Real, D> shares_;
  detail::Total<Work> total_;
};

template <Number N, detail::VectorLike A = detail::BracedVector<>>
DirichletMultinomial(Trials<N>, const A&)
    -> DirichletMultinomial<detail::RealOf<A>, detail::size_of<A>>;

}  // namespace conjugacy

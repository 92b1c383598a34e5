#pragma once

#include "conjugacy/distributions/detail/beta_kernel.hpp"
#include "conjugacy/distributions/detail/counting.hpp"
#include "conjugacy/distributions/detail/polya.hpp"

// BetaBinomial(n, alpha, beta):  P(k) = C(n, k) B(alpha + k, beta + n - k) / B(alpha, beta)

namespace conjugacy {

/// The beta-binomial distribution: the successes in some trials whose probability is uncertain.
template <Scalar Real = double>
class BetaBinomial : public detail::Counting<BetaBinomial<Real>, Real> {
  using Work = Wide<Real>;

 public:
  using value_type = Count;
  static constexpr const char* name = "BetaBinomial";

  /// `BetaBinomial{Trials{n}, alpha, beta}`. Both shapes are finite and above 0.
  template <Number N, Number A, Number B>
  BetaBinomial(Trials<N> trials, A alpha, B beta)
      : trials_(detail::require_count({name, "trials"}, trials.value)),
        alpha_(detail::require_positive({name, "alpha"}, static_cast<Real>(alpha))),
        beta_(detail::require_positive({name, "beta"}, static_cast<Real>(beta))) {}

  /// The number of trials.
  [[nodiscard]] Count trials() const { return trials_; }
  /// The shape that counts successes.
  [[nodiscard]] Real alpha() const { return alpha_; }
  /// The shape that counts failures.
  [[nodiscard]] Real beta() const { return beta_; }
  /// The mean.
  [[nodiscard]] Real mean() const { return detail::narrow<Real>(factorial_ratio(0)); }

  /// The most probable count; the lowest in a tie.
  [[nodiscard]] Count mode() const {
    if (total() <= 2) {
      return alpha_ > beta_ ? trials_ : 0;
    }
    return std::min(detail::count_mode((n() + 1) * (Work{alpha_} - 1) / (total() - 2) - 1),
                    trials_);
  }

  /// One draw.
  template <Engine G>
  [[nodiscard]] Count sample(G& rng) const {
    return given(detail::draw_scalar<double>(rarer_chance(), rng), rng);
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"trials">(trials_), field<"alpha">(alpha_), field<"beta">(beta_)};
  }
  /// The inverse of `fields()`.
  static BetaBinomial from_fields(Count trials, Real alpha, Real beta) {
    return {Trials{trials}, alpha, beta};
  }

  /// What the batch draws run.
  [[nodiscard]] auto sampler(Index draws) const {
    const detail::BetaBinomialLaw<double> drawn{
        static_cast<double>(trials_), static_cast<double>(alpha_), static_cast<double>(beta_)};
    return detail::CountSampler{
        detail::CountTable::of(drawn, mode(), sqrt(static_cast<double>(this->variance())), draws,
                               alpha_ < 1 && beta_ < 1),
        [*this](auto& rng, Count* out, Index count) {
          detail::draw_compound(rarer_chance(), rng, out, count,
                                [&](double chance) { return this->given(chance, rng); });
        }};
  }

 private:
  friend detail::Counting<BetaBinomial, Real>;

  [[nodiscard]] Work n() const { return static_cast<Work>(trials_); }
  [[nodiscard]] Work total() const { return Work{alpha_} + beta_; }
  [[nodiscard]] detail::BetaBinomialLaw<Work> law() const { return {n(), alpha_, beta_}; }
  [[nodiscard]] Work factorial_ratio(Work j) const {
    return (n() - j) * ((alpha_ + j) / (total() + j));
  }

  [[nodiscard]] detail::OrdFamily<Work> family() const {
    const Work less = std::min(alpha_, beta_) / total();
    const Work more = std::max(alpha_, beta_) / total();
    const Work imbalance = abs(Work{alpha_} - beta_) / total();
    return {n() * less * more * (1 + n() / total()), n() / total() * imbalance - less, 1 / total(),
            Work(alpha_ <= beta_ ? 1 : -1)};
  }

  [[nodiscard]] detail::BetaSampler<double> rarer_chance() const {
    return {static_cast<double>(std::min(alpha_, beta_)),
            static_cast<double>(std::max(alpha_, beta_))};
  }

  template <Engine G>
  Count given(double chance, G& rng) const {
    const Count k = detail::draw_binomial(trials_, chance, 1 - chance, rng);
    return alpha_ <= beta_ ? k : trials_ - k;
  }

  /// Sums one side, relative to its largest end, so that a far tail does not underflow.
  [[nodiscard]] detail::Tail<Work> tail_inside(Work k) const {
    const auto side = [&, masses = law()](bool lower) {
      const Work from = lower ? k : k + 1;
      const Work to = lower ? 0 : n();
      const Work centre =
          std::clamp(static_cast<Work>(mode()), std::min(from, to), std::max(from, to));
      const Work unit =
          std::max({log_mass(masses, from), log_mass(masses, centre), log_mass(masses, to)});
      const auto term = [&](const detail::Compensated<Work>& j) {
        return exp(smooth_log_mass(masses, j) - unit);
      };
      return detail::Tail<Work>::of_log(
          lower, unit + log(detail::sum_over_counts(term, from, to, centre,
                                                    sqrt(family().variance()) + 1)));
    };
    const auto likely = side(k < factorial_ratio(0));
    return likely.probability <= Work{0.75} ? likely : side(!likely.is_lower);
  }

  Count trials_;
  Real alpha_;
  Real beta_;
};

template <Number N, Number A, Number B>
BetaBinomial(Trials<N>, A, B) -> BetaBinomial<detail::DeducedReal<A, B>>;

}  // namespace conjugacy

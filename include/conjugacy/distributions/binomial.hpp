#pragma once

#include "conjugacy/distributions/detail/counting.hpp"

// Binomial(n, p):  P(k) = C(n, k) p^k (1 - p)^(n - k),  k = 0, 1, ..., n

namespace conjugacy {

/// The binomial distribution: the successes in some independent trials.
template <Scalar Real = double>
class Binomial : public detail::Counting<Binomial<Real>, Real> {
  using Work = Wide<Real>;

 public:
  using value_type = Count;
  static constexpr const char* name = "Binomial";

  /// `Binomial{Trials{n}, p}`.
  template <Number N, Number P>
  Binomial(Trials<N> trials, P p)
      : trials_(detail::require_count({name, "trials"}, trials.value)),
        p_(detail::require_probability({name, "p"}, static_cast<Real>(p))) {}

  /// The number of trials.
  [[nodiscard]] Count trials() const { return trials_; }
  /// The probability of each success.
  [[nodiscard]] Real p() const { return p_; }
  /// The mean.
  [[nodiscard]] Real mean() const { return detail::narrow<Real>(n() * p_); }
  /// The most probable count; the lower in a tie.
  [[nodiscard]] Count mode() const {
    return std::min(detail::count_mode((n() + 1) * p_ - 1), trials_);
  }

  /// One draw.
  template <Engine G>
  [[nodiscard]] Count sample(G& rng) const {
    return detail::draw_binomial(trials_, static_cast<double>(p_),
                                 static_cast<double>(1 - Work{p_}), rng);
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const { return std::tuple{field<"trials">(trials_), field<"p">(p_)}; }
  /// The inverse of `fields()`.
  static Binomial from_fields(Count trials, Real p) { return {Trials{trials}, p}; }
  /// What the batch densities run.
  [[nodiscard]] detail::CountKernel<detail::BinomialLaw<Work>> kernel() const { return {law()}; }

  /// What the batch draws run.
  [[nodiscard]] auto sampler(Index draws) const {
    const detail::BinomialLaw<double> drawn{static_cast<double>(trials_), static_cast<double>(p_)};
    const detail::BinomialLaw<double> rarer{drawn.top,
                                            std::min(drawn.p, static_cast<double>(1 - Work{p_}))};
    return detail::CountSampler{
        detail::CountTable::of(drawn, mode(), sqrt(rarer.mean.high), draws),
        [rarer, n = trials_, mirrored = 2 * p_ > 1](auto& rng, Count* out, Index count) {
          detail::draw_counts(rarer, rarer.mean.high, rng, out, count);
          std::for_each_n(out, mirrored ? count : 0,
                          [&](Count& k) { k = std::max<Count>(n - k, 0); });
        }};
  }

 private:
  friend detail::Counting<Binomial, Real>;

  [[nodiscard]] Work n() const { return static_cast<Work>(trials_); }
  [[nodiscard]] detail::BinomialLaw<Work> law() const { return {n(), p_}; }
  [[nodiscard]] Work factorial_ratio(Work j) const { return (n() - j) * p_; }

  [[nodiscard]] detail::OrdFamily<Work> family() const {
    const Work q = 1 - Work{p_};
    return {n() * p_ * q, -std::min<Work>(p_, q), 0, Work(p_ <= q ? 1 : -1)};
  }

  [[nodiscard]] detail::Tail<Work> tail_inside(Work k) const {
    return detail::beta_tail<Work>(k + 1, n() - k, p_, 1 - Work{p_}, [&] { return log(Work{p_}); })
        .tail.mirrored();
  }

  Count trials_;
  Real p_;
};

template <Number N, Number P>
Binomial(Trials<N>, P) -> Binomial<detail::DeducedReal<P>>;

}  // namespace conjugacy

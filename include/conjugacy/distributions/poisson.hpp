#pragma once

#include "conjugacy/distributions/detail/counting.hpp"

// Poisson(rate):  P(k) = rate^k exp(-rate) / k!,  k = 0, 1, 2, ...

namespace conjugacy {

/// The Poisson distribution: how many independent events happen.
template <Scalar Real = double>
class Poisson : public detail::Counting<Poisson<Real>, Real> {
  using Work = Wide<Real>;

 public:
  using value_type = Count;
  static constexpr const char* name = "Poisson";

  /// `rate` is from 0 to 2^62.
  template <Number R>
  explicit Poisson(R rate) : rate_(static_cast<Real>(rate)) {
    detail::require(rate_ >= 0 && rate_ <= static_cast<Real>(detail::largest_count), {name, "rate"},
                    rate_, "from 0 to 2^62");
  }

  /// The expected count.
  [[nodiscard]] Real rate() const { return rate_; }
  /// The mean.
  [[nodiscard]] Real mean() const { return rate_; }
  /// The most probable count; the lower in a tie.
  [[nodiscard]] Count mode() const { return detail::count_mode(Work{rate_} - 1); }

  /// One draw.
  template <Engine G>
  [[nodiscard]] Count sample(G& rng) const {
    return detail::draw_poisson(static_cast<double>(rate_), rng);
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const { return std::make_tuple(field<"rate">(rate_)); }
  /// What the batch densities run.
  [[nodiscard]] detail::CountKernel<detail::PoissonLaw<Work>> kernel() const { return {law()}; }
  /// What the batch draws run.
  [[nodiscard]] auto sampler(Index draws) const {
    const detail::PoissonLaw<double> drawn{static_cast<double>(rate_)};
    return detail::CountSampler{detail::CountTable::of(drawn, mode(), sqrt(drawn.rate), draws),
                                [drawn](auto& rng, Count* out, Index count) {
                                  detail::draw_counts(drawn, drawn.rate, rng, out, count);
                                }};
  }

 private:
  friend detail::Counting<Poisson, Real>;

  [[nodiscard]] detail::PoissonLaw<Work> law() const { return {rate_}; }
  [[nodiscard]] detail::OrdFamily<Work> family() const { return {rate_, 0}; }
  [[nodiscard]] Work factorial_ratio(Work /*j*/) const { return rate_; }

  [[nodiscard]] detail::Tail<Work> tail_inside(Work k) const {
    return detail::gamma_tail<Work>(k + 1, rate_, [&] { return log(Work{rate_}); }).tail.mirrored();
  }

  Real rate_;
};

template <Number R>
Poisson(R) -> Poisson<detail::DeducedReal<R>>;

}  // namespace conjugacy

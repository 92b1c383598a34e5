// Runs the laws over a family of distributions, in every precision and at both kinds of size:
//
//   check_laws<cj::Beta>(unit_interval(), 2.5, 4.0);
//   check_laws<cj::Dirichlet, 3>(triangle(), vector_of({2.5, 4, 3}));
//
// Give parameters that float holds exactly, with an interior mode and four finite moments.
#pragma once

#include <concepts>
#include <type_traits>

#include "support/distribution_laws.hpp"
#include "support/instances.hpp"

namespace support {

template <class Distribution>
Summaries summarise(const Distribution& d) {
  using Value = typename Distribution::value_type;
  const auto moments = d.moments();
  Summaries got{flatten(d.mean()), flatten(d.variance()), flatten(moments.mean, moments.variance),
                flatten(d.mode()), d.entropy()};
  if constexpr (Column<Value> && requires { d.covariance(); }) {
    got.covariance = flatten(d.covariance());
  } else if constexpr (Column<Value>) {
    FAIL_CHECK("a vector-valued distribution has covariance()");
  }
  if constexpr (Dense<Value>) CHECK(d.dimension() == d.mean().rows());
  if constexpr (requires { d.mean_log(); }) got.mean_log = flatten(d.mean_log());
  return got;
}

template <class Distribution>
ScalarSummaries summarise_scalar(const Distribution& d) {
  ScalarSummaries got{d.skewness(), d.excess_kurtosis()};
  for (int order = 0; order <= highest_order; ++order) {
    got.raw_moments.push_back(d.raw_moment(order));
    got.central_moments.push_back(d.central_moment(order));
  }
  for (const double level : quantile_levels) {
    const auto x = d.quantile(static_cast<typename Distribution::scalar_type>(level));
    got.tails.push_back(
        {level, static_cast<Wide>(x), d.cdf(x), d.survival(x), d.log_cdf(x), d.log_survival(x)});
  }
  return got;
}

template <class Distribution>
Points draw_one_by_one(const Distribution& d, int count) {
  cj::Rng rng{1};
  Points draws;
  for (int i = 0; i < count; ++i) draws.push_back(flatten(d.sample(rng)));
  return draws;
}

template <class Distribution>
void check_instance(const Reference& reference, const Distribution& d) {
  using Real = typename Distribution::scalar_type;
  static_assert(cj::Distribution<Distribution> && std::copyable<Distribution>);
  static_assert(std::same_as<decltype(d.log_pdf(d.mode())), Real>);
  static_assert(std::same_as<decltype(d.entropy()), Real>);
  constexpr int count = 37;  // Two of the widest packs, and a remainder.

  check_summaries(reference, summarise(d), epsilon_of<Real>);
  if constexpr (Number<typename Distribution::value_type>) {
    check_scalar_summaries(reference, summarise_scalar(d), epsilon_of<Real>);
  }
  const Points draws = draw_one_by_one(d, count);
  check_draws(reference, draws);
  check_densities(reference, DensityOf{d}, draws, epsilon_of<Real>);

  cj::Rng rng{2};
  cj::Rng same_rng = rng;
  auto batch = cj::sample_n(d, rng, count);
  const Points first = flatten_each(batch);
  CHECK(first.size() == count);
  check_draws(reference, first);
  cj::sample_into(d, rng, batch);
  CHECK((flatten_each(batch) != first));
  cj::sample_into(d, same_rng, batch);
  CHECK((flatten_each(batch) == first));
}

template <class Distribution>
void check_value_semantics(const Distribution& d, Distribution other) {
  CHECK((d != other));
  CHECK(printed(d) != printed(other));
  other = d;
  CHECK((d == other));
  CHECK(printed(d) == printed(other));
  CHECK((flatten(other.log_pdf(d.mode())) == flatten(d.log_pdf(d.mode()))));
}

template <class Distribution, class... Parameters>
void check_type(const Reference& reference, const Parameters&... parameters) {
  const auto d = make<Distribution>(unchanged, parameters...);
  INFO(describe<Distribution>() << ": " << d);
  check_instance(reference, d);
  for (int changed = 0; changed < static_cast<int>(sizeof...(Parameters)); ++changed) {
    check_value_semantics(d, make<Distribution>(changed, parameters...));
  }
}

template <class Widest, class... Others, class... Parameters>
void check_types(TypeList<Widest, Others...> /*types*/, const Grid& grid,
                 const Parameters&... parameters) {
  const auto widest = make<Widest>(unchanged, parameters...);
  const DensityOf density{widest};
  const Reference reference{density, Integrals{density, grid}, flatten(widest.mode())};
  check_density_laws(reference, draw_one_by_one(widest, 12), epsilon_of<Wide>);
  check_type<Widest>(reference, parameters...);
  (check_type<Others>(reference, parameters...), ...);
}

template <template <class> class Family, class... Parameters>
void check_laws(const Grid& grid, const Parameters&... parameters) {
  check_types(EveryPrecision<Family>{}, grid, parameters...);
}

template <template <class, int> class Family, int Size, class... Parameters>
void check_laws(const Grid& grid, const Parameters&... parameters) {
  check_types(EveryPrecisionAndSize<Family, Size>{}, grid, parameters...);
}

template <class Distribution, class... Parameters>
void check_type_at_extreme(const Parameters&... parameters) {
  const auto d = make<Distribution>(unchanged, parameters...);
  INFO(describe<Distribution>() << ": " << d);
  const DensityOf density{d};
  check_draws_are_valid(density, draw_one_by_one(d, 64));
  on_every_target([&] {
    cj::Rng rng{4};
    check_draws_are_valid(density, flatten_each(cj::sample_n(d, rng, 64)));
  });
}

template <class... Types, class... Parameters>
void check_types_at_extreme(TypeList<Types...> /*types*/, const Parameters&... parameters) {
  (check_type_at_extreme<Types>(parameters...), ...);
}

// Draws have a finite log_pdf, however vague or sharp the parameters.
template <template <class> class Family, class... Parameters>
void check_extreme(const Parameters&... parameters) {
  check_types_at_extreme(EveryPrecision<Family>{}, parameters...);
}

template <template <class, int> class Family, int Size, class... Parameters>
void check_extreme(const Parameters&... parameters) {
  check_types_at_extreme(EveryPrecisionAndSize<Family, Size>{}, parameters...);
}

}  // namespace support

#include <list>

#include "support/instances.hpp"
#include "support/uniform_pair.hpp"

namespace support {

using user::Pareto, user::UniformFromZero;

static_assert(cj::ConjugatePair<UniformFromZero, Pareto>);
static_assert(!cj::ConjugatePair<UniformFromZero, cj::Beta<>>);
static_assert(std::same_as<cj::conjugate_prior_t<UniformFromZero>, Pareto>);

TEST_CASE("A user's pair takes every form of data") {
  const Pareto prior{2, 3};
  const auto check = [](const Pareto& got) { CHECK(Point{got.shape, got.minimum} == Point{5, 7}); };
  check(cj::posterior<UniformFromZero>(prior, {1, 7, 4}));
  check(cj::posterior<UniformFromZero>(prior, std::list{1.0F, 7.0F, 4.0F}));
  check(cj::posterior<UniformFromZero>(prior, vector_of({1, 7, 4})));
  check(cj::posterior<UniformFromZero>(Pareto{4, 3}, 7));

  cj::Statistics<UniformFromZero> statistics;
  for (const double x : {1, 7, 4}) statistics.add(x);
  check(cj::posterior<UniformFromZero>(prior, statistics));
}

TEST_CASE("A user's pair has a Belief") {
  cj::Belief<UniformFromZero> belief{Pareto{2, 3}};
  belief.observe(1);
  belief.observe_all({7, 4});
  CHECK(Point{belief.posterior().shape, belief.posterior().minimum} == Point{5, 7});
  check_near("the predictive", belief.log_predictive(2), std::log(5.0L / 42), 1e-15L);
}

TEST_CASE("A user's pair has an evidence and a predictive") {
  const Pareto prior{2, 3};
  const auto next = cj::predictive<UniformFromZero>(cj::posterior<UniformFromZero>(prior, 7));
  check_near("the chain rule", cj::log_evidence<UniformFromZero>(prior, 7) + next.log_pdf(4),
             cj::log_evidence<UniformFromZero>(prior, {7, 4}), 1e-15L);
}

}  // namespace support

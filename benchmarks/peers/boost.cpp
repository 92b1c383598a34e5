// Boost.Random with its fastest engines, and Boost.Math without promotion to wider types.
#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/inverse_gamma.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/random/bernoulli_distribution.hpp>
#include <boost/random/beta_distribution.hpp>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/discrete_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/negative_binomial_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <boost/random/student_t_distribution.hpp>
#include <boost/random/taus88.hpp>
#include <cmath>
#include <concepts>

#include "contest/contest.hpp"
#include "contest/loops.hpp"
#include "peers/standard_draws.hpp"

namespace bench {
namespace {

namespace math = boost::math;

template <std::floating_point RealType>
struct Boost {
  using Real = RealType;
  using Normal = boost::random::normal_distribution<Real>;
  using Gamma = boost::random::gamma_distribution<Real>;
  using Beta = boost::random::beta_distribution<Real>;
  using StudentT = boost::random::student_t_distribution<Real>;
  using Bernoulli = boost::random::bernoulli_distribution<double>;
  using Categorical = boost::random::discrete_distribution<int, double>;
  using Poisson = boost::random::poisson_distribution<int>;
  using Binomial = boost::random::binomial_distribution<int>;
  using NegativeBinomial = boost::random::negative_binomial_distribution<int>;
};

using Policy = math::policies::policy<math::policies::promote_float<false>,
                                      math::policies::promote_double<false>>;

template <std::floating_point Real>
void add_densities(Contest& contest) {
  const Parameters& p = contest.parameters;
  const auto shape = static_cast<Real>(p.shape);
  const auto scale = static_cast<Real>(p.scale);
  const auto location = static_cast<Real>(p.location);
  const char* method = "Boost: log of pdf";
  const auto add = [&](auto distribution) {
    add_row_loop<Real>(contest, method,
                       [=](const Real* x) { return std::log(math::pdf(distribution, *x)); });
  };
  if (contest.operation == "new_log_pdf") {
    add_row_loop<Real>(contest, method, [](const Real* row) {
      return std::log(math::pdf(math::beta_distribution<Real, Policy>{row[0], row[1]}, row[2]));
    });
  } else if (contest.family == "normal") {
    add(math::normal_distribution<Real, Policy>{location, scale});
  } else if (contest.family == "beta") {
    add(math::beta_distribution<Real, Policy>{shape, static_cast<Real>(p.second_shape)});
  } else if (contest.family == "gamma") {
    add(math::gamma_distribution<Real, Policy>{shape, scale});
  } else if (contest.family == "inv_gamma") {
    add(math::inverse_gamma_distribution<Real, Policy>{shape, scale});
  } else if (contest.family == "student_t") {
    const math::students_t_distribution<Real, Policy> t{static_cast<Real>(p.dof)};
    add_row_loop<Real>(contest, method, [=](const Real* x) {
      return std::log(math::pdf(t, (*x - location) / scale) / scale);
    });
  }
}

}  // namespace
}  // namespace bench

void bench::enter(Contest& contest) {
  with_real(contest, [&]<std::floating_point Real>(Real) {
    using Library = Boost<Real>;
    add_standard_draws<Library>(contest, "Boost: mt19937_64", boost::random::mt19937_64{});
    add_standard_draws<Library>(contest, "Boost: mt19937", boost::random::mt19937{});
    add_standard_draws<Library>(contest, "Boost: taus88", boost::random::taus88{});
    if (contest.is_density() || contest.is("new_log_pdf", "beta")) {
      add_densities<Real>(contest);
    }
  });
}

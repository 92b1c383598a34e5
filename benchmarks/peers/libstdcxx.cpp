// libstdc++: <random>, and plain loops over <cmath>.
#include <cmath>
#include <concepts>
#include <random>

#include "contest/contest.hpp"
#include "contest/loops.hpp"
#include "peers/formulas.hpp"
#include "peers/standard_draws.hpp"

namespace bench {
namespace {

template <std::floating_point RealType>
struct Standard {
  using Real = RealType;
  using Normal = std::normal_distribution<Real>;
  using Gamma = std::gamma_distribution<Real>;
  using StudentT = std::student_t_distribution<Real>;
  using Bernoulli = std::bernoulli_distribution;
  using Categorical = std::discrete_distribution<int>;
  using Poisson = std::poisson_distribution<int>;
  using Binomial = std::binomial_distribution<int>;
  using NegativeBinomial = std::negative_binomial_distribution<int>;

  class Beta {
   public:
    Beta(Real alpha, Real beta) : first_{alpha}, second_{beta} {}

    Real operator()(std::uniform_random_bit_generator auto& engine) {
      const Real x = first_(engine);
      return x / (x + second_(engine));
    }

   private:
    Gamma first_;
    Gamma second_;
  };
};

template <std::floating_point Real>
void add_densities(Contest& contest) {
  static constexpr auto log = [](Real x) { return std::log(x); };
  const char* method = "libstdc++: <cmath>";
  if (contest.is("new_log_pdf", "beta")) {
    add_row_loop<Real>(contest, method, [](const Real* row) {
      const Real a = row[0];
      const Real b = row[1];
      return log_gamma(a + b) - log_gamma(a) - log_gamma(b) + ((a - 1) * log(row[2])) +
             ((b - 1) * log(1 - row[2]));
    });
  } else if (contest.is_density() && contest.family == "norm_inv_gamma") {
    const auto formula = norm_inv_gamma_formula<Real>(contest.parameters);
    add_row_loop<Real>(contest, method, [=](const Real* x) { return formula(x[0], x[1], log); });
  } else if (contest.is_density()) {
    with_scalar_formula<Real>(contest, [&](auto formula) {
      add_row_loop<Real>(contest, method, [=](const Real* x) { return formula(*x, log); });
    });
  }
}

}  // namespace
}  // namespace bench

void bench::enter(Contest& contest) {
  with_real(contest, [&]<std::floating_point Real>(Real) {
    const std::mt19937_64 engine{static_cast<unsigned>(contest.form.count)};
    add_standard_draws<Standard<Real>>(contest, "libstdc++: mt19937_64", engine);
    add_densities<Real>(contest);
  });
}

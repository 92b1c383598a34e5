// GSL with its fastest engines and its ziggurat. It computes in double only.
#include <gsl/gsl_randist.h>
#include <gsl/gsl_rng.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <memory>
#include <string>

#include "contest/contest.hpp"
#include "contest/loops.hpp"
#include "peers/compound_draws.hpp"

namespace bench {
namespace {

using Engine = std::shared_ptr<gsl_rng>;

template <std::floating_point Real>
void add_batch_draws(Contest& contest, const std::string& name, const Engine& engine) {
  const Parameters& p = contest.parameters;
  const auto add = [&]<Number T>(T, auto draw) {
    add_draw_loop<T>(contest, name, [=] { return draw(engine.get()); });
  };
  if (contest.family == "normal") {
    add(Real{}, [p](gsl_rng* r) { return p.location + gsl_ran_gaussian_ziggurat(r, p.scale); });
  } else if (contest.family == "gamma") {
    add(Real{}, [p](gsl_rng* r) { return gsl_ran_gamma(r, p.shape, p.scale); });
  } else if (contest.family == "beta") {
    add(Real{}, [p](gsl_rng* r) { return gsl_ran_beta(r, p.shape, p.second_shape); });
  } else if (contest.family == "student_t") {
    add(Real{}, [p](gsl_rng* r) { return p.location + (p.scale * gsl_ran_tdist(r, p.dof)); });
  } else if (contest.family == "bernoulli") {
    add(int{}, [p](gsl_rng* r) { return gsl_ran_bernoulli(r, p.probability); });
  } else if (contest.family == "poisson") {
    add(int{}, [p](gsl_rng* r) { return gsl_ran_poisson(r, p.mean_count); });
  } else if (contest.family == "binomial") {
    add(int{}, [p](gsl_rng* r) {
      return gsl_ran_binomial(r, p.probability, static_cast<unsigned>(p.trials));
    });
  } else if (contest.family == "negative_binomial") {
    add(int{},
        [p](gsl_rng* r) { return gsl_ran_negative_binomial(r, p.probability, p.successes); });
  } else if (contest.family == "categorical") {
    const std::shared_ptr<gsl_ran_discrete_t> table{
        gsl_ran_discrete_preproc(p.probabilities.size(), p.probabilities.data()),
        gsl_ran_discrete_free};
    add(int{}, [table](gsl_rng* r) { return gsl_ran_discrete(r, table.get()); });
  }

  const auto normals = [=](Real* out, Index count) {
    std::generate_n(out, count, [&] { return gsl_ran_gaussian_ziggurat(engine.get(), 1); });
  };
  const auto gammas = [=](Real shape, Real* out, Index count) {
    std::generate_n(out, count, [&] { return gsl_ran_gamma(engine.get(), shape, 1); });
  };
  add_compound_draws<Real>(contest, {name, normals, gammas});
}

template <std::floating_point Real>
void add_draws(Contest& contest, const gsl_rng_type* type) {
  const Engine engine{gsl_rng_alloc(type), gsl_rng_free};
  const std::string name = std::string{"GSL: "} + type->name;
  if (contest.operation == "sample") {
    add_batch_draws<Real>(contest, name, engine);
  } else if (contest.is("new_sample", "beta") || contest.operation == "thompson_sample") {
    add_row_loop<Real>(contest, name,
                       [=](const Real* row) { return gsl_ran_beta(engine.get(), row[0], row[1]); });
  } else if (contest.operation == "probability_greater") {
    add_row_loop<Real>(contest, name, [=, &p = contest.parameters](const Real* row) {
      constexpr int draws = 100'000;
      double wins = 0;
      for (int i = 0; i < draws / 2; ++i) {
        const double rival = gsl_ran_beta(engine.get(), row[0], 1.6 * row[0] + std::sqrt(row[1]));
        wins += gsl_ran_beta(engine.get(), p.shape, p.second_shape) > rival ? 1 : 0;
      }
      return 2 * wins / draws;
    });
  } else if (contest.is("new_sample", "normal")) {
    add_row_loop<Real>(contest, name, [=](const Real* row) {
      return row[0] + gsl_ran_gaussian_ziggurat(engine.get(), row[1]);
    });
  }
}

template <std::floating_point Real>
void add_densities(Contest& contest) {
  const Parameters& p = contest.parameters;
  const auto add = [&](auto pdf) {
    add_row_loop<Real>(contest, "GSL: log of pdf", [=](const Real* x) { return std::log(pdf(x)); });
  };
  if (contest.operation == "new_log_pdf") {
    add([](const Real* row) { return gsl_ran_beta_pdf(row[2], row[0], row[1]); });
  } else if (contest.family == "normal") {
    add([p](const Real* x) { return gsl_ran_gaussian_pdf(*x - p.location, p.scale); });
  } else if (contest.family == "beta") {
    add([p](const Real* x) { return gsl_ran_beta_pdf(*x, p.shape, p.second_shape); });
  } else if (contest.family == "gamma") {
    add([p](const Real* x) { return gsl_ran_gamma_pdf(*x, p.shape, p.scale); });
  } else if (contest.family == "student_t") {
    add([p](const Real* x) {
      return gsl_ran_tdist_pdf((*x - p.location) / p.scale, p.dof) / p.scale;
    });
  }
}

}  // namespace
}  // namespace bench

void bench::enter(Contest& contest) {
  with_real(contest, [&]<std::floating_point Real>(Real) {
    add_draws<Real>(contest, gsl_rng_taus2);
    add_draws<Real>(contest, gsl_rng_gfsr4);
    if (contest.is_density() || contest.is("new_log_pdf", "beta")) {
      add_densities<Real>(contest);
    }
  });
}

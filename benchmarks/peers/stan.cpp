// Stan Math, by its vectorised calls where it has them. It computes in double only.
#include <stan/math/prim.hpp>
// Stan's header must be the first to include Eigen, which it extends.
#include <algorithm>
#include <string>

#include "contest/contest.hpp"
#include "contest/eigen_views.hpp"
#include "contest/loops.hpp"

namespace bench {
namespace {

namespace math = stan::math;

const std::string method = "Stan: prim";

void add_scalar_densities(Contest& contest) {
  const Parameters& p = contest.parameters;
  const auto add = [&](auto lpdf) {
    if (contest.operation == "log_likelihood") {
      contest.add_sum(method, [=, x = input_vector<double>(contest)] { return lpdf(x); });
    } else {
      add_row_loop<double>(contest, method, [=](const double* x) { return lpdf(*x); });
    }
  };
  if (contest.family == "normal") {
    add([p](const auto& x) { return math::normal_lpdf(x, p.location, p.scale); });
  } else if (contest.family == "beta") {
    add([p](const auto& x) { return math::beta_lpdf(x, p.shape, p.second_shape); });
  } else if (contest.family == "gamma") {
    add([p](const auto& x) { return math::gamma_lpdf(x, p.shape, 1 / p.scale); });
  } else if (contest.family == "inv_gamma") {
    add([p](const auto& x) { return math::inv_gamma_lpdf(x, p.shape, p.scale); });
  } else if (contest.family == "student_t") {
    add([p](const auto& x) { return math::student_t_lpdf(x, p.dof, p.location, p.scale); });
  }
}

/// Stan takes many vectors only as a std::vector of them, so it enters the rows for ranges.
void add_vector_densities(Contest& contest) {
  const Parameters& p = contest.parameters;
  const auto add = [&](auto lpdf) {
    const auto range = input_range<double>(contest);
    if (contest.operation == "log_likelihood") {
      contest.add_sum(method, [=] { return lpdf(range); });
    } else {
      contest.add<double>(method, [=, out = contest.output<double>()] {
        std::transform(range.begin(), range.end(), out, lpdf);
      });
    }
  };
  const Eigen::VectorXd mean = to_vector<double>(p.mean);
  const Eigen::MatrixXd factor = to_square<double>(p.factor, contest.form.dimension);
  if (contest.family == "dirichlet") {
    add([alpha = to_vector<double>(p.concentration)](const auto& x) {
      return math::dirichlet_lpdf(x, alpha);
    });
  } else if (contest.family == "multivariate_normal") {
    add([=](const auto& x) { return math::multi_normal_cholesky_lpdf(x, mean, factor); });
  } else if (contest.family == "multivariate_student_t") {
    add([=, dof = p.dof](const auto& x) {
      return math::multi_student_t_cholesky_lpdf(x, dof, mean, factor);
    });
  }
}

}  // namespace
}  // namespace bench

// Stan's samplers are Boost.Random's behind argument checks, so Boost's entries stand for them.
void bench::enter(Contest& contest) {
  if (contest.form.element != Element::float64) {
    return;
  }
  if (contest.is("new_log_pdf", "beta")) {
    add_row_loop<double>(contest, method,
                         [](const double* row) { return math::beta_lpdf(row[2], row[0], row[1]); });
  } else if (contest.is_density() && contest.form.layout == Layout::range) {
    add_vector_densities(contest);
  } else if (contest.is_density()) {
    add_scalar_densities(contest);
  }
}

#include "runner/families.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "contest/contest.hpp"

namespace bench {
namespace {

using Engine = std::mt19937_64;

double gamma(double shape, Engine& engine) { return std::gamma_distribution{shape}(engine); }

double normal(Engine& engine) { return std::normal_distribution{}(engine); }

double bit(const Parameters& p, Engine& engine) {
  return std::bernoulli_distribution{p.probability}(engine) ? 1 : 0;
}

Values normalised(Values weights) {
  const double total = std::reduce(weights.begin(), weights.end());
  std::ranges::for_each(weights, [&](double& weight) { weight /= total; });
  return weights;
}

Values dirichlet(Values alpha, Engine& engine) {
  std::ranges::for_each(alpha, [&](double& entry) { entry = gamma(entry, engine); });
  return normalised(alpha);
}

Values correlated_normal(const Parameters& p, double spread, Engine& engine) {
  Values x = p.mean;
  for (std::size_t column = 0; column < x.size(); ++column) {
    const double z = spread * normal(engine);
    for (std::size_t row = column; row < x.size(); ++row) {
      x[row] += p.factor[(column * x.size()) + row] * z;
    }
  }
  return x;
}

double t_spread(const Parameters& p, Engine& engine) {
  return std::sqrt(p.dof / 2 / gamma(p.dof / 2, engine));
}

std::vector<Family> all_families() {
  using P = const Parameters&;
  return {
      {"bernoulli", Kind::label, [](P p, Engine& e) { return Values{bit(p, e)}; }},
      {"categorical", Kind::label,
       [](P p, Engine& e) { return Values{static_cast<double>(e() % p.probabilities.size())}; }},
      {"normal", Kind::real,
       [](P p, Engine& e) { return Values{p.location + (p.scale * normal(e))}; }},
      {"gamma", Kind::real, [](P p, Engine& e) { return Values{p.scale * gamma(p.shape, e)}; }},
      {"inv_gamma", Kind::real, [](P p, Engine& e) { return Values{p.scale / gamma(p.shape, e)}; }},
      {"beta", Kind::real,
       [](P p, Engine& e) { return Values{dirichlet({p.shape, p.second_shape}, e)[0]}; }},
      {"student_t", Kind::real,
       [](P p, Engine& e) { return Values{p.location + (p.scale * t_spread(p, e) * normal(e))}; }},
      {"norm_inv_gamma", Kind::pair,
       [](P p, Engine& e) {
         const double variance = p.scale / gamma(p.shape, e);
         return Values{p.location + (std::sqrt(variance / p.prior_count) * normal(e)), variance};
       }},
      {"dirichlet", Kind::vector, [](P p, Engine& e) { return dirichlet(p.concentration, e); }},
      {"multivariate_bernoulli", Kind::vector,
       [](P p, Engine& e) {
         Values bits(p.mean.size());
         std::ranges::generate(bits, [&] { return bit(p, e); });
         return bits;
       }},
      {"multivariate_normal", Kind::vector,
       [](P p, Engine& e) { return correlated_normal(p, 1, e); }},
      {"multivariate_student_t", Kind::vector,
       [](P p, Engine& e) { return correlated_normal(p, t_spread(p, e), e); }},
      {"poisson", Kind::label,
       [](P p, Engine& e) {
         return Values{static_cast<double>(std::poisson_distribution{p.mean_count}(e))};
       }},
      {"binomial", Kind::label},
      {"negative_binomial", Kind::label},
      {"wishart", Kind::matrix},
      {"inv_wishart", Kind::matrix},
      {"norm_inv_wishart", Kind::vector_and_matrix},
  };
}

/// The covariance of a first-order autoregression: dense, well conditioned, with a known factor.
void set_covariance(Parameters& p, int dimension) {
  constexpr double correlation = 0.6;
  for (int column = 0; column < dimension; ++column) {
    const double innovation = column == 0 ? 1 : std::sqrt(1 - (correlation * correlation));
    for (int row = 0; row < dimension; ++row) {
      const double decay = std::pow(correlation, std::abs(row - column));
      p.covariance.push_back(p.scale * p.scale * decay);
      p.factor.push_back(row < column ? 0 : p.scale * innovation * decay);
    }
  }
}

}  // namespace

const Family& find_family(const std::string& name) {
  static const std::vector<Family> families = all_families();
  const auto found = std::ranges::find(families, name, &Family::name);
  if (found == families.end()) {
    throw std::invalid_argument("no family is named " + name);
  }
  return *found;
}

Index value_width(Kind kind, Index dimension) {
  switch (kind) {
    case Kind::pair:
      return 2;
    case Kind::vector:
      return dimension;
    case Kind::matrix:
      return dimension * dimension;
    case Kind::vector_and_matrix:
      return dimension * (dimension + 1);
    default:
      return 1;
  }
}

Parameters make_parameters(Kind kind, const Form& form) {
  Parameters p;
  p.shape = form.shape;
  p.second_shape = 1.6 * form.shape;
  p.dof = 2 * form.shape;
  p.mean_count = 10 * form.shape;
  p.trials = static_cast<int>(p.mean_count / p.probability);
  p.successes = static_cast<int>(p.mean_count * p.probability / (1 - p.probability));
  // The smallest gamma variate in Bartlett's decomposition then has the form's shape.
  p.wishart_dof = form.dimension - 1 + p.dof;
  for (int k = 0; k < form.dimension; ++k) {
    const double fraction = static_cast<double>(k) / form.dimension;
    p.concentration.push_back(form.shape * (1 + (2 * fraction)));
    p.mean.push_back(p.location + fraction);
  }
  p.probabilities = normalised(p.concentration);
  if (kind != Kind::label) {
    set_covariance(p, form.dimension);
  }
  return p;
}

Values draw_new_parameters(const Parameters& parameters, std::mt19937_64& engine) {
  std::uniform_real_distribution shape{parameters.shape / 2, parameters.shape * 3};
  Values row{shape(engine), shape(engine)};
  // Small shapes give draws that round to 1, where the density is infinite.
  row.push_back(std::min(dirichlet(row, engine)[0], 0.999999));
  return row;
}

}  // namespace bench

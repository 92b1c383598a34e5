#include "interop/exact_pairs.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <map>

namespace exact {
namespace {

using Real = boost::multiprecision::number<boost::multiprecision::cpp_bin_float<160>,
                                           boost::multiprecision::et_off>;
using Row = std::vector<Real>;
using Table = std::vector<Row>;

// Logarithms need fewer digits than the sums do, and are slow.
Real log_of(const Real& x) { return Real{log(boost::multiprecision::cpp_bin_float_100{x})}; }
Real log_two_pi() {
  static const Real value = log_of(2 * boost::math::constants::pi<Real>());
  return value;
}

// Stirling's series, good to 1e-17.
Real log_gamma(Real x) {
  Real product = 1;
  for (; x < 40; x += 1) product *= x;
  const Real r = 1 / (x * x);
  return (x - 0.5) * log_of(x) - x + log_two_pi() / 2 - (product == 1 ? Real{0} : log_of(product)) +
         (1 / Real{12} - r * (1 / Real{360} - r * (1 / Real{1260} - r / 1680))) / x;
}

Real log_factorial(const Real& n) {
  static std::map<Real, Real> known;
  const auto [place, is_new] = known.try_emplace(n);
  Real product = 1;  // exact, since a weight may multiply its error by 1e38
  for (int k = 2; is_new && k <= n && n < 40; ++k) product *= k;
  return is_new ? place->second = n < 40 ? log_of(product) : log_gamma(n + 1) : place->second;
}

Real weight_of(const Held& held) {
  Real weight = 1;
  for (const double factor : held.factors) weight *= factor;
  return weight;
}

Value relative(const Real& x) {
  return {static_cast<long double>(x), static_cast<long double>(abs(x))};
}
Value against(const Real& x, const Real& scale) {
  return {static_cast<long double>(x), static_cast<long double>(std::max(abs(x), scale))};
}

// What an observation adds to each parameter of a Beta, a Dirichlet or a Gamma, and then to the
// logarithm of the likelihood's constant.
Row terms_of(const std::string& pair, const Point& x, std::size_t size) {
  Row terms(size + 1);
  if (pair == "Categorical") {
    terms[static_cast<std::size_t>(x[0])] = 1;
  } else if (pair == "Poisson") {
    terms = {x[0], x[1], (x[1] == 1 ? Real{0} : x[0] * log_of(x[1])) - log_factorial(x[0])};
  } else if (pair == "Exponential") {
    terms = {1 - x[1], x[0], 0};
  } else if (pair == "NormalKnownMean") {
    terms = {0.5, Real{x[0]} * x[0] / 2, -log_two_pi() / 2};
  } else if (pair.ends_with("Bernoulli")) {
    for (std::size_t j = 0; j < x.size(); ++j) terms[x[j] == 1 ? j : j + x.size()] = 1;
  } else {
    const Row counts = pair == "Binomial" ? Row{x[0], Real{x[1]} - x[0]} : Row(x.begin(), x.end());
    std::copy(counts.begin(), counts.end(), terms.begin());
    Real trials = 0;
    for (const Real& count : counts) {
      trials += count;
      terms[size] -= log_factorial(count);
    }
    terms[size] += log_factorial(trials);
  }
  return terms;
}

Answers additive(const std::string& pair, const Point& prior, const std::vector<Held>& data,
                 Real& log_evidence) {
  const bool has_rate = pair == "Poisson" || pair == "Exponential";
  const bool is_gamma = has_rate || pair == "NormalKnownMean";
  const std::size_t size = prior.size();
  Row before(prior.begin(), prior.end());
  if (has_rate) before[1] = 1 / before[1];
  Row sums(size + 1);
  Real count = 0;
  for (const Held& held : data) {
    const Real weight = weight_of(held);
    const Row terms = terms_of(pair, held.x, size);
    for (std::size_t k = 0; k <= size; ++k) sums[k] += weight * terms[k];
    count += weight;
  }
  const auto log_normaliser = [&](const Row& a) {
    if (is_gamma) return Real{log_gamma(a[0]) - a[0] * log_of(a[1])};
    const std::size_t groups = pair == "MultivariateBernoulli" ? size / 2 : 1;
    Row totals(groups);
    Real sum = 0;
    for (std::size_t k = 0; k < size; ++k) {
      sum += log_gamma(a[k]);
      totals[k % groups] += a[k];
    }
    for (const Real& total : totals) sum -= log_gamma(total);
    return sum;
  };
  Answers result{{}, {relative(count)}, 0, 0, 1, 1};
  Row after = before;
  for (std::size_t k = 0; k < size; ++k) {
    after[k] += sums[k];
    result.posterior.push_back(relative(has_rate && k == 1 ? 1 / after[k] : after[k]));
    if (pair != "NormalKnownMean" || k == 1) {
      result.accessors.push_back(relative(pair == "NormalKnownMean" ? 2 * sums[k] : sums[k]));
    }
  }
  log_evidence = sums[size] + log_normaliser(after) - log_normaliser(before);
  return result;
}

void add_outer(Table& a, const Real& weight, const Row& u, const Row& v) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < a.size(); ++j) a[i][j] += weight * u[i] * v[j];
  }
}

// Goodnight's sweep. Sweeping the features leaves minus their inverse, the weights, and the
// residuals.
Real sweep(Table& a, std::size_t k) {
  const Real pivot = a[k][k];
  const Row column = a[k];
  add_outer(a, -1 / pivot, column, column);
  for (std::size_t i = 0; i < a.size(); ++i)
    a[i][k] = a[k][i] = i == k ? -1 / pivot : column[i] / pivot;
  return pivot;
}

// A normal pair as a regression of some responses on some features. All matrices here are 2 by 2.
struct Regression {
  std::size_t features = 1;
  Real dof = 0;  // 0 if the noise is known
  Table prior;

  Regression(const std::string& pair, const Point& p) {
    if (pair == "Normal" || pair == "NormalKnownVariance") {
      dof = pair == "Normal" ? 2 * p[0] : 0;
      prior = {{0, 0}, {0, pair == "Normal" ? 2 * p[1] : 0}};
      const Row z{1, pair == "Normal" ? p[3] : p[0]};
      add_outer(prior, pair == "Normal" ? Real{p[2]} : 1 / Real{p[1]}, z, z);
    } else if (pair == "MultivariateNormal") {
      dof = p[0];
      prior = {{0, 0, 0}, {0, p[1], p[2]}, {0, p[3], p[4]}};
      add_outer(prior, p[5], {1, p[6], p[7]}, {1, p[6], p[7]});
    } else {
      const bool known = pair == "LinearGaussian";
      const Real determinant = Real{p[2]} * p[5] - Real{p[3]} * p[4];
      const Table precision = known ? Table{{p[5] / determinant, -p[3] / determinant},
                                            {-p[4] / determinant, p[2] / determinant}}
                                    : Table{{p[2], p[3]}, {p[4], p[5]}};
      const Table rows{{1, 0, p[known ? 0 : 6]}, {0, 1, p[known ? 1 : 7]}};
      features = 2;
      dof = known ? 0 : 2 * p[0];
      prior = {Row(3), Row(3), {0, 0, known ? 0 : 2 * p[1]}};
      for (std::size_t k = 0; k < 4; ++k)
        add_outer(prior, precision[k / 2][k % 2], rows[k / 2], rows[k % 2]);
    }
  }

  // Adds an observation, and returns the logarithm of its likelihood's constant.
  static Real add(const std::string& pair, Table& a, const Real& weight, const Point& x) {
    if (pair == "LinearGaussian") {  // R is [[2, 1], [1, 3]]
      const Row first{x[2], x[4], x[0]};
      const Row second{x[3] - first[0] / 2, x[5] - first[1] / 2, x[1] - first[2] / 2};
      static const Real constant = -log_two_pi() - log_of(5) / 2;
      add_outer(a, weight / 2, first, first);
      add_outer(a, weight / 2.5, second, second);
      return constant;
    }
    const Row z = pair == "LinearRegression"     ? Row{x[1], x[2], x[0]}
                  : pair == "MultivariateNormal" ? Row{1, x[0], x[1]}
                                                 : Row{1, x[0]};
    const bool noisy = pair == "NormalKnownVariance";
    add_outer(a, noisy ? weight / x[1] : weight, z, z);
    return -(log_two_pi() * (pair == "MultivariateNormal" ? 2 : 1) +
             (noisy && x[1] != 1 ? log_of(x[1]) : 0)) /
           2;
  }

  [[nodiscard]] Real log_normaliser(Table a, const Real& count, Real& condition) const {
    const Table whole = a;
    const std::size_t responses = a.size() - features;
    Real sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) {
      if (k >= features && dof == 0) {
        sum -= a[k][k] / 2;
        a[k][k] += 1;
        sweep(a, k);
      } else if (const Real pivot = sweep(a, k); k < features) {
        sum -= log_of(pivot) * responses / 2;
      } else {
        sum +=
            log_gamma((dof + count - (k - features)) / 2) - (dof + count) / 2 * log_of(pivot / 2);
      }
    }
    for (std::size_t k = 0; k < a.size(); ++k)
      condition = std::max<Real>(condition, -a[k][k] * whole[k][k]);
    return sum;
  }
};

Values moments_of(Table sums, const Real& count, bool has_precision) {
  Values values{relative(count)};
  if (has_precision) values.push_back(relative(sums[0][0]));
  if (count == 0) return values;
  const Table raw = sums;
  const Real weight = sweep(sums, 0);
  for (std::size_t j = 1; j < sums.size(); ++j) {
    if (sums[j][j] < 1e-150 * raw[j][j]) sums[j][j] = 0;
    values.push_back(against(sums[0][j], sqrt(sums[j][j] / weight)));
  }
  for (std::size_t j = 1; j < sums.size(); ++j) values.push_back(relative(sums[j][j]));
  return values;
}

Answers normal(const std::string& pair, const Point& prior, const std::vector<Held>& data,
               Real& log_evidence) {
  const Regression model{pair, prior};
  const std::size_t size = model.prior.size();
  Table sums(size, Row(size));
  Real count = 0;
  Real constant = 0;
  for (const Held& held : data) {
    const Real weight = weight_of(held);
    constant += weight * Regression::add(pair, sums, weight, held.x);
    count += weight;
  }
  Table a = model.prior;
  for (std::size_t k = 0; k < size * size; ++k) a[k / size][k % size] += sums[k / size][k % size];
  Real condition = 1;
  Real ignored = 1;
  Answers result{};
  log_evidence = constant + model.log_normaliser(a, count, condition) -
                 model.log_normaliser(model.prior, 0, ignored);
  result.condition = static_cast<long double>(condition);
  result.accessors =
      model.features == 1 ? moments_of(sums, count, model.dof == 0) : Values{relative(count)};

  Table swept = a;
  for (std::size_t k = 0; k < model.features; ++k) sweep(swept, k);
  Values& out = result.posterior;
  const auto add_matrix = [&](const Table& m, std::size_t first, int sign) {
    for (const std::size_t j : {first, first + 1}) {
      for (const std::size_t i : {first, first + 1})
        out.push_back(against(sign * m[i][j], sqrt(m[i][i] * m[j][j])));
    }
  };
  // A mean's digits are counted from itself, or from the deviation that one observation leaves.
  const auto add_means = [&] {
    for (std::size_t i = 0; i < model.features; ++i) {
      for (std::size_t j = model.features; j < size; ++j) {
        const Real variance =
            model.dof == 0 ? (1 + swept[j][j]) / (1 + count) : swept[j][j] / (model.dof + count);
        // An orthogonal solve rounds by the length of the responses.
        const Real rounding = model.features == 1 ? Real{0} : sqrt(-swept[i][i] * a[j][j]);
        out.push_back(against(swept[i][j],
                              sqrt(-swept[i][i] * variance * (1 + count / 64)) + 1e-6 * rounding));
      }
    }
  };
  if (model.dof == 0) {
    add_means();
    model.features == 1 ? out.push_back(relative(-swept[0][0])) : add_matrix(swept, 0, -1);
    return result;
  }
  if (pair == "MultivariateNormal") {
    out.push_back(relative(model.dof + count));
    add_matrix(swept, 1, 1);
  } else {
    out = {relative((model.dof + count) / 2), relative(swept[size - 1][size - 1] / 2)};
  }
  model.features == 1 ? out.push_back(relative(a[0][0])) : add_matrix(a, 0, 1);
  add_means();
  return result;
}

}  // namespace

Answers answers(const std::string& pair, const Point& prior, const std::vector<Held>& data,
                const Point& next) {
  const bool is_normal = (pair.find("Normal") != std::string::npos && pair != "NormalKnownMean") ||
                         pair.starts_with("Linear");
  const auto solve = is_normal ? normal : additive;
  Real before = 0;
  Real after = 0;
  Answers result = solve(pair, prior, data, before);
  std::vector<Held> more = data;
  more.push_back({next, {}});
  result.next_condition = std::max(result.condition, solve(pair, prior, more, after).condition);
  result.log_evidence = static_cast<long double>(before);
  result.log_predictive = static_cast<long double>(after - before);
  return result;
}

}  // namespace exact

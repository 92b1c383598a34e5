// Identities that tie separately written functions together, so they need no reference values.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <conjugacy/conjugacy.hpp>
#include <cstddef>
#include <sstream>
#include <type_traits>
#include <vector>

#include "checks.hpp"

namespace portability {

namespace cj = conjugacy;

// Several blocks of every target's lanes, and a remainder.
inline constexpr int draw_count = 301;

template <class T>
void set_subject_to(const T& printable) {
  std::ostringstream text;
  text << printable;
  expect(!text.str().empty());
  set_subject(text.str());
}

template <class Value, class Draws>
Value draw_at(const Draws& draws, int i) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return draws[i];
  } else if constexpr (requires { draws.row(i); }) {
    return draws.row(i).transpose();
  } else {
    return draws[static_cast<std::size_t>(i)];
  }
}

template <class Value>
double first_number(const Value& x) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return static_cast<double>(x);
  } else if constexpr (requires { x.mu; }) {
    return first_number(x.mu);
  } else {
    return static_cast<double>(x(0, 0));
  }
}

// Six standard errors: seeds are fixed, but a change of sampler should not need new ones.
inline void expect_mean(const std::vector<double>& values, double mean) {
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    sum += value - mean;
    squares += (value - mean) * (value - mean);
  }
  const auto count = static_cast<double>(values.size());
  expect_near(mean + sum / count, mean, 6 * std::sqrt(squares) / count);
}

// Draws average to the mean, their squares to the variance, their log densities to -entropy.
template <class D, class Draw>
void check_draws(const D& d, Draw draw) {
  const double mean = first_number(d.mean());
  std::vector<double> numbers;
  std::vector<double> squares;
  std::vector<double> surprises;
  for (int i = 0; i < draw_count; ++i) {
    const typename D::value_type x = draw(i);
    numbers.push_back(first_number(x));
    squares.push_back((numbers.back() - mean) * (numbers.back() - mean));
    surprises.push_back(-static_cast<double>(d.log_pdf(x)));
  }
  expect_mean(numbers, mean);
  expect_mean(squares, first_number(d.variance()));
  expect_mean(surprises, static_cast<double>(d.entropy()));
  expect(-static_cast<double>(d.log_pdf(d.mode())) <= std::ranges::min(surprises) + 1e-4);
}

template <class D>
void check_cdf(const D& d) {
  using Real = typename D::scalar_type;
  const Real p = 0.375;
  const auto x = d.quantile(p);
  if constexpr (std::is_integral_v<typename D::value_type>) {
    expect(d.cdf(x - 1) < p && p <= d.cdf(x));
  } else {
    expect_close<Real>(d.cdf(x), p);
  }
  expect_close<Real>(d.cdf(x) + d.survival(x), 1);
  expect_close<Real>(std::exp(d.log_cdf(x)) + std::exp(d.log_survival(x)), 1);
  expect_close<Real>(d.raw_moment(2), d.variance() + d.mean() * d.mean());
  expect_close<Real>(d.central_moment(3), d.skewness() * d.variance() * std::sqrt(d.variance()));
  expect_close<Real>(d.central_moment(4), (d.excess_kurtosis() + 3) * d.variance() * d.variance());
}

template <class D>
void check_distribution(const D& d) {
  using Real = typename D::scalar_type;
  using Value = typename D::value_type;
  set_subject_to(d);
  cj::Rng rng{1};
  auto draws = cj::sample_n(d, rng, draw_count);
  const auto batch_draw = [&](int i) { return draw_at<Value>(draws, i); };
  check_draws(d, batch_draw);
  check_draws(d, [&](int /*i*/) { return d.sample(rng); });
  cj::sample_into(d, rng, draws);
  check_draws(d, batch_draw);

  const auto each = cj::log_pdf_each(d, draws);
  std::vector<Real> into(draw_count);
  cj::log_pdf_into(d, draws, into);
  expect(std::ranges::equal(each, into));
  long double sum = 0;
  for (int i = 0; i < draw_count; ++i) {
    expect_close<Real>(each[i], d.log_pdf(batch_draw(i)));
    sum += each[i];
  }
  expect_near(cj::log_likelihood(d, draws), sum,
              100.0L * draw_count * Eigen::NumTraits<Real>::epsilon());

  if constexpr (std::is_arithmetic_v<Value>) {
    check_cdf(d);
  }
}

template <class Real>
void check_log_weights() {
  set_subject("log weights");
  // Weights 1, 2, ..., n, each times exp(-1000), which underflows.
  std::vector<Real> log_weights;
  for (int i = 1; i <= draw_count; ++i) {
    log_weights.push_back(std::log(static_cast<Real>(i)) - 1000);
  }
  expect_close<Real>(cj::log_sum_exp(log_weights),
                     std::log(draw_count * (draw_count + 1) / 2.0L) - 1000);
  cj::Rng rng{2};
  std::vector<double> labels(draw_count);
  std::ranges::generate(labels, [&] { return cj::sample_log_weights(log_weights, rng); });
  expect_mean(labels, 2 * (draw_count - 1) / 3.0);
}

template <class L, class Prior>
void check_pair(const Prior& prior, const cj::Statistics<L>& empty) {
  using Real = typename L::scalar_type;
  set_subject_to(prior);
  cj::Rng rng{3};
  const auto parameters = prior.sample(rng);
  const L truth{parameters};
  const auto data = cj::sample_n(truth, rng, draw_count);
  const auto posterior = cj::posterior<L>(prior, data);
  const auto evidence = cj::log_evidence<L>(prior, data);
  const auto likelihood = cj::log_likelihood(truth, data);
  expect_close<Real>(evidence,
                     likelihood + prior.log_pdf(parameters) - posterior.log_pdf(parameters));

  const auto x = truth.sample(rng);
  expect_close<Real>(cj::predictive<L>(posterior).log_pdf(x), cj::log_evidence<L>(posterior, x));

  cj::Statistics<L> statistics = empty;
  statistics.add_all(data);
  const auto best = cj::log_likelihood(cj::fit_mle<L>(statistics), data);
  expect(best > likelihood && best > cj::log_likelihood(cj::fit_map<L>(prior, data), data));
}

}  // namespace portability

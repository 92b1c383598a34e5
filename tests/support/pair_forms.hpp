// How a point becomes an observation of each likelihood, and that likelihood's textbook density.
// The outcome comes first in a point, and then what is known about it.
#pragma once

#include <vector>

#include "support/instances.hpp"

namespace support {

// Where the likelihood is a distribution, and nothing is known in advance.
template <class L>
struct Form {
  static auto one(const Point& x) { return as_value<L>(x); }
  static auto many(const Points& xs) { return as_batch<L>(xs); }
  static Wide predict(const auto& prior, const Point& x) {
    return cj::predictive<L>(prior).log_pdf(one(x));
  }
  static Point draw(const auto& theta, cj::Rng& rng) { return flatten(L{theta}.sample(rng)); }
  static Wide log_likelihood(const auto& theta, const Point& x) { return L{theta}.log_pdf(one(x)); }
};

template <class Self>
struct ListedForm {
  static auto many(const Points& xs) {
    std::vector<decltype(Self::one({}))> values;
    for (const Point& x : xs) values.push_back(Self::one(x));
    return values;
  }
};

inline Wide small_number(cj::Rng& rng) { return static_cast<Wide>(rng() % 8 + 1); }

inline Wide normal_draw(Wide mean, Wide variance, cj::Rng& rng) {
  return cj::Normal{mean, cj::Variance{variance}}.sample(rng);
}

inline Wide normal_log_pdf(Wide gap, Wide variance) {
  return -(std::log(2 * std::numbers::pi_v<Wide> * variance) + gap * gap / variance) / 2;
}

inline Wide log_factorial(Wide n) { return std::log(std::tgamma(n + 1)); }

template <class Real>
struct Form<cj::Binomial<Real>> : ListedForm<Form<cj::Binomial<Real>>> {
  static cj::BinomialCount<Real> one(const Point& x) { return {x[0], cj::Trials{x[1]}}; }
  static Wide predict(const auto& prior, const Point& x) {
    return cj::predictive<cj::Binomial<Real>>(prior, cj::Trials{x[1]}).log_pdf(x[0]);
  }
  static Point draw(Wide p, cj::Rng& rng) {
    const Wide n = small_number(rng);
    return flatten(cj::Binomial{cj::Trials{n}, p}.sample(rng), n);
  }
  static Wide log_likelihood(Wide p, const Point& x) {
    const Wide failures = x[1] - x[0];
    return log_factorial(x[1]) - log_factorial(x[0]) - log_factorial(failures) +
           x[0] * std::log(p) + failures * std::log1p(-p);
  }
};

template <class Real, int D>
struct Form<cj::Multinomial<Real, D>> {
  using L = cj::Multinomial<Real, D>;
  static auto one(const Point& x) { return as_value<L>(x); }
  static auto many(const Points& xs) { return as_batch<L>(xs); }
  static Wide predict(const auto& prior, const Point& x) {
    return cj::predictive<L>(prior, cj::Trials{one(x).sum()}).log_pdf(one(x));
  }
  static Point draw(const auto& p, cj::Rng& rng) {
    return flatten(L{cj::Trials{small_number(rng)}, p}.sample(rng));
  }
  static Wide log_likelihood(const auto& p, const Point& x) {
    Wide sum = log_factorial(one(x).sum());
    for (Eigen::Index k = 0; const Wide count : x)
      sum += count * std::log(p[k++]) - log_factorial(count);
    return sum;
  }
};

template <class Real>
struct Form<cj::Poisson<Real>> : ListedForm<Form<cj::Poisson<Real>>> {
  static cj::PoissonCount<Real> one(const Point& x) { return {x[0], cj::Exposure{x[1]}}; }
  static Wide predict(const auto& prior, const Point& x) {
    return cj::predictive<cj::Poisson<Real>>(prior, cj::Exposure{x[1]}).log_pdf(x[0]);
  }
  static Point draw(Wide rate, cj::Rng& rng) {
    const Wide t = small_number(rng) / 4;
    return flatten(cj::Poisson{rate * t}.sample(rng), t);
  }
  static Wide log_likelihood(Wide rate, const Point& x) {
    return x[0] * std::log(rate * x[1]) - rate * x[1] - log_factorial(x[0]);
  }
};

template <class Real>
struct Form<cj::Exponential<Real>> : ListedForm<Form<cj::Exponential<Real>>> {
  static cj::Lifetime<Real> one(const Point& x) {
    return x[1] == 1 ? cj::Lifetime<Real>{cj::Censored{x[0]}} : x[0];
  }
  static Wide predict(const auto& prior, const Point& x) {
    const auto next = cj::predictive<cj::Exponential<Real>>(prior);
    return x[1] == 1 ? next.log_survival(x[0]) : next.log_pdf(x[0]);
  }
  static Point draw(Wide rate, cj::Rng& rng) {
    return {cj::Exponential{rate}.sample(rng), small_number(rng) > 6 ? 1.0L : 0.0L};
  }
  static Wide log_likelihood(Wide rate, const Point& x) {
    return (1 - x[1]) * std::log(rate) - rate * x[0];
  }
};

template <class Real>
struct Form<cj::NormalKnownMean<Real>> : ListedForm<Form<cj::NormalKnownMean<Real>>> {
  static Real one(const Point& x) { return static_cast<Real>(x[0]); }
  static Wide predict(const auto& prior, const Point& x) {
    return cj::predictive<cj::NormalKnownMean<Real>>(prior).log_pdf(x[0]);
  }
  static Point draw(Wide variance, cj::Rng& rng) { return {normal_draw(0, variance, rng)}; }
  static Wide log_likelihood(Wide variance, const Point& x) {
    return normal_log_pdf(x[0], variance);
  }
};

template <class Real>
struct Form<cj::NormalKnownVariance<Real>> : ListedForm<Form<cj::NormalKnownVariance<Real>>> {
  static cj::NoisyValue<Real> one(const Point& x) { return {x[0], cj::Variance{x[1]}}; }
  static Wide predict(const auto& prior, const Point& x) {
    return cj::predictive<cj::NormalKnownVariance<Real>>(prior, cj::Variance{x[1]}).log_pdf(x[0]);
  }
  static Point draw(Wide mean, cj::Rng& rng) {
    const Wide variance = small_number(rng);
    return {normal_draw(mean, variance, rng), variance};
  }
  static Wide log_likelihood(Wide mean, const Point& x) {
    return normal_log_pdf(x[0] - mean, x[1]);
  }
};

// Two measurements of a state of size 2: y, then H by columns. R is [[2, 1], [1, 3]].
template <class Real, int D>
struct Form<cj::LinearGaussian<Real, D>> : ListedForm<Form<cj::LinearGaussian<Real, D>>> {
  static Vector<Wide> y(const Point& x) { return Vector<Wide>::Map(x.data(), 2); }
  static Matrix<Wide> h(const Point& x) { return Matrix<Wide>::Map(x.data() + 2, 2, 2); }
  static Matrix<Wide> r() { return Matrix<Wide>{{2, 1}, {1, 3}}; }
  static cj::Measurement<Real, D> one(const Point& x) { return {y(x), h(x), r()}; }
  static Wide predict(const auto& prior, const Point& x) {
    return cj::predictive<cj::LinearGaussian<Real, D>>(prior, h(x), r()).log_pdf(y(x));
  }
  static Point draw(const auto& /*state*/, cj::Rng& rng) {
    Point x(6);
    for (Wide& entry : x) entry = normal_draw(0, 1, rng);
    return x;
  }
  static Wide log_likelihood(const auto& state, const Point& x) {
    const Vector<Wide> gap = y(x) - h(x).lazyProduct(state);
    return normal_log_pdf(gap[0], 2) + normal_log_pdf(gap[1] - gap[0] / 2, 2.5L);
  }
};

template <class Real, int D>
struct Form<cj::LinearRegression<Real, D>> : ListedForm<Form<cj::LinearRegression<Real, D>>> {
  static cj::RegressionRow<Real, D> one(const Point& x) {
    return {unflatten<cj::Vector<Real, D>>({x[1], x[2]}), static_cast<Real>(x[0])};
  }
  static Wide predict(const auto& prior, const Point& x) {
    return cj::predictive<cj::LinearRegression<Real, D>>(prior, {x[1], x[2]}).log_pdf(x[0]);
  }
  static Point draw(const auto& theta, cj::Rng& rng) {
    const Wide feature = small_number(rng) - 4;
    return {normal_draw(theta.weights[0] + theta.weights[1] * feature, theta.sigma2, rng), 1,
            feature};
  }
  static Wide log_likelihood(const auto& theta, const Point& x) {
    return normal_log_pdf(x[0] - theta.weights[0] * x[1] - theta.weights[1] * x[2], theta.sigma2);
  }
};

}  // namespace support

// The laws of numbers computed from draws, from textbook identities and Boost.Math. Nothing here
// calls the library.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "support/goodness_of_fit.hpp"
#include "support/instances.hpp"

namespace support {

using Projection = std::function<double(const double*)>;
using Margins = std::vector<Margin>;

// Boost.Math is slow or throws beyond this shape, and the normal limit is closer than we can see.
inline constexpr double asymptotic_shape = 1e6;

inline double gamma_cdf(double shape, double x) {
  if (shape > asymptotic_shape) return normal_cdf((x - shape) / std::sqrt(shape));
  return x <= 0 ? 0 : boost::math::gamma_p(shape, x);
}

inline double beta_cdf(double a, double b, double x) {
  if (std::min(a, b) > asymptotic_shape) {
    return normal_cdf((x * (a + b) - a) / std::sqrt(a * b / (a + b)));
  }
  if (b > asymptotic_shape) return gamma_cdf(a, -b * std::log1p(-x));
  return boost::math::ibeta(a, b, x);
}

// The cdf of the squared length of a standard t vector.
inline double squared_t_cdf(double dof, double dimension, double square) {
  if (dof > asymptotic_shape) return gamma_cdf(dimension / 2, square / 2);
  return 1 - beta_cdf(dof / 2, dimension / 2, dof / (dof + square));
}

inline Margin normal_margin(Projection of, double mean, double variance) {
  return {"a normal margin", std::move(of),
          [=](double x) { return normal_cdf((x - mean) / std::sqrt(variance)); }};
}

inline Margin gamma_margin(Projection of, double shape, double rate, double lowest = 1e-25) {
  return {"a gamma margin", std::move(of), [=](double x) { return gamma_cdf(shape, x * rate); },
          lowest};
}

inline Margin inv_gamma_margin(Projection of, double shape, double scale, double highest = 1e25) {
  return {"an inverse gamma margin", std::move(of),
          [=](double x) { return 1 - gamma_cdf(shape, scale / x); }, 1e-25, highest};
}

inline Margin beta_margin(Projection of, double a, double b) {
  return {"a beta margin", std::move(of), [=](double x) { return beta_cdf(a, b, x); }, 1e-25,
          1 - 1e-4};
}

inline Margin t_margin(Projection of, double dof, double location, double scale) {
  const auto cdf = [=](double x) {
    const double t = (x - location) / scale;
    return (1 + std::copysign(squared_t_cdf(dof, 1, t * t), t)) / 2;
  };
  return {"a t margin", std::move(of), cdf, -1e12, 1e12};
}

inline Margin label_margin(Projection of, std::vector<double> probabilities) {
  const auto cdf = [probabilities = std::move(probabilities)](double x) {
    double below = 0;
    double total = 0;
    for (std::size_t label = 0; label < probabilities.size(); ++label) {
      total += probabilities[label];
      if (static_cast<double>(label) <= x) below = total;
    }
    return below / total;
  };
  return {"a label", std::move(of), cdf};
}

// Below the smallest double, a cdf that starts as x^shape is known from its value at exp(-600).
inline Margin log_of(Margin margin, double shape) {
  margin.cdf = [cdf = margin.cdf, shape](double log_x) {
    const double floor = std::max(log_x, -600.0);
    return cdf(std::exp(floor)) * std::exp(shape * (log_x - floor));
  };
  margin.lowest = -infinity;
  margin.highest = std::log(margin.highest);
  return margin;
}

inline Projection linear_form(const Eigen::VectorXd& a) {
  return [a](const double* x) {
    double sum = 0;
    for (Eigen::Index i = 0; i < a.size(); ++i) sum += a[i] * x[i];
    return sum;
  };
}

// a' X a, for the matrix X that starts at `offset`.
inline Projection quadratic_form(const Eigen::VectorXd& a, Eigen::Index offset = 0) {
  return [a, offset, dot = linear_form(a)](const double* x) {
    double sum = 0;
    for (Eigen::Index i = 0; i < a.size(); ++i) sum += a[i] * dot(x + offset + i * a.size());
    return sum;
  };
}

// Eliminates all but the last variable from a symmetric matrix, and gives what is left of it.
inline double last_pivot(const double* entries, Eigen::Index size) {
  Eigen::MatrixXd x(size, size);
  std::copy_n(entries, x.size(), x.data());
  for (Eigen::Index k = 0; k + 1 < size; ++k) {
    for (Eigen::Index i = k + 1; i < size; ++i) {
      for (Eigen::Index j = k + 1; j < size; ++j) x(i, j) -= x(i, k) / x(k, k) * x(k, j);
    }
  }
  return x(size - 1, size - 1);
}

// The first and last axes, and a direction that mixes all of them.
inline std::vector<Eigen::VectorXd> directions(Eigen::Index size) {
  std::vector<Eigen::VectorXd> all(3, vector_of(Point(static_cast<std::size_t>(size))));
  all[0][0] = 1;
  all[1][size - 1] = 1;
  for (Eigen::Index i = 0; i < size; ++i) all[2][i] = std::cos(static_cast<double>(2 * i)) / 4;
  return all;
}

// The covariance of a chain whose neighbours have correlation -1/2, in units of 1, 2 or 4.
inline double chain_unit(Eigen::Index i) { return std::ldexp(1.0, static_cast<int>(i % 3)); }

inline Eigen::MatrixXd chain_covariance(Eigen::Index size, double factor = 1) {
  Eigen::MatrixXd covariance(size, size);
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index j = 0; j < size; ++j) {
      covariance(i, j) = factor * chain_unit(i) * chain_unit(j) * std::pow(-0.5, std::abs(i - j));
    }
  }
  return covariance;
}

inline Eigen::VectorXd chain_mean(Eigen::Index size) {
  Eigen::VectorXd mean(size);
  for (Eigen::Index i = 0; i < size; ++i) mean[i] = chain_unit(i) - 1.5;
  return mean;
}

// The squared Mahalanobis distance under the chain, by its innovations.
inline Projection chain_distance(Eigen::Index size) {
  return [mean = chain_mean(size)](const double* x) {
    Wide previous = x[0] - mean[0];
    Wide sum = previous * previous;
    for (Eigen::Index i = 1; i < mean.size(); ++i) {
      const Wide standard = (x[i] - mean[i]) / chain_unit(i);
      sum += (standard + previous / 2) * (standard + previous / 2) / 0.75L;
      previous = standard;
    }
    return static_cast<double>(std::min(sum, 1e300L));
  };
}

inline double chain_variance_along(const Eigen::VectorXd& a) {
  return quadratic_form(a)(chain_covariance(a.size()).data());
}

inline double chain_mean_along(const Eigen::VectorXd& a) {
  return linear_form(a)(chain_mean(a.size()).data());
}

inline Margins multivariate_normal_margins(Eigen::Index size, double factor) {
  Margins margins{gamma_margin(chain_distance(size), static_cast<double>(size) / 2, 0.5 / factor)};
  for (const auto& a : directions(size)) {
    margins.push_back(
        normal_margin(linear_form(a), chain_mean_along(a), factor * chain_variance_along(a)));
  }
  return margins;
}

inline Margins multivariate_t_margins(Eigen::Index size, double dof) {
  const auto cdf = [=](double x) { return squared_t_cdf(dof, static_cast<double>(size), x); };
  Margins margins{{"the Mahalanobis distance", chain_distance(size), cdf, 0, 1e20}};
  for (const auto& a : directions(size)) {
    margins.push_back(
        t_margin(linear_form(a), dof, chain_mean_along(a), std::sqrt(chain_variance_along(a))));
  }
  return margins;
}

// Small pivots drown in the rounding of the matrix's entries, so only their total is compared.
inline Margins wishart_margins(Eigen::Index size, double dof) {
  const double pivot = last_pivot(chain_covariance(size).data(), size);
  Margins margins{gamma_margin([size](const double* x) { return last_pivot(x, size); },
                               (dof - static_cast<double>(size - 1)) / 2, 0.5 / pivot,
                               pivot / 100)};
  for (const auto& a : directions(size)) {
    margins.push_back(gamma_margin(quadratic_form(a), dof / 2, 0.5 / chain_variance_along(a)));
  }
  return margins;
}

inline Margins inv_wishart_margins(Eigen::Index size, double dof, Eigen::Index offset = 0) {
  Margins margins;
  for (const auto& a : directions(size)) {
    margins.push_back(inv_gamma_margin(quadratic_form(a, offset),
                                       (dof - static_cast<double>(size - 1)) / 2,
                                       chain_variance_along(a) / 2, 1e12));
  }
  return margins;
}

// Along `a`, the mean less delta has the drawn variance over gamma.
inline Margin standardised_mean(const Eigen::VectorXd& a, double gamma) {
  const auto standardise = [=, mean = linear_form(a), variance = quadratic_form(a, a.size()),
                            delta = chain_mean_along(a)](const double* x) {
    return (mean(x) - delta) / std::sqrt(variance(x));
  };
  return normal_margin(standardise, 0, 1 / gamma);
}

}  // namespace support

#pragma once

// Hands out a row's inputs one after another, as the types that the library takes.

#include <Eigen/Core>
#include <cmath>
#include <conjugacy/conjugacy.hpp>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "accuracy/table.hpp"

namespace accuracy {

namespace cj = conjugacy;

// Call these inside braces, where the order of evaluation is fixed.
template <class Real>
class Inputs {
 public:
  using Vector = Eigen::VectorX<Real>;
  using Matrix = Eigen::MatrixX<Real>;

  explicit Inputs(const Row& row) : row_{&row} {}

  [[nodiscard]] const Row& row() const { return *row_; }

  Real real() { return static_cast<Real>(next().at(0)); }

  int integer() { return static_cast<int>(next().at(0)); }

  Vector vector() {
    const std::vector<double>& numbers = next();
    return Eigen::Map<const Eigen::VectorXd>{numbers.data(), std::ssize(numbers)}.cast<Real>();
  }

  // From the entries, row by row.
  Matrix rows(Eigen::Index size) {
    const Vector values = vector();
    return Matrix::Map(values.data(), size, values.size() / size).transpose();
  }

  // From the lower triangle, row by row.
  Matrix symmetric() {
    const Vector triangle = vector();
    const auto size = static_cast<Eigen::Index>(std::sqrt(2 * triangle.size()));
    Matrix matrix(size, size);
    for (Eigen::Index i = 0, at = 0; i < size; ++i) {
      for (Eigen::Index j = 0; j <= i; ++j) {
        matrix(i, j) = matrix(j, i) = triangle[at++];
      }
    }
    return matrix;
  }

  auto trials() { return cj::Trials{real()}; }

  auto regression_prior() {
    return cj::MultivariateNormInvGamma<Real>{real(), real(), symmetric(), vector()};
  }

  auto norm_inv_gamma() { return cj::NormInvGamma<Real>{real(), real(), real(), real()}; }

  auto norm_inv_wishart() {
    return cj::NormInvWishart<Real>{real(), symmetric(), real(), vector()};
  }

  template <class Value>
  Value value() {
    if constexpr (std::is_arithmetic_v<Value>) {
      return static_cast<Value>(real());
    } else if constexpr (requires { &Value::weights; }) {
      return {vector(), real()};
    } else if constexpr (requires { &Value::sigma2; }) {
      return {real(), real()};
    } else if constexpr (requires { &Value::sigma; }) {
      return {vector(), symmetric()};
    } else if constexpr (Value::IsVectorAtCompileTime) {
      return vector().template cast<typename Value::Scalar>();
    } else {
      return symmetric();
    }
  }

 private:
  const std::vector<double>& next() { return row_->inputs.at(used_++); }

  const Row* row_;
  std::size_t used_ = 0;
};

// The entries of a value, in the order in which Inputs::value reads them.
template <class Value>
std::vector<long double> entries_of(const Value& value) {
  std::vector<long double> entries;
  if constexpr (requires { value.weights; }) {
    entries = entries_of(value.weights);
    entries.push_back(value.sigma2);
  } else if constexpr (requires { value.sigma2; }) {
    entries = {value.mu, value.sigma2};
  } else if constexpr (requires { value.sigma; }) {
    entries = entries_of(value.mu);
    for (const long double entry : entries_of(value.sigma)) {
      entries.push_back(entry);
    }
  } else {
    for (Eigen::Index i = 0; i < value.rows(); ++i) {
      for (Eigen::Index j = 0; j <= i && j < value.cols(); ++j) {
        entries.push_back(value(i, j));
      }
    }
  }
  return entries;
}

}  // namespace accuracy

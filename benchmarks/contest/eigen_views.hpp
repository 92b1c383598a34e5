// A contest's buffers and parameters as Eigen objects of the contestant's own build.
#pragma once

#include <Eigen/Core>
#include <concepts>
#include <vector>

#include "contest/contest.hpp"
#include "contest/loops.hpp"

namespace bench {

inline constexpr int dynamic = Eigen::Dynamic;

template <class T>
concept Dense = std::derived_from<T, Eigen::EigenBase<T>> || requires { T::RowsAtCompileTime; };

template <Number T, int D = dynamic>
using Vector = Eigen::Matrix<T, D, 1>;

template <Number T, int D = dynamic>
using Square = Eigen::Matrix<T, D, D>;

/// One observation a row.
template <Number T, int D = dynamic, int Order = Eigen::ColMajor>
using Table = Eigen::Matrix<T, dynamic, D, Order>;

template <Number T, int D = dynamic>
Vector<T, D> to_vector(const Values& values) {
  return Eigen::VectorXd::Map(values.data(), std::ssize(values)).cast<T>();
}

template <Number T, int D = dynamic>
Square<T, D> to_square(const Values& values, Index dimension) {
  return Eigen::MatrixXd::Map(values.data(), dimension, dimension).cast<T>();
}

/// The entries of each part, one part after another.
Values flatten(const Dense auto&... parts) {
  Values values;
  const auto append = [&](const auto& part) {
    for (Index column = 0; column < part.cols(); ++column) {
      for (Index row = 0; row < part.rows(); ++row) {
        values.push_back(static_cast<double>(part(row, column)));
      }
    }
  };
  (append(parts.eval()), ...);
  return values;
}

template <Number T>
auto input_vector(const Contest& contest) {
  return Vector<T>::Map(contest.input<T>(), contest.form.count);
}

template <Number T>
auto output_vector(const Contest& contest) {
  return Vector<T>::Map(contest.output<T>(), contest.form.count);
}

template <Number T, int D = dynamic, int Order = Eigen::ColMajor>
auto input_table(const Contest& contest) {
  return Table<T, D, Order>::Map(contest.input<T>(), contest.form.count, contest.input_width);
}

template <Number T, int D = dynamic, int Order = Eigen::ColMajor>
auto output_table(const Contest& contest) {
  return Table<T, D, Order>::Map(contest.output<T>(), contest.form.count, contest.output_width);
}

/// The input as a user's std::vector of Eigen vectors.
template <Number T, int D = dynamic>
std::vector<Vector<T, D>> input_range(const Contest& contest) {
  std::vector<Vector<T, D>> range;
  for (Index row = 0; row < contest.form.count; ++row) {
    const T* first = contest.input<T>() + (row * contest.input_width);
    range.emplace_back(Vector<T, D>::Map(first, contest.input_width));
  }
  return range;
}

/// The size that every workload is run at in `float` and in each layout, besides `dynamic`.
inline constexpr int base_dimension = 3;

template <std::floating_point RealType, int Size>
struct Sized {
  using Real = RealType;
  static constexpr int size = Size;
};

/// Calls `body` with the contest's `Sized`, if its size is dynamic, the base or one of `Fixed`.
template <int... Fixed, std::copy_constructible Body>
void with_size(const Contest& contest, Body body) {
  const Form& form = contest.form;
  with_real(contest, [&]<std::floating_point Real>(Real) {
    if (!form.fixed) {
      body(Sized<Real, dynamic>{});
    } else if (form.dimension == base_dimension) {
      body(Sized<Real, base_dimension>{});
    } else if constexpr (std::same_as<Real, double>) {
      ((form.dimension == Fixed ? body(Sized<Real, Fixed>{}) : void()), ...);
    }
  });
}

}  // namespace bench

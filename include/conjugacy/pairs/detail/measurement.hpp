#pragma once

#include <type_traits>

#include "conjugacy/core/tags.hpp"
#include "conjugacy/inference/refusal.hpp"
#include "conjugacy/math/gram_root.hpp"
#include "conjugacy/math/logarithms.hpp"
#include "conjugacy/math/positive_definite.hpp"

namespace conjugacy {

namespace detail {

/// H or R as a matrix. For a single measurement, H may be a vector, and R a number or a `Variance`.
template <Scalar T, class X>
decltype(auto) as_matrix(const X& x) {
  if constexpr (Number<X>) {
    return Matrix<T, 1>::Constant(static_cast<T>(x)).eval();
  } else if constexpr (requires { Variance{x.value}; }) {
    return as_matrix<T>(x.value);
  } else if constexpr (!MatrixLike<X>) {
    return to_vector<T, size_of<X>>({"LinearGaussian", "H"}, x, length({}, x)).transpose().eval();
  } else {
    return (x);
  }
}

}  // namespace detail

/// One observation of a `LinearGaussian`: `{y, H, R}`, where y = H x + noise of covariance R.
/// Whatever the size of y, it is reduced at once to a triangle of the size of the state, so
/// measurements of all sizes have one type. A bad one is refused when it is used.
template <Scalar Real = double, int D = Eigen::Dynamic>
class Measurement {
  using T = Wide<Real>;
  using Refusal = detail::Refusal;

 public:
  template <class Y = detail::BracedVector<Real>, class H = detail::BracedMatrix<Real>,
            class R = detail::BracedMatrix<Real>>
    requires Number<Y> || detail::VectorLike<Y>
  Measurement(const Y& y, const H& h, const R& r) {
    if constexpr (Number<Y>) {
      read(Vector<T, 1>::Constant(static_cast<T>(y)).eval(), detail::as_matrix<T>(h),
           detail::as_matrix<T>(r));
    } else {
      read(y, detail::as_matrix<T>(h), detail::as_matrix<T>(r));
    }
  }

  /// An estimate of the whole state, as a `MultivariateNormal`.
  template <class Normal>
  static Measurement of_state(const Normal& estimate) {
    const Index size = estimate.dimension();
    Eigen::Matrix<T, D, detail::one_more<D>> rows(size, size + 1);
    rows.leftCols(size).setIdentity();
    rows.col(size) = estimate.mean().template cast<T>();
    Measurement result;
    result.reduce(rows, estimate.cholesky());
    return result;
  }

  /// A lower triangular F with F F' = (H y)' R^-1 (H y).
  [[nodiscard]] const auto& factor() const { return factor_; }
  /// log det(2 pi R) / 2.
  [[nodiscard]] T log_normaliser() const { return log_normaliser_; }
  /// Why it cannot be used, if it cannot.
  [[nodiscard]] const Refusal& refusal() const { return refusal_; }

  /// The parts, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"factor">(factor_), field<"log_normaliser">(log_normaliser_)};
  }
  /// The inverse of `fields()`.
  static Measurement from_fields(const Matrix<T, detail::one_more<D>>& factor, T log_normaliser) {
    constexpr detail::Parameter saved{"Measurement", "factor"};
    Measurement result;
    result.factor_ = detail::to_matrix<T, detail::one_more<D>>(saved, factor, factor.rows());
    detail::require_finite_entries(saved, factor);
    result.log_normaliser_ =
        detail::require_finite({saved.owner, "log_normaliser"}, log_normaliser);
    return result;
  }

 private:
  Measurement() = default;

  template <detail::VectorLike Y, detail::MatrixLike H, detail::MatrixLike R>
  void read(const Y& y, const H& h, const R& r) {
    constexpr detail::Parameter part{"LinearGaussian", "a part of the observation"};
    constexpr int count = detail::size_of<Y>;
    const Index rows = detail::length(part, y);
    const Index columns = detail::column_count(part, h);
    for (const Index found :
         {detail::row_count(h), detail::row_count(r), detail::column_count(part, r)}) {
      refusal_ = found == rows
                     ? refusal_
                     : Refusal{Refusal::Kind::parts, static_cast<double>(found), "", rows};
    }
    refusal_ = D < 0 || columns == D || refusal_ ? refusal_ : Refusal::of_size(columns, D);
    factor_.setZero(D > 0 ? D + 1 : 0, D > 0 ? D + 1 : 0);
    if (refusal_) {
      return;
    }
    Eigen::Matrix<T, count, detail::one_more<D>> table(rows, columns + 1);
    table.leftCols(columns) = detail::to_rectangle<T, count, D>(part, h, rows, columns);
    table.col(columns) = detail::to_vector<T, count>(part, y, rows);
    auto noise = detail::to_matrix<T, count>(part, r, rows);
    const T* const end = table.data() + table.size();
    if (const T* bad = std::find_if_not(std::as_const(table).data(), end, detail::is_finite<T>);
        bad != end) {
      refusal_ = Refusal::of_part(*bad, "an entry of y or H, but each must be finite");
    } else if (const T first = rows > 0 ? noise(0, 0) : 0;
               detail::symmetrise(noise) != std::pair<Index, Index>{} ||
               !detail::factorise(noise)) {
      refusal_ = Refusal::of_part(first, "R(0, 0), but R must be symmetric positive definite",
                                  Refusal::Kind::known_part);
    } else {
      reduce(table, noise);
    }
  }

  template <detail::EigenDense Table, detail::EigenDense Lower>
  void reduce(Table& table, const Lower& noise_factor) {
    for (Index j = 0; j < table.cols(); ++j) {
      auto column = table.col(j).eval();
      detail::solve_lower(noise_factor, column.data());
      table.col(j) = column;
    }
    factor_.setZero(table.cols(), table.cols());
    for (Index i = 0; i < table.rows(); ++i) {
      Vector<T, detail::one_more<D>> row = table.row(i);
      detail::add_outer_product(factor_, row.data());
    }
    log_normaliser_ = detail::log_of_product<T>(
        table.rows(), [&](Index i) { return noise_factor(i, i) * sqrt(detail::two_pi<T>); });
  }

  Matrix<T, detail::one_more<D>> factor_{};
  T log_normaliser_ = 0;
  Refusal refusal_;
};

}  // namespace conjugacy

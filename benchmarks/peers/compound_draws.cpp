#include "peers/compound_draws.hpp"

#include <Eigen/Core>
#include <concepts>
#include <string>

#include "contest/contest.hpp"
#include "contest/eigen_views.hpp"
#include "peers/blocks.hpp"

namespace bench {
namespace {

/// Enters `fill(out, first, second)`: a block of the output, and two scratch columns as long.
template <std::floating_point Real, std::copy_constructible Fill>
void add_filler(Contest& contest, const std::string& method, Fill fill) {
  auto run = [fill, table = output_table<Real>(contest),
              scratch = Eigen::Array<Real, dynamic, 2>(block_rows, 2)]() mutable {
    for_each_block(table.rows(), [&](Index first, Index rows) {
      fill(table.middleRows(first, rows).array(), scratch.col(0).head(rows),
           scratch.col(1).head(rows));
    });
  };
  contest.add<Real>(method, run, Layout::columns);
}

enum class Product { dense, triangular, by_column };

template <std::floating_point Real>
void add_elliptical_draws(Contest& contest, const Variates<Real>& source, Product product,
                          const std::string& method) {
  const Index size = contest.form.dimension;
  const Vector<Real> mean = to_vector<Real>(contest.parameters.mean);
  const Square<Real> factor = to_square<Real>(contest.parameters.factor, size);
  const bool is_t = contest.family == "multivariate_student_t";
  const auto half_dof = static_cast<Real>(contest.parameters.dof / 2);
  Vector<Real> normals(block_rows * size);
  add_filler<Real>(contest, method, [=](auto out, auto gamma, auto spread) mutable {
    auto z = Table<Real>::Map(normals.data(), out.rows(), size);
    source.normal(z.data(), z.size());
    if (is_t) {
      source.gamma(half_dof, gamma.data(), gamma.size());
      spread = (half_dof / gamma).sqrt();
      z.array().colwise() *= spread;
    }
    if (product == Product::by_column) {
      for (Index i = 0; i < size; ++i) {
        out.col(i) = mean[i] + (factor(i, 0) * z.col(0).array());
        for (Index j = 1; j <= i; ++j) {
          out.col(i) += factor(i, j) * z.col(j).array();
        }
      }
      return;
    }
    out.matrix().rowwise() = mean.transpose();
    if (product == Product::dense) {
      out.matrix().noalias() += z * factor.transpose();
    } else {
      out.matrix().noalias() += z * factor.transpose().template triangularView<Eigen::Upper>();
    }
  });
}

}  // namespace

template <std::floating_point Real>
void add_compound_draws(Contest& contest, const Variates<Real>& source) {
  const Parameters& p = contest.parameters;
  const std::string method = source.name + " + Eigen";
  const auto shape = static_cast<Real>(p.shape);
  const auto location = static_cast<Real>(p.location);
  const auto scale = static_cast<Real>(p.scale);
  if (contest.family == "beta") {
    const auto second_shape = static_cast<Real>(p.second_shape);
    add_filler<Real>(contest, method, [=](auto out, auto x, auto y) {
      source.gamma(shape, x.data(), x.size());
      source.gamma(second_shape, y.data(), y.size());
      out.col(0) = x / (x + y);
    });
  } else if (contest.family == "student_t") {
    const auto half_dof = static_cast<Real>(p.dof / 2);
    add_filler<Real>(contest, method, [=](auto out, auto z, auto gamma) {
      source.normal(z.data(), z.size());
      source.gamma(half_dof, gamma.data(), gamma.size());
      out.col(0) = location + (scale * z * (half_dof / gamma).sqrt());
    });
  } else if (contest.family == "norm_inv_gamma") {
    const auto per_count = static_cast<Real>(1 / p.prior_count);
    add_filler<Real>(contest, method, [=](auto out, auto z, auto gamma) {
      source.normal(z.data(), z.size());
      source.gamma(shape, gamma.data(), gamma.size());
      out.col(1) = scale / gamma;
      out.col(0) = location + (z * (per_count * out.col(1)).sqrt());
    });
  } else if (contest.family == "dirichlet") {
    const Vector<Real> alpha = to_vector<Real>(p.concentration);
    add_filler<Real>(contest, method, [=](auto out, auto total, auto inverse) {
      total.setZero();
      for (Index k = 0; k < alpha.size(); ++k) {
        source.gamma(alpha[k], &out(0, k), out.rows());
        total += out.col(k);
      }
      inverse = total.inverse();
      out.colwise() *= inverse;
    });
  } else if (contest.family.starts_with("multivariate_")) {
    add_elliptical_draws(contest, source, Product::dense, method + ", product");
    add_elliptical_draws(contest, source, Product::triangular, method + ", triangular product");
    add_elliptical_draws(contest, source, Product::by_column, method + ", by column");
  } else if (contest.family.ends_with("wishart")) {
    add_wishart_draws(contest, source);
  }
}

template void add_compound_draws(Contest&, const Variates<float>&);
template void add_compound_draws(Contest&, const Variates<double>&);

}  // namespace bench

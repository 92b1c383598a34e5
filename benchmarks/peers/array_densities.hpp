// Log densities as Eigen array expressions, with Eigen's logarithm or MKL's.
#pragma once

#include <Eigen/Core>
#include <concepts>
#include <string>

#include "contest/contest.hpp"
#include "contest/eigen_views.hpp"
#include "peers/blocks.hpp"
#include "peers/formulas.hpp"

namespace bench {

struct EigenLog {
  auto operator()(const Dense auto& x) const { return x.log(); }
};

template <std::floating_point Real, std::copy_constructible Log>
void add_dirichlet_densities(Contest& contest, const std::string& name, Log log) {
  const Index size = contest.form.dimension;
  const auto constant = static_cast<Real>(dirichlet_constant(contest.parameters.concentration));
  const Vector<Real> powers = to_vector<Real>(contest.parameters.concentration).array() - Real{1};
  with_row_blocks<Real>(contest, [&](auto block) {
    Column<Real> sums(block_rows);
    if constexpr (decltype(block(0, 0))::IsRowMajor) {
      Column<Real> logs(block_rows * size);
      add_blocks<Real>(contest, name + ", product", [=](Index first, Index rows) mutable {
        logs.head(rows * size) = log(Column<Real>::Map(block(first, rows).data(), rows * size));
        sums.head(rows).matrix().noalias() =
            Table<Real, dynamic, Eigen::RowMajor>::Map(logs.data(), rows, size) * powers;
        return sums.head(rows) + constant;
      });
    }
    Column<Real> column(block_rows);
    add_blocks<Real>(contest, name + ", by column", [=](Index first, Index rows) mutable {
      const auto x = block(first, rows);
      sums.head(rows) = constant;
      for (Index k = 0; k < size; ++k) {
        if constexpr (decltype(x)::IsRowMajor) {
          column.head(rows) = x.col(k);
          sums.head(rows) += powers[k] * log(column.head(rows));
        } else {
          sums.head(rows) += powers[k] * log(x.col(k).array());
        }
      }
      return sums.head(rows);
    });
  });
}

template <std::floating_point Real, std::copy_constructible Log>
void add_array_densities(Contest& contest, const std::string& name, Log log) {
  const Real* in = contest.input<Real>();
  with_scalar_formula<Real>(contest, [&](auto formula) {
    add_blocks<Real>(contest, name, [=](Index first, Index rows) mutable {
      return formula(Column<Real>::Map(in + first, rows), log);
    });
  });
  if (contest.family == "norm_inv_gamma") {
    const auto formula = norm_inv_gamma_formula<Real>(contest.parameters);
    Column<Real> mu(block_rows);
    Column<Real> sigma2(block_rows);
    add_blocks<Real>(contest, name, [=](Index first, Index rows) mutable {
      // Eigen does not vectorise strided data, so the pairs are taken apart first.
      for (Index row = 0; row < rows; ++row) {
        mu[row] = in[2 * (first + row)];
        sigma2[row] = in[(2 * (first + row)) + 1];
      }
      return formula(mu.head(rows), sigma2.head(rows), log);
    });
  } else if (contest.family == "dirichlet") {
    add_dirichlet_densities<Real>(contest, name, log);
  }
}

/// Enters a multivariate normal or t density, given `distances(first, out)`, which fills `out` with
/// squared Mahalanobis distances.
template <std::floating_point Real, std::copy_constructible Distances,
          std::copy_constructible Log = EigenLog>
void add_elliptical(Contest& contest, const std::string& method, Distances distances,
                    Log log = {}) {
  const Parameters& p = contest.parameters;
  const bool is_normal = contest.family == "multivariate_normal";
  const auto constant = static_cast<Real>(is_normal ? normal_constant(p) : student_t_constant(p));
  const auto power = static_cast<Real>((p.dof + contest.form.dimension) / 2);
  const auto per_dof = static_cast<Real>(1 / p.dof);
  contest.add<Real>(method, [=, out = contest.output<Real>(), n = contest.form.count]() mutable {
    for_each_block(n, [&](Index first, Index rows) {
      auto values = Column<Real>::Map(out + first, rows);
      distances(first, values);
      if (is_normal) {
        values = constant - (Real{0.5} * values);
      } else {
        values = constant - (power * log(Real{1} + (per_dof * values)));
      }
    });
  });
}

inline bool is_elliptical_density(const Contest& contest) {
  return contest.is("log_pdf", "multivariate_normal") ||
         contest.is("log_pdf", "multivariate_student_t");
}

/// The inverse of the covariance's Cholesky factor.
inline Eigen::MatrixXd whitening_matrix(const Contest& contest) {
  const Index size = contest.form.dimension;
  const Eigen::MatrixXd factor = to_square<double>(contest.parameters.factor, size);
  return factor.triangularView<Eigen::Lower>().solve(Eigen::MatrixXd::Identity(size, size));
}

}  // namespace bench

// Hand-written Eigen: the multivariate normal and t densities. Which method wins depends on D.
#include <Eigen/Core>
#include <concepts>

#include "contest/contest.hpp"
#include "contest/eigen_views.hpp"
#include "contest/loops.hpp"
#include "peers/array_densities.hpp"
#include "peers/blocks.hpp"

namespace bench {
namespace {

template <std::floating_point Real>
void add_block_methods(Contest& contest) {
  const Index size = contest.form.dimension;
  const Vector<Real> mean = to_vector<Real>(contest.parameters.mean);
  const Square<Real> whiten = whitening_matrix(contest).cast<Real>();
  with_row_blocks<Real>(contest, [&](auto block) {
    using Plain = typename decltype(block(0, 0))::PlainObject;
    Plain centred(block_rows, size);
    Plain white(block_rows, size);
    for (const bool triangular : {false, true}) {
      const char* method = triangular ? "Eigen: triangular product" : "Eigen: product";
      add_elliptical<Real>(contest, method, [=](Index first, auto& out) mutable {
        auto x = centred.topRows(out.size());
        auto z = white.topRows(out.size());
        x = block(first, out.size()).rowwise() - mean.transpose();
        if (triangular) {
          z.noalias() = x * whiten.transpose().template triangularView<Eigen::Upper>();
        } else {
          z.noalias() = x * whiten.transpose();
        }
        out = z.rowwise().squaredNorm();
      });
    }
    Table<Real> columns(block_rows, size);
    Vector<Real> sum(block_rows);
    add_elliptical<Real>(contest, "Eigen: by column", [=](Index first, auto& out) mutable {
      auto x = columns.topRows(out.size());
      auto z = sum.head(out.size());
      x = block(first, out.size()).rowwise() - mean.transpose();
      out = (whiten(0, 0) * x.col(0).array()).square();
      for (Index i = 1; i < size; ++i) {
        z = whiten(i, 0) * x.col(0);
        for (Index j = 1; j < i; ++j) {
          z += whiten(i, j) * x.col(j);
        }
        out += (z + (whiten(i, i) * x.col(i))).array().square();
      }
    });
  });
}

template <std::floating_point Real, int D>
void add_row_method(Contest& contest, Sized<Real, D> /*sized*/) {
  if constexpr (D != dynamic) {
    const Vector<Real, D> mean = to_vector<Real, D>(contest.parameters.mean);
    const Square<Real, D> whiten = whitening_matrix(contest).cast<Real>();
    with_row_blocks<Real, D>(contest, [&](auto block) {
      add_elliptical<Real>(contest, "Eigen: fixed size, by row", [=](Index first, auto& out) {
        const auto x = block(first, out.size());
        for (Index row = 0; row < out.size(); ++row) {
          const Vector<Real, D> centred = x.row(row).transpose() - mean;
          out[row] = whiten.lazyProduct(centred).squaredNorm();
        }
      });
    });
  }
}

}  // namespace
}  // namespace bench

void bench::enter(Contest& contest) {
  if (is_elliptical_density(contest)) {
    with_real(contest, [&]<std::floating_point Real>(Real) { add_block_methods<Real>(contest); });
    with_size<2, 8, 16>(contest, [&](auto sized) { add_row_method(contest, sized); });
  }
}

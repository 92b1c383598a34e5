// MKL's vector logarithm and its BLAS, under the same formulas as hand-written Eigen.
#include <mkl.h>

#include <Eigen/Core>
#include <array>
#include <concepts>

#include "contest/contest.hpp"
#include "contest/eigen_views.hpp"
#include "contest/loops.hpp"
#include "peers/array_densities.hpp"
#include "peers/blocks.hpp"
#include "peers/mkl.hpp"
#include "peers/scatter.hpp"

namespace bench {
namespace {

/// Takes logarithms at once, into two buffers in turn, since a formula holds up to two.
template <std::floating_point Real>
class MklLog {
 public:
  explicit MklLog(Index width) { buffers_.fill(Column<Real>(block_rows * width)); }

  template <Dense X>
  auto operator()(const X& x) {
    buffers_[0].swap(buffers_[1]);
    auto logs = Column<Real>::Map(buffers_[0].data(), x.size());
    const Real* in = logs.data();
    if constexpr ((X::Flags & Eigen::DirectAccessBit) != 0) {
      in = x.data();
    } else {
      logs = x;
    }
    routine<Real>(vmsLn, vmdLn)(static_cast<int>(x.size()), in, logs.data(),
                                VML_LA | VML_ERRMODE_IGNORE);
    return logs;
  }

 private:
  std::array<Column<Real>, 2> buffers_;
};

template <std::floating_point Real>
void add_blas(Contest& contest) {
  const int size = contest.form.dimension;
  with_row_blocks<Real>(contest, [&](auto block) {
    using Plain = typename decltype(block(0, 0))::PlainObject;
    constexpr CBLAS_LAYOUT order = Plain::IsRowMajor ? CblasRowMajor : CblasColMajor;
    Plain centred(block_rows, size);
    const auto stride = static_cast<int>(centred.outerStride());
    if (contest.operation == "posterior") {
      const auto accumulate = [=](const auto& x, auto& mean, auto& psi) mutable {
        centred.topRows(x.rows()) = x.rowwise() - mean.transpose();
        routine<Real>(cblas_ssyrk, cblas_dsyrk)(order, Plain::IsRowMajor ? CblasUpper : CblasLower,
                                                CblasTrans, size, static_cast<int>(x.rows()), 1,
                                                centred.data(), stride, 1, psi.data(), size);
      };
      add_scatter<Real, dynamic>(contest, "MKL: syrk", block, accumulate);
      return;
    }
    const Vector<Real> mean = to_vector<Real>(contest.parameters.mean);
    const Plain whiten = whitening_matrix(contest).cast<Real>();
    const auto distances = [=](Index first, auto& out) mutable {
      auto z = centred.topRows(out.size());
      z = block(first, out.size()).rowwise() - mean.transpose();
      routine<Real>(cblas_strmm, cblas_dtrmm)(order, CblasRight, CblasLower, CblasTrans,
                                              CblasNonUnit, static_cast<int>(out.size()), size, 1,
                                              whiten.data(), size, z.data(), stride);
      out = z.rowwise().squaredNorm();
    };
    add_elliptical<Real>(contest, "MKL: trmm", distances, MklLog<Real>{1});
  });
}

}  // namespace
}  // namespace bench

void bench::enter(Contest& contest) {
  use_one_thread();
  with_real(contest, [&]<std::floating_point Real>(Real) {
    if (is_elliptical_density(contest) || contest.is("posterior", "multivariate_normal")) {
      add_blas<Real>(contest);
    } else if (contest.is_density() && contest.family != "normal") {
      add_array_densities<Real>(contest, "MKL: vector log", MklLog<Real>{contest.input_width});
    }
  });
}

// Bartlett's decomposition in Eigen, with the variates drawn a block at a time.
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <concepts>

#include "contest/contest.hpp"
#include "contest/eigen_views.hpp"
#include "peers/blocks.hpp"
#include "peers/compound_draws.hpp"

namespace bench {
namespace {

template <std::floating_point Real, int D>
class WishartSampler {
 public:
  WishartSampler(const Contest& contest, const Variates<Real>& source, bool triangular)
      : source_{source},
        size_{contest.form.dimension},
        count_{contest.form.count},
        step_{std::clamp<Index>(16384 / contest.output_width, 8, block_rows)},
        out_{contest.output<Real>()},
        triangular_{triangular},
        inverse_{contest.family != "wishart"},
        with_mean_{contest.family == "norm_inv_wishart"},
        dof_{static_cast<Real>(contest.parameters.wishart_dof)},
        mean_spread_{static_cast<Real>(1 / std::sqrt(contest.parameters.prior_count))},
        mean_{to_vector<Real, D>(contest.parameters.mean)},
        factor_{to_square<Real, D>(contest.parameters.factor, size_)},
        bartlett_{Square<Real, D>::Zero(size_, size_)},
        root_{bartlett_},
        diagonals_(step_, size_),
        normals_((size_ * (size_ - 1) / 2) + (with_mean_ ? size_ : 0), step_) {}

  void operator()() {
    Real* out = out_;
    const auto draw_block = [&](Index /*first*/, Index draws) {
      source_.normal(normals_.data(), normals_.rows() * draws);
      for (Index k = 0; k < size_; ++k) {
        auto diagonal = diagonals_.col(k).head(draws);
        source_.gamma((dof_ - static_cast<Real>(k)) / 2, diagonal.data(), draws);
        diagonal = (2 * diagonal).cwiseSqrt();
      }
      for (Index draw = 0; draw < draws; ++draw) {
        out = write_draw(draw, out);
      }
    };
    for_each_block(count_, draw_block, step_);
  }

 private:
  Real* write_draw(Index draw, Real* out) {
    const Index size = factor_.rows();
    const Real* normal = &normals_(0, draw);
    for (Index j = 0; j < size; ++j) {
      bartlett_(j, j) = diagonals_(draw, j);
      for (Index i = j + 1; i < size; ++i) {
        bartlett_(i, j) = *normal++;
      }
    }
    compute_root();
    if (with_mean_) {
      Vector<Real, D>::Map(out, size).noalias() =
          mean_ + (mean_spread_ * root_.lazyProduct(Vector<Real, D>::Map(normal, size)));
      out += size;
    }
    auto matrix = Square<Real, D>::Map(out, size, size);
    if (D == dynamic && triangular_) {
      auto square = Square<Real>::Map(out, size, size);
      const auto root = Square<Real>::Map(root_.data(), size, size);
      square.template triangularView<Eigen::Lower>() = root * root.transpose();
      square.template triangularView<Eigen::StrictlyUpper>() = square.transpose();
    } else if constexpr (D == dynamic) {
      matrix.noalias() = root_ * root_.transpose();
    } else {
      matrix = root_.lazyProduct(root_.transpose());
    }
    return out + (size * size);
  }

  /// The draw is root root'. Its inverse form is factor bartlett^-T.
  void compute_root() {
    if constexpr (D == dynamic) {
      if (inverse_) {
        root_ = factor_;
        bartlett_.transpose()
            .template triangularView<Eigen::Upper>()
            .template solveInPlace<Eigen::OnTheRight>(root_);
      } else if (triangular_) {
        root_.noalias() = factor_ * bartlett_.template triangularView<Eigen::Lower>();
      } else {
        root_.noalias() = factor_ * bartlett_;
      }
    } else if (inverse_) {
      for (Index j = 0; j < D; ++j) {
        Vector<Real, D> column = factor_.col(j);
        for (Index k = 0; k < j; ++k) {
          column -= bartlett_(j, k) * root_.col(k);
        }
        root_.col(j) = column * (1 / bartlett_(j, j));
      }
    } else {
      root_ = factor_.lazyProduct(bartlett_);
    }
  }

  Variates<Real> source_;
  Index size_;
  Index count_;
  Index step_;
  Real* out_;
  bool triangular_;
  bool inverse_;
  bool with_mean_;
  Real dof_;
  Real mean_spread_;
  Vector<Real, D> mean_;
  Square<Real, D> factor_;
  Square<Real, D> bartlett_;
  Square<Real, D> root_;
  Table<Real> diagonals_;
  Table<Real> normals_;
};

}  // namespace

template <std::floating_point Real>
void add_wishart_draws(Contest& contest, const Variates<Real>& source) {
  with_size<8>(contest, [&]<std::floating_point Other, int D>(Sized<Other, D>) {
    if constexpr (std::same_as<Real, Other>) {
      contest.add<Real>(source.name + " + Eigen", WishartSampler<Real, D>{contest, source, false});
      if (D == dynamic) {
        contest.add<Real>(source.name + " + Eigen, triangular products",
                          WishartSampler<Real, D>{contest, source, true});
      }
    }
  });
}

template void add_wishart_draws(Contest&, const Variates<float>&);
template void add_wishart_draws(Contest&, const Variates<double>&);

}  // namespace bench

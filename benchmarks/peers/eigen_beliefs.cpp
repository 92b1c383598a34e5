// Hand-written collapsed Gibbs scores: update the posterior's parameters, and factorise anew.
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cmath>
#include <numbers>

#include "contest/contest.hpp"
#include "contest/eigen_views.hpp"
#include "contest/loops.hpp"
#include "peers/formulas.hpp"

namespace bench {
namespace {

template <int D>
class Cluster {
 public:
  using Point = Eigen::Map<const Vector<double, D>>;

  explicit Cluster(const Contest& contest)
      : alpha_{contest.parameters.wishart_dof},
        gamma_{contest.parameters.prior_count},
        delta_{to_vector<double, D>(contest.parameters.mean)},
        gap_{delta_},
        psi_{to_square<double, D>(contest.parameters.covariance, delta_.size())} {
    for (Index row = 0; row < contest.form.count; ++row) {
      change(Point{contest.input<double>() + (row * delta_.size()), delta_.size()}, 1);
    }
  }

  void change(const Point& x, double weight) {
    gap_ = x - delta_;
    psi_.noalias() += (weight * gamma_ / (gamma_ + weight) * gap_).lazyProduct(gap_.transpose());
    alpha_ += weight;
    gamma_ += weight;
    delta_ += weight / gamma_ * gap_;
  }

  /// Of x, after one such observation has been taken out if `without` is 1.
  double score(const Point& x, double without) {
    const auto size = static_cast<double>(x.size());
    const double gamma = gamma_ - without;
    const double exponent = (alpha_ - without + 1) / 2;
    const double share = gamma / (gamma + 1);
    gap_ = (x - delta_) * (gamma_ / gamma);
    if (without > 0) {
      factor_.compute(psi_ - (share * gap_).lazyProduct(gap_.transpose()));
    } else {
      factor_.compute(psi_);
    }
    factor_.matrixL().solveInPlace(gap_);
    return log_gamma(exponent) - log_gamma(exponent - (size / 2)) +
           (size / 2 * std::log(share / std::numbers::pi)) -
           std::log(factor_.matrixLLT().diagonal().prod()) -
           (exponent * std::log1p(share * gap_.squaredNorm()));
  }

 private:
  double alpha_;
  double gamma_;
  Vector<double, D> delta_;
  Vector<double, D> gap_;
  Square<double, D> psi_;
  Eigen::LLT<Square<double, D>> factor_;
};

template <int D>
void add_cluster(Contest& contest) {
  add_row_loop<double>(contest, "Eigen: refactorise",
                       [cluster = Cluster<D>{contest}, moves = contest.operation == "gibbs_step",
                        size = contest.input_width](const double* row) mutable {
                         const typename Cluster<D>::Point x{row, size};
                         if (!moves) {
                           return cluster.score(x, 1);
                         }
                         cluster.change(x, -1);
                         const double score = cluster.score(x, 0);
                         cluster.change(x, 1);
                         return score;
                       });
}

void add_labels(Contest& contest) {
  Eigen::VectorXd alpha = to_vector<double>(contest.parameters.concentration);
  for (const int label : input_vector<int>(contest)) {
    ++alpha[label];
  }
  add_label_loop(contest, "Eigen: plain counts", [alpha, total = alpha.sum()](int label) mutable {
    const double score = std::log(--alpha[label] / --total);
    ++alpha[label];
    ++total;
    return score;
  });
}

}  // namespace
}  // namespace bench

void bench::enter(Contest& contest) {
  if (contest.operation == "label_step") {
    add_labels(contest);
  } else if (contest.is_online()) {
    (contest.form.fixed ? add_cluster<base_dimension> : add_cluster<dynamic>)(contest);
  }
}

// Naive Bayes and regression, by hand on Eigen.
#include <Eigen/QR>
#include <cmath>

#include "contest/contest.hpp"
#include "contest/documents.hpp"
#include "contest/eigen_views.hpp"
#include "peers/formulas.hpp"

namespace bench {
namespace {

/// A word that occurs once, as most do, needs only a logarithm.
double log_predictive(const Documents& counts, Index document, const Eigen::VectorXd& alpha,
                      double total) {
  double length = 0;
  double sum = 0;
  for (Documents::InnerIterator word{counts, document}; word; ++word) {
    const double a = alpha[word.index()];
    const double k = word.value();
    sum += k == 1 ? std::log(a) : log_gamma(a + k) - log_gamma(a) - log_gamma(k + 1);
    length += k;
  }
  return sum + log_gamma(length + 1) + log_gamma(total) - log_gamma(total + length);
}

void add_naive_bayes(Contest& contest) {
  contest.add_sum(
      "Eigen: sparse rows",
      [prior = to_vector<double>(contest.parameters.concentration), counts = documents(contest)] {
        const Eigen::VectorXd alpha =
            prior + counts.transpose() * Eigen::VectorXd::Ones(counts.rows());
        const double total = alpha.sum();
        double sum = 0;
        for (Index i = 0; i < counts.rows(); ++i) {
          sum += log_predictive(counts, i, alpha, total);
        }
        return sum;
      });
}

/// The prior is a unit matrix of further rows.
void add_regression(Contest& contest) {
  const auto solve = [rows = input_table<double>(contest), size = contest.input_width - 1] {
    Eigen::MatrixXd stacked(rows.rows() + size, size + 1);
    stacked << rows, Eigen::MatrixXd::Identity(size, size + 1);
    const Eigen::HouseholderQR<Eigen::Ref<Eigen::MatrixXd>> factored{stacked};
    return Eigen::VectorXd{stacked.topLeftCorner(size, size)
                               .triangularView<Eigen::Upper>()
                               .solve(stacked.col(size).head(size))};
  };
  contest.add_summary("Eigen: Householder QR", solve,
                      [](const Eigen::VectorXd& mean) { return flatten(mean); });
}

}  // namespace
}  // namespace bench

void bench::enter(Contest& contest) {
  if (contest.operation == "naive_bayes") {
    add_naive_bayes(contest);
  } else if (contest.operation == "regression") {
    add_regression(contest);
  }
}

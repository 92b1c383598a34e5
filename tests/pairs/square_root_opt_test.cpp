// Regression keeps a QR solve's digits, and a Kalman filter its definiteness.
#include <Eigen/QR>
#include <vector>

#include "support/any_pair.hpp"

namespace support {

using Line = cj::LinearRegression<>;

TEST_CASE("A polynomial of high degree under a vague prior keeps the digits of a QR solve") {
  constexpr int size = 13;
  constexpr int count = 200;
  cj::Rng rng{1};
  Eigen::MatrixXd x = Eigen::MatrixXd::Zero(count + size, size);
  Eigen::VectorXd y = Eigen::VectorXd::Zero(count + size);
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < size; ++j) x(i, j) = std::pow(i / 199.0, j);
    y[i] = x.row(i).sum() + cj::Normal{0, cj::StdDev{1e-7}}.sample(rng);
  }
  x.bottomRows(size).diagonal().setConstant(0x1p-40);  // the prior, as rows
  const Vector<Wide> exact =
      Matrix<Wide>{x.cast<Wide>()}.householderQr().solve(Vector<Wide>{y.cast<Wide>()});
  const Wide error_of_qr = (x.householderQr().solve(y).cast<Wide>() - exact).norm();

  const cj::MultivariateNormInvGamma<> prior{
      1, 1e-14, 0x1p-80 * Eigen::MatrixXd::Identity(size, size), Eigen::VectorXd::Zero(size)};
  const auto posterior =
      cj::posterior<Line>(prior, cj::observations(x.topRows(count), y.head(count)));
  CHECK((posterior.delta().cast<Wide>() - exact).norm() < 4 * error_of_qr);

  cj::Belief<Line> belief{prior};
  for (int i = 0; i < count; ++i) belief.observe({x.row(i), y[i]});
  check_near("the online score", belief.log_predictive({x.row(50), y[50]}),
             cj::predictive<Line>(posterior, x.row(50)).log_pdf(y[50]), 1e-6L);
}

TEST_CASE("A regression survives a sliding window and a forgotten outlier") {
  cj::Rng rng{2};
  const cj::Normal noise{0, cj::Variance{1}};
  const auto draw = [&] {
    const Eigen::Vector3d x{1, noise.sample(rng), 100 + noise.sample(rng)};
    return cj::RegressionRow<>{x, x.sum() + noise.sample(rng)};
  };
  cj::Belief<Line> belief{{2, 1, 0.01 * Eigen::Matrix3d::Identity(), {0, 0, 0}}};
  std::vector<cj::RegressionRow<>> window(40);
  for (auto& row : window) belief.observe(row = draw());
  for (std::size_t round = 0; round < 1'000'000; ++round) {
    belief.forget(window[round % 40]);
    belief.observe(window[round % 40] = draw());
  }
  const auto fresh = cj::posterior<Line>(belief.prior(), window);
  const auto next = draw();
  for (const auto& outlier :
       {next, cj::RegressionRow<>{next.features, 1e9}, {Eigen::Vector3d{1, 1e9, 0}, 0}}) {
    belief.observe(outlier);
    check_near("its own score", belief.log_predictive_without(outlier),
               cj::predictive<Line>(fresh, outlier.features).log_pdf(outlier.response), 1e-9L);
    belief.forget(outlier);
    check_near("the posterior", parameters_of(belief.posterior()), parameters_of(fresh), 1e-9L);
    check_near("the score", belief.log_predictive(next),
               cj::predictive<Line>(fresh, next.features).log_pdf(next.response), 1e-9L);
  }
}

TEST_CASE("A Kalman filter in float stays positive definite, and at its steady state") {
  using L = cj::LinearGaussian<float, 2>;
  const Eigen::Matrix2f step{{1, 1}, {0, 1}};
  const Eigen::Matrix2f noise = Eigen::Matrix2f{{0.25, 0.5}, {0.5, 1}} * 0x1p-20F;  // of rank 1
  cj::MultivariateNormal<float, 2> state{{0, 0}, 1e10F * Eigen::Matrix2f::Identity()};
  for (int i = 0; i < 1'000'000; ++i) {
    state = cj::posterior<L>(cj::affine(state, step, Eigen::Vector2f::Zero(), noise),
                             {0, Eigen::RowVector2f{1, 0}, 1});
  }
  // Kalata's gain for a tracking index of 2^-10.
  const Wide index = 0x1p-10L;
  const Wide gain =
      (-index * index - 8 * index + (index + 4) * std::sqrt(index * index + 8 * index)) / 8;
  check_relative("the variance of the position", state.covariance()(0, 0), gain, 1e-5L);
  CHECK_NOTHROW(cj::MultivariateNormal{state.mean(), state.covariance()});
}

}  // namespace support

// Every way to write a distribution: what is deduced, and that each parameter lands in its place.
#include <array>
#include <concepts>
#include <vector>

#include "support/checks.hpp"
#include "support/instances.hpp"

namespace support {
namespace {

template <class Expected, class Got>
constexpr bool is(const Got& /*value*/) {
  return std::same_as<Expected, Got>;
}

}  // namespace

TEST_CASE("Real is deduced, and is double where only integers are given") {
  CHECK(is<cj::Bernoulli<double>>(cj::Bernoulli{1}));
  CHECK(is<cj::Bernoulli<float>>(cj::Bernoulli{0.5F}));
  CHECK(is<cj::Beta<double>>(cj::Beta{2, 2}));
  CHECK(is<cj::Beta<float>>(cj::Beta{2.0F, 2}));
  CHECK(is<cj::Beta<long double>>(cj::Beta{2.0, 2.0L}));
  CHECK(is<cj::Normal<double>>(cj::Normal{0, cj::Variance{1}}));
  CHECK(is<cj::Normal<float>>(cj::Normal{0.0F, cj::StdDev{1.0F}}));
  CHECK(is<cj::Gamma<double>>(cj::Gamma{2, cj::Rate{3}}));
  CHECK(is<cj::Gamma<float>>(cj::Gamma{2.0F, cj::Scale{3.0F}}));
  CHECK(is<cj::InvGamma<double>>(cj::InvGamma{2, 3}));
  CHECK(is<cj::StudentT<double>>(cj::StudentT{3, 0, 1}));
  CHECK(is<cj::NormInvGamma<double>>(cj::NormInvGamma{2, 2, 1, 0}));
  CHECK(is<cj::NormInvGamma<float>>(cj::NormInvGamma{2.0F, 2.0F, 1.0F, 0.0F}));
}

TEST_CASE("D is deduced where the argument's type has a size") {
  const Eigen::Vector2f half{0.5F, 0.5F};
  const Eigen::Matrix2f identity = Eigen::Matrix2f::Identity();
  CHECK(is<cj::Categorical<float, 2>>(cj::Categorical{half}));
  CHECK(is<cj::Dirichlet<float, 2>>(cj::Dirichlet{2 * half}));
  CHECK(is<cj::Dirichlet<double>>(cj::Dirichlet{std::vector{1, 2}}));
  CHECK(is<cj::Dirichlet<double>>(cj::Dirichlet{{1, 2}}));
  CHECK(is<cj::MultivariateBernoulli<float, 2>>(cj::MultivariateBernoulli{half}));
  CHECK(is<cj::IndependentBeta<float, 2>>(cj::IndependentBeta{half, half}));
  CHECK(is<cj::MultivariateNormal<float, 2>>(cj::MultivariateNormal{half, identity}));
  CHECK(is<cj::MultivariateStudentT<float, 2>>(cj::MultivariateStudentT{3, half, identity}));
  CHECK(is<cj::Wishart<float, 2>>(cj::Wishart{3, identity}));
  CHECK(is<cj::InvWishart<float, 2>>(cj::InvWishart{3, identity}));
  CHECK(is<cj::NormInvWishart<float, 2>>(cj::NormInvWishart{3, identity, 1, half}));
  CHECK(is<cj::NormInvWishart<double>>(cj::NormInvWishart{3, {{1, 0}, {0, 1}}, 1, {0, 0}}));
}

TEST_CASE("The same is deduced from temporaries and from variables") {
  Eigen::Vector2f half{0.5F, 0.5F};
  Eigen::Matrix2f identity = Eigen::Matrix2f::Identity();
  CHECK(is<cj::MultivariateNormal<float, 2>>(cj::MultivariateNormal{half, identity}));
  CHECK(is<cj::MultivariateNormal<float, 2>>(cj::MultivariateNormal{2 * half, 2 * identity}));
  CHECK(is<cj::MultivariateStudentT<float, 2>>(cj::MultivariateStudentT{3, half, identity}));
  CHECK(is<cj::MultivariateStudentT<float, 2>>(cj::MultivariateStudentT{3, half, 2 * identity}));
  CHECK(is<cj::Wishart<float, 2>>(cj::Wishart{3, 2 * identity}));
  CHECK(is<cj::InvWishart<float, 2>>(cj::InvWishart{3, 2 * identity}));
  CHECK(is<cj::NormInvWishart<float, 2>>(cj::NormInvWishart{3, identity, 1, half}));
  CHECK(is<cj::NormInvWishart<float, 2>>(cj::NormInvWishart{3, 2 * identity, 1, 2 * half}));
}

TEST_CASE("A vector parameter may take any form") {
  const Eigen::MatrixXd x = matrix_of({1, 0, 0, 2, 2, 0, 3, 0, 3});
  const auto check = [](const auto& d) { check_near("alpha", flatten(d.alpha()), {1, 2, 3}, 0); };
  check(cj::Dirichlet{{1, 2.0, 3.0F}});
  check(cj::Dirichlet{std::vector{1, 2, 3}});
  check(cj::Dirichlet{std::array{1.0, 2.0, 3.0}});
  check(cj::Dirichlet{x.row(0)});
  check(cj::Dirichlet{x.diagonal()});
  check(cj::Dirichlet{Eigen::Array3d{0, 1, 2} + 1});
  check(cj::Dirichlet<double, 3>{{1, 2, 3}});
  check(cj::Dirichlet<float>{vector_of({1, 2, 3})});
  check_invalid_argument([&] { cj::Dirichlet{x}; });
}

TEST_CASE("A matrix parameter may take any form") {
  const auto check = [](const auto& d) {
    check_near("scale", flatten(d.scale()), {4, 2, 2, 5}, 0);
  };
  const Eigen::Matrix2d factor{{2, 0}, {1, 2}};
  check(cj::Wishart{3, {{4, 2}, {2, 5.0}}});
  check(cj::Wishart{3, std::vector<std::vector<int>>{{4, 2}, {2, 5}}});
  check(cj::Wishart{3, std::array<std::array<double, 2>, 2>{{{4, 2}, {2, 5}}}});
  check(cj::Wishart{3, factor * factor.transpose()});
  check(cj::Wishart{3, Eigen::Matrix<int, 2, 2, Eigen::RowMajor>{{4, 2}, {2, 5}}});
  check(cj::Wishart{3, matrix_of({0, 0, 0, 0, 4, 2, 0, 2, 5}).bottomRightCorner(2, 2)});
  check_near("a diagonal", flatten(cj::Wishart<>{3, vector_of({4, 5}).asDiagonal()}.scale()),
             {4, 0, 0, 5}, 0);
}

TEST_CASE("One value may take any form") {
  const cj::MultivariateNormal normal{{1, 2}, {{4, 0}, {0, 1}}};
  const Eigen::MatrixXd x = matrix_of({3, 0, 5, 0});
  check_near("mahalanobis_squared",
             flatten(normal.mahalanobis_squared({3, 5}), normal.mahalanobis_squared(x.row(0)),
                     normal.mahalanobis_squared(std::vector{3, 5}),
                     normal.mahalanobis_squared(Eigen::Vector2f{1.5F, 2.5F} * 2)),
             Point(4, 10), 1e-15L);
  check_near("log_pdf", flatten(normal.log_pdf({3, 5}), normal.log_pdf(x.row(0))),
             Point(2, -5 - std::log(4 * std::numbers::pi_v<Wide>)), 1e-15L);

  const cj::Categorical die{{0.125, 0.5, 0.375}};
  check_near(
      "labels",
      flatten(die.pdf(2), die.pdf(2.0), die.pdf(std::size_t{2}), die.pdf(cj::OneHot{{0, 0, 1}}),
              die.pdf(cj::OneHot{std::vector{false, false, true}}),
              die.pdf(cj::OneHot{Eigen::RowVector3f{0, 0, 1}})),
      Point(6, 0.375), 1e-15L);
  check_near("true", cj::Bernoulli{0.25}.pdf(true), 0.25, 1e-15L);
}

TEST_CASE("Each parameter has an accessor of its name") {
  const auto check = [](const Point& got, const Point& expected) {
    check_near("parameters", got, expected, 1e-15L);
  };
  const cj::Beta beta{2, 3};
  check(flatten(cj::Bernoulli{0.25}.p(), beta.alpha(), beta.beta()), {0.25, 2, 3});
  for (const auto& d : {cj::Normal{1, cj::Variance{9}}, cj::Normal{1, cj::StdDev{3}}}) {
    check(flatten(d.mean(), d.variance(), d.stddev()), {1, 9, 3});
  }
  for (const auto& d : {cj::Gamma{3, cj::Rate{4}}, cj::Gamma{3, cj::Scale{0.25}}}) {
    check(flatten(d.shape(), d.rate(), d.scale()), {3, 4, 0.25});
  }
  const cj::InvGamma inv_gamma{2, 3};
  const cj::StudentT t{4, 5, 6};
  check(flatten(inv_gamma.shape(), inv_gamma.scale(), t.dof(), t.location(), t.scale()),
        {2, 3, 4, 5, 6});
  const cj::NormInvGamma nig{1, 2, 3, 4};
  check(flatten(nig.alpha(), nig.beta(), nig.gamma(), nig.delta()), {1, 2, 3, 4});
  const cj::IndependentBeta betas{{1, 2}, {3, 4}};
  check(flatten(betas.alpha(), betas.beta(), cj::MultivariateBernoulli{{0, 1}}.p()),
        {1, 2, 3, 4, 0, 1});
  const cj::MultivariateStudentT ts{7, {1, 2}, {{4, 3}, {3, 5}}};
  check(flatten(ts.dof(), ts.location(), ts.shape()), {7, 1, 2, 4, 3, 3, 5});
  const cj::InvWishart inv_wishart{7, {{4, 3}, {3, 5}}};
  check(flatten(inv_wishart.dof(), inv_wishart.scale(), cj::Wishart{6, {{2}}}.dof()),
        {7, 4, 3, 3, 5, 6});
  const cj::NormInvWishart niw{7, {{4, 3}, {3, 5}}, 6, {1, 2}};
  check(flatten(niw.alpha(), niw.psi(), niw.gamma(), niw.delta()), {7, 4, 3, 3, 5, 6, 1, 2});
}

TEST_CASE("Named constructors") {
  using Categorical = cj::Categorical<>;
  check_near("from_weights", flatten(Categorical::from_weights({1, 0, 3}).probabilities()),
             {0.25, 0, 0.75}, 1e-16L);
  check_near("huge weights", flatten(Categorical::from_weights({1e308, 1e308}).probabilities()),
             {0.5, 0.5}, 1e-16L);
  for (const double offset : {-2000.0, 2000.0}) {
    const auto d = Categorical::from_log_weights({offset, -infinity, offset + std::log(3.0)});
    check_near("from_log_weights", flatten(d.probabilities()), {0.25, 0, 0.75}, 1e-13L);
  }
  check_near("symmetric", flatten(cj::Dirichlet<>::symmetric(3, 0.5).alpha()), Point(3, 0.5), 0);

  using Normal = cj::MultivariateNormal<>;
  for (const Normal& d : {Normal::from_cholesky({1, 2}, {{2, 0}, {1, 2}}),
                          Normal::from_precision({1, 2}, {{0.3125, -0.125}, {-0.125, 0.25}})}) {
    check_near("mean and covariance", flatten(d.mean(), d.covariance()), {1, 2, 4, 2, 2, 5},
               1e-15L);
    check_near("its factor", d.mahalanobis_squared({3, 5}), 2, 1e-15L);
  }
}

TEST_CASE("A likelihood is deduced from one value of its prior") {
  CHECK(cj::Normal{cj::MeanVariance<float>{1, 2}} == cj::Normal{1.0F, cj::Variance{2.0F}});
  const cj::MeanCovariance<double, 2> value{{1, 2}, Eigen::Matrix2d{{4, 3}, {3, 5}}};
  CHECK(cj::MultivariateNormal{value} == cj::MultivariateNormal{value.mu, value.sigma});
}

TEST_CASE("A distribution prints its name and its parameters on one line") {
  CHECK(printed(cj::Beta{2, 3.5}) == "Beta(alpha=2, beta=3.5)");
  CHECK(printed(cj::MultivariateNormal{{1, 2}, {{4, 3}, {3, 5}}}) ==
        "MultivariateNormal(mean=[1, 2], covariance=[[4, 3], [3, 5]])");
}

TEST_CASE("Distributions of different sizes are unequal, and can be assigned") {
  cj::Dirichlet d{{1, 2}};
  const cj::Dirichlet longer{{1, 2, 3}};
  CHECK(d != longer);
  d = longer;
  CHECK(d == longer);
}

}  // namespace support

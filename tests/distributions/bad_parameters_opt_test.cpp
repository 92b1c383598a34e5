// Every constructor refuses every bad parameter, and says which, what it was and what it must be.
#include <array>
#include <functional>
#include <string>
#include <vector>

#include "support/bad_input.hpp"
#include "support/instances.hpp"

namespace support {
namespace {

struct Parameter {
  std::string name;
  Point good;
  Point bad_entries{};  // Besides NaN and the infinities, which no parameter takes.
  Points bad_wholes{};
};

Parameter finite(const std::string& name, const Point& good = {1}) { return {name, good}; }
Parameter positive(const std::string& name, const Point& good = {3}) {
  return {name, good, {0, -1.5}};
}
Parameter probability(const std::string& name, const Point& good) {
  return {name, good, {-0.25, 1.5}};
}
Parameter dof_above_one(const std::string& name) { return {name, {7}, {1, 0.5, -1.5}}; }
Parameter covariance(const std::string& name) {
  return {
      name, {4, 3, 3, 5}, {}, {{1, 2, 2, 1}, {1, 1, 1, 1}, {-4, 0, 0, -5}, {0.8, 0.1, 0.2, 1.4}}};
}

struct Arguments {
  Points points;

  [[nodiscard]] double real(std::size_t i) const { return unflatten<double>(points[i]); }
  [[nodiscard]] Eigen::VectorXd vector(std::size_t i) const { return vector_of(points[i]); }
  [[nodiscard]] Eigen::MatrixXd matrix(std::size_t i) const { return matrix_of(points[i]); }
};

using Constructor = void (*)(const Arguments&);

void check_refusals(const std::string& distribution, const std::vector<Parameter>& parameters,
                    Constructor construct) {
  Arguments good;
  for (const Parameter& parameter : parameters) good.points.push_back(parameter.good);
  INFO(distribution);
  CHECK_NOTHROW(construct(good));
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    const auto check_refused = [&](const Point& bad, const std::string& value) {
      INFO(parameter.name << " = " << Catch::Detail::stringify(bad));
      Arguments arguments = good;
      arguments.points[i] = bad;
      check_domain_error([&] { construct(arguments); },
                         {distribution, parameter.name, value, "must"});
    };
    Point entries = parameter.bad_entries;
    entries.insert(entries.end(), {not_a_number, infinity, -infinity});
    for (const Wide entry : entries) {
      for (const Point& bad : with_each_entry(parameter.good, entry)) {
        check_refused(bad, printed(entry));
      }
    }
    for (const Point& bad : parameter.bad_wholes) check_refused(bad, "");
  }
}

using A = const Arguments&;

}  // namespace

TEST_CASE("Scalar distributions refuse bad parameters") {
  check_refusals("Bernoulli", {probability("p", {0.5})}, [](A a) { cj::Bernoulli{a.real(0)}; });
  check_refusals("Beta", {positive("alpha"), positive("beta")},
                 [](A a) { cj::Beta{a.real(0), a.real(1)}; });
  check_refusals("Normal", {finite("mean"), positive("variance")},
                 [](A a) { cj::Normal{a.real(0), cj::Variance{a.real(1)}}; });
  check_refusals("Normal", {finite("mean"), positive("stddev")},
                 [](A a) { cj::Normal{a.real(0), cj::StdDev{a.real(1)}}; });
  check_refusals("Gamma", {positive("shape"), positive("rate")},
                 [](A a) { cj::Gamma{a.real(0), cj::Rate{a.real(1)}}; });
  check_refusals("Gamma", {positive("shape"), positive("scale")},
                 [](A a) { cj::Gamma{a.real(0), cj::Scale{a.real(1)}}; });
  check_refusals("InvGamma", {positive("shape"), positive("scale")},
                 [](A a) { cj::InvGamma{a.real(0), a.real(1)}; });
  check_refusals("StudentT", {positive("dof"), finite("location"), positive("scale")},
                 [](A a) { cj::StudentT{a.real(0), a.real(1), a.real(2)}; });
  check_refusals("NormInvGamma",
                 {positive("alpha"), positive("beta"), positive("gamma"), finite("delta")},
                 [](A a) { cj::NormInvGamma{a.real(0), a.real(1), a.real(2), a.real(3)}; });
}

TEST_CASE("Categorical refuses bad probabilities and weights") {
  check_refusals("Categorical",
                 {{"probabilities", {0.25, 0.75}, {-0.25}, {{0.5, 0.49}, {0.5, 0.51}, {0, 0}}}},
                 [](A a) { cj::Categorical{a.vector(0)}; });
  check_refusals("Categorical", {{"weights", {1, 2}, {-1.5}, {{0, 0}}}},
                 [](A a) { (void)cj::Categorical<>::from_weights(a.vector(0)); });
  for (const Point& bad : Points{{0, not_a_number}, {infinity, 0}, {-infinity, -infinity}}) {
    check_domain_error([&] { (void)cj::Categorical<>::from_log_weights(vector_of(bad)); },
                       {"Categorical", "weights"});
  }
}

TEST_CASE("Vector distributions refuse bad parameters") {
  using Normal = cj::MultivariateNormal<>;
  check_refusals("Dirichlet", {positive("alpha", {1, 2, 3})},
                 [](A a) { cj::Dirichlet{a.vector(0)}; });
  check_refusals("Dirichlet", {positive("alpha")},
                 [](A a) { (void)cj::Dirichlet<>::symmetric(3, a.real(0)); });
  check_refusals("MultivariateBernoulli", {probability("p", {0, 0.5, 1})},
                 [](A a) { cj::MultivariateBernoulli{a.vector(0)}; });
  check_refusals("IndependentBeta", {positive("alpha", {1, 2}), positive("beta", {3, 4})},
                 [](A a) { cj::IndependentBeta{a.vector(0), a.vector(1)}; });
  check_refusals("MultivariateNormal", {finite("mean", {1, 2}), covariance("covariance")},
                 [](A a) { Normal{a.vector(0), a.matrix(1)}; });
  check_refusals("MultivariateNormal", {finite("mean", {1, 2}), covariance("precision")},
                 [](A a) { (void)Normal::from_precision(a.vector(0), a.matrix(1)); });
  check_refusals("MultivariateStudentT",
                 {positive("dof"), finite("location", {1, 2}), covariance("shape")},
                 [](A a) { cj::MultivariateStudentT{a.real(0), a.vector(1), a.matrix(2)}; });
  for (const Point& bad : Points{{1, 0, 0, 0}, {1, not_a_number, 0, 1}, {infinity, 0, 0, 1}}) {
    check_domain_error([&] { (void)Normal::from_cholesky(vector_of({1, 2}), matrix_of(bad)); },
                       {"MultivariateNormal"});
  }
}

TEST_CASE("Matrix distributions refuse bad parameters") {
  check_refusals("Wishart", {dof_above_one("dof"), covariance("scale")},
                 [](A a) { cj::Wishart{a.real(0), a.matrix(1)}; });
  check_refusals("InvWishart", {dof_above_one("dof"), covariance("scale")},
                 [](A a) { cj::InvWishart{a.real(0), a.matrix(1)}; });
  check_refusals(
      "NormInvWishart",
      {dof_above_one("alpha"), covariance("psi"), positive("gamma"), finite("delta", {1, 2})},
      [](A a) { cj::NormInvWishart{a.real(0), a.matrix(1), a.real(2), a.vector(3)}; });
}

TEST_CASE("A parameter that its type cannot hold is refused") {
  check_domain_error([] { cj::Normal<float>{0, cj::Variance{1e60}}; }, {"Normal"});
  check_domain_error([] { cj::Gamma<float>{1, cj::Rate{1e-60}}; }, {"Gamma"});
  check_domain_error([] { cj::Dirichlet<float>{std::vector{1.0, 1e60}}; }, {"Dirichlet"});
}

TEST_CASE("Parameters whose sizes disagree are refused, with both sizes") {
  using Normal = cj::MultivariateNormal<>;
  const auto two = vector_of({0.5, 0.5});
  const auto three = vector_of({0.25, 0.25, 0.5});
  const auto square = matrix_of({4, 3, 3, 5});
  const Eigen::MatrixXd oblong = Eigen::MatrixXd::Identity(2, 3);
  const std::vector<Action> mistakes{
      [&] { cj::IndependentBeta{two, three}; },
      [&] { Normal{three, square}; },
      [&] { Normal{two, oblong}; },
      [&] { (void)Normal::from_precision(three, square); },
      [&] { (void)Normal::from_cholesky(three, matrix_of({1, 0, 0, 1})); },
      [&] { Normal{{0, 0}, {{1, 0}, {0, 1, 0}}}; },
      [&] { cj::MultivariateStudentT{4.0, three, square}; },
      [&] { cj::Wishart{7.0, oblong}; },
      [&] { cj::InvWishart{7.0, oblong}; },
      [&] { cj::NormInvWishart{7.0, square, 1.0, three}; },
      [&] { cj::Categorical<double, 3>{two}; },
      [&] { cj::Dirichlet<double, 2>{std::vector{1.0, 2.0, 3.0}}; },
      [&] { (void)cj::Dirichlet<double, 2>::symmetric(3, 1.0); },
      [&] { cj::MultivariateBernoulli<double, 2>{three}; },
      [&] { cj::MultivariateNormal<double, 3>{three, square}; },
      [&] { cj::Wishart<double, 3>{7.0, square}; }};
  for (std::size_t i = 0; i < mistakes.size(); ++i) {
    INFO("mistake " << i);
    check_invalid_argument(mistakes[i], {"2", "3"});
  }
}

TEST_CASE("Parameters of no size are refused") {
  const Eigen::VectorXd none;
  const Eigen::MatrixXd nothing;
  CHECK_THROWS_AS(cj::Categorical{none}, std::logic_error);
  CHECK_THROWS_AS(cj::Categorical<>::from_weights(none), std::logic_error);
  CHECK_THROWS_AS(cj::Categorical<>::from_log_weights(none), std::logic_error);
  CHECK_THROWS_AS(cj::Dirichlet{none}, std::logic_error);
  CHECK_THROWS_AS(cj::Dirichlet<>::symmetric(-1, 1.0), std::logic_error);
  CHECK_THROWS_AS(cj::MultivariateNormal(none, nothing), std::logic_error);
  CHECK_THROWS_AS(cj::Wishart(7.0, nothing), std::logic_error);
}

TEST_CASE("What is right only to float precision is accepted") {
  const std::vector<float> many(5000, 1.0F / 5000);
  check_relative("float", cj::Categorical<float>{many}.pdf(4999), 2e-4L, 1e-6L);
  check_relative("double", cj::Categorical<double>{many}.pdf(4999), 2e-4L, 1e-6L);
  check_near("tenths", cj::Categorical{vector_of({0.1F, 0.2F, 0.7F})}.pdf(2), 0.7L, 1e-7L);

  const auto skewed = matrix_of({4, 3, std::nextafter(3.0F, 4.0F), 5});
  const auto mean = vector_of({0, 0});
  for (const Eigen::MatrixXd& kept :
       {Eigen::MatrixXd{cj::MultivariateNormal{mean, skewed}.covariance()},
        Eigen::MatrixXd{cj::MultivariateStudentT{4.0, mean, skewed}.shape()},
        Eigen::MatrixXd{cj::Wishart{7.0, skewed}.scale()},
        Eigen::MatrixXd{cj::InvWishart{7.0, skewed}.scale()},
        Eigen::MatrixXd{cj::NormInvWishart{7.0, skewed, 1.0, mean}.psi()}}) {
    check_near("the matrix", flatten(kept), {4, 3, 3, 5}, 1e-7L);
    CHECK(kept(0, 1) == kept(1, 0));
  }
}

}  // namespace support

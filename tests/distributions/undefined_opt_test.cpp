// Moments that diverge or are undefined, modes at an edge or not unique, and bad arguments to the
// cdf and the quantile.
#include <cmath>
#include <vector>

#include "support/bad_input.hpp"
#include "support/instances.hpp"

namespace support {
namespace {

void check_all_undefined(const std::vector<Action>& questions) {
  for (std::size_t i = 0; i < questions.size(); ++i) {
    INFO("question " << i);
    check_domain_error(questions[i]);
  }
}

template <class Distribution>
Point tails_at(const Distribution& d, double x) {
  return flatten(d.cdf(x), d.survival(x), d.log_cdf(x), d.log_survival(x));
}

template <class Distribution>
void check_edges(const Distribution& d, double lowest, double highest) {
  INFO(d);
  for (const double below : {lowest - 0.5, -infinity}) {
    check_near("below the support", tails_at(d, below), {0, 1, -infinity, 0}, 0);
  }
  for (const double above : {highest, highest + 0.5, infinity}) {
    check_near("above the support", tails_at(d, above), {1, 0, 0, -infinity}, 0);
  }
  for (const Wide tail : tails_at(d, not_a_number)) CHECK(std::isnan(tail));
  check_near("the end quantiles", flatten(d.quantile(0.0), d.quantile(1.0)), {lowest, highest}, 0);
  for (const double level : {-0.25, 1.5, infinity, not_a_number}) {
    check_domain_error([&] { (void)d.quantile(level); }, {printed(level)});
  }
  CHECK_THROWS_AS(d.raw_moment(-1), std::logic_error);
  CHECK_THROWS_AS(d.central_moment(-1), std::logic_error);
}

cj::StudentT<> t(double dof) { return {dof, 1.0, 2.0}; }

}  // namespace

TEST_CASE("The cdf and the quantile at and beyond the ends of the support") {
  check_edges(cj::Bernoulli{0.25}, 0, 1);
  check_edges(cj::Categorical{vector_of({0.1, 0.2, 0.7})}, 0, 2);
  check_edges(cj::Beta{0.5, 3.0}, 0, 1);
  check_edges(cj::Normal{1.0, cj::Variance{2.0}}, -infinity, infinity);
  check_edges(cj::Gamma{0.5, cj::Rate{2.0}}, 0, infinity);
  check_edges(cj::InvGamma{3.0, 2.0}, 0, infinity);
  check_edges(t(3), -infinity, infinity);
}

TEST_CASE("A moment that diverges is infinite") {
  const auto zero = vector_of({0, 0});
  const auto psi = matrix_of({4, 3, 3, 5});
  const Point moments = flatten(
      t(2).variance(), t(1.5).variance(), t(4).excess_kurtosis(), t(3).raw_moment(4),
      t(4).central_moment(4), cj::InvGamma{1.0, 2.0}.mean(), cj::InvGamma{0.5, 2.0}.mean(),
      cj::InvGamma{2.0, 2.0}.variance(), cj::InvGamma{3.0, 2.0}.skewness(),
      cj::InvGamma{4.0, 2.0}.excess_kurtosis(), cj::InvGamma{2.5, 2.0}.raw_moment(3),
      cj::InvGamma{2.5, 2.0}.central_moment(3), cj::NormInvGamma{1.0, 2.0, 1.0, 0.0}.mean().sigma2,
      cj::NormInvGamma{1.0, 2.0, 1.0, 0.0}.variance().mu,
      cj::NormInvGamma{2.0, 2.0, 1.0, 0.0}.variance().sigma2,
      cj::MultivariateStudentT{2.0, zero, psi}.variance(), cj::InvWishart{5.0, psi}.variance(),
      cj::InvWishart{3.0, psi}.mean()(0, 0),
      cj::NormInvWishart{5.0, psi, 1.0, zero}.variance().sigma);
  check_near("moments", moments, Point(moments.size(), infinity), 0);
}

TEST_CASE("A moment that is undefined is an error") {
  const auto zero = vector_of({0, 0});
  const auto psi = matrix_of({4, 3, 3, 5});
  check_all_undefined(
      {[] { (void)t(1).mean(); }, [] { (void)t(1).variance(); }, [] { (void)t(0.5).moments(); },
       [] { (void)t(3).skewness(); }, [] { (void)t(2).excess_kurtosis(); },
       [] { (void)t(3).raw_moment(3); }, [] { (void)t(3).central_moment(3); },
       [] { (void)cj::InvGamma{2.0, 2.0}.skewness(); }, [] { (void)cj::Bernoulli{0.0}.skewness(); },
       [] { (void)cj::Bernoulli{1.0}.excess_kurtosis(); },
       [] { (void)cj::Categorical{vector_of({0, 1})}.skewness(); },
       [] { (void)cj::NormInvGamma{0.5, 2.0, 1.0, 0.0}.mean(); },
       [&] { (void)cj::MultivariateStudentT{1.0, zero, psi}.mean(); },
       [&] { (void)cj::MultivariateStudentT{1.0, zero, psi}.covariance(); },
       [&] { (void)cj::NormInvWishart{2.0, psi, 1.0, zero}.mean(); }});
}

TEST_CASE("A density with no single mode is an error") {
  check_all_undefined(
      {[] { (void)cj::Beta{1.0, 1.0}.mode(); }, [] { (void)cj::Beta{0.5, 0.25}.mode(); },
       [] { (void)cj::Dirichlet{vector_of({1, 1, 1})}.mode(); },
       [] { (void)cj::Dirichlet{vector_of({0.5, 0.5, 0.5})}.mode(); },
       [] { (void)cj::IndependentBeta{vector_of({2, 1}), vector_of({2, 1})}.mode(); },
       [] { (void)cj::Wishart{2.5, matrix_of({4, 3, 3, 5})}.mode(); }});
}

TEST_CASE("A mode may lie at an edge, and a discrete tie gives the lowest") {
  check_near("Beta",
             flatten(cj::Beta{1.0, 3.0}.mode(), cj::Beta{0.5, 1.0}.mode(),
                     cj::Beta{3.0, 1.0}.mode(), cj::Beta{2.0, 0.5}.mode()),
             {0, 0, 1, 1}, 0);
  CHECK(cj::Gamma{0.5, cj::Rate{2.0}}.mode() == 0);
  check_near("Dirichlet", flatten(cj::Dirichlet{vector_of({1, 2, 4})}.mode()), {0, 0.25, 0.75}, 0);
  check_near("Dirichlet as Beta", flatten(cj::Dirichlet{vector_of({0.5, 2})}.mode()), {0, 1}, 0);
  CHECK(cj::Bernoulli{0.5}.mode() == 0);
  CHECK(cj::Categorical{vector_of({0.25, 0.375, 0.375})}.mode() == 1);
  check_near("MultivariateBernoulli",
             flatten(cj::MultivariateBernoulli{vector_of({0.5, 0.75})}.mode()), {0, 1}, 0);
}

}  // namespace support

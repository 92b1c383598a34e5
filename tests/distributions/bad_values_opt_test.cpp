// Values outside the support, NaN, and values of the wrong size, one at a time and in batches.
#include <cmath>
#include <string>

#include "support/any_density.hpp"
#include "support/bad_input.hpp"
#include "support/instances.hpp"

namespace support {
namespace {

void check_all_give(const AnyDensity& density, const Point& good, const Points& bad, Wide result) {
  for (const Point& x : bad) {
    INFO(Catch::Detail::stringify(x));
    check_near_or_nan("log_pdf and pdf", {density.log_pdf(x), density.pdf(x)},
                      {result, std::exp(result)}, 0);
  }
  const Wide of_good = density.log_pdf(good);
  REQUIRE(std::isfinite(of_good));
  at_each_position(good, bad, [&](const Points& batch, std::size_t position) {
    Point expected(batch.size(), of_good);
    expected[position] = result;
    check_batch_calls(density, batch, expected, 1e-5L, std::isnan(result));
  });
}

void check_values(const AnyDensity& density, const Point& good, const Points& outside) {
  const Points impossible = outside + with_infinities(good);
  const Points missing = with_each_entry(good, not_a_number);
  check_all_give(density, good, impossible, -infinity);
  check_all_give(density, good, missing, not_a_number);
  on_every_target([&] {
    CHECK(std::isnan(density.log_likelihood({impossible.front(), good, missing.front()})));
    CHECK(std::isnan(density.log_likelihood({missing.front(), good, impossible.front()})));
    // Two bad factors must not cancel in a product.
    CHECK(density.log_likelihood(Points(64, impossible.front())) == -infinity);
  });
  for (const std::size_t room : {6U, 8U}) {
    check_invalid_argument([&] { (void)density.log_pdf_into(Points(7, good), room); },
                           {"7", std::to_string(room)});
  }
}

void check_wrong_size(const AnyDensity& density, const Point& x, const Words& sizes) {
  check_invalid_argument([&] { (void)density.log_pdf(x); }, sizes);
  check_invalid_argument([&] { (void)density.pdf(x); }, sizes);
  check_invalid_argument([&] { (void)density.log_pdf_each(Points(7, x)); }, sizes);
  check_invalid_argument([&] { (void)density.log_pdf_into(Points(7, x), 7); }, sizes);
  check_invalid_argument([&] { (void)density.log_likelihood(Points(7, x)); }, sizes);
}

void check_vectors(const AnyDensity& density, const Point& good, const Points& outside) {
  check_values(density, good, outside);
  check_wrong_size(density, {0.5, 0.5}, {"2", "3"});
  check_wrong_size(density, {0.25, 0.25, 0.25, 0.25}, {"4", "3"});
}

void check_matrices(const AnyDensity& density) {
  check_values(density, {2, -0.5, -0.5, 1},
               {{1, 2, 2, 1}, {-2, 0, 0, -1}, {2, 0.5, -0.5, 1}, {0, 0, 0, -1}});
  check_wrong_size(density, {1, 0, 0, 0, 1, 0, 0, 0, 1}, {"2", "3"});
}

template <class Distribution, class... Parameters>
DensityOf<Distribution> density(const Parameters&... parameters) {
  return DensityOf{make<Distribution>(unchanged, parameters...)};
}

}  // namespace

TEMPLATE_TEST_CASE("Bad values of scalar distributions", "", float, double) {
  using Real = TestType;
  SECTION("Bernoulli") {
    check_values(density<cj::Bernoulli<Real>>(0.25), {1}, {{2}, {0.5}, {-1}});
  }
  SECTION("Categorical") {
    check_values(density<cj::Categorical<Real>>(vector_of({0.25, 0.5, 0.25})), {2},
                 {{-1}, {3}, {1.5}, {-0.5}, {0x1p32}, {1e30}});
  }
  SECTION("Beta") {
    for (const double shape : {0.5, 1.0, 3.0, 400.0}) {
      check_values(density<cj::Beta<Real>>(shape, shape), {0.5}, {{-0.25}, {1.5}, {-1e-30}});
    }
  }
  SECTION("Normal") { check_values(density<cj::Normal<Real>>(1.0, cj::Variance{2.0}), {0.5}, {}); }
  SECTION("Gamma") {
    for (const double shape : {0.5, 1.0, 3.0, 400.0}) {
      check_values(density<cj::Gamma<Real>>(shape, cj::Rate{shape}), {1}, {{-1}, {-1e-30}});
    }
  }
  SECTION("InvGamma") { check_values(density<cj::InvGamma<Real>>(3.0, 2.0), {0.5}, {{-1}, {0}}); }
  SECTION("StudentT") { check_values(density<cj::StudentT<Real>>(3.0, 1.0, 2.0), {0.5}, {}); }
  SECTION("NormInvGamma") {
    check_values(density<cj::NormInvGamma<Real>>(3.0, 2.0, 1.0, 0.0), {0.5, 2}, {{1, -1}, {0, 0}});
  }
}

TEMPLATE_TEST_CASE("Bad values of vector distributions", "", float, double) {
  using Real = TestType;
  const auto shapes = vector_of({0.5, 1, 3});
  const auto covariance = matrix_of({4, 1, 0, 1, 5, 2, 0, 2, 6});
  SECTION("Dirichlet") {
    check_vectors(density<cj::Dirichlet<Real>>(shapes), {0.25, 0.25, 0.5},
                  {{-0.25, 0.75, 0.5}, {0.75, -0.25, 0.5}, {0.5, 0.5, 0.5}, {0.25, 0.25, 0.49}});
  }
  SECTION("MultivariateBernoulli") {
    check_vectors(density<cj::MultivariateBernoulli<Real>>(vector_of({0.25, 0.5, 0.75})), {1, 0, 1},
                  {{2, 0, 1}, {1, 0.5, 1}, {1, 0, -1}});
  }
  SECTION("IndependentBeta") {
    check_vectors(density<cj::IndependentBeta<Real>>(shapes, shapes), {0.25, 0.5, 0.75},
                  {{-1, 0.5, 0.5}, {0.5, 2, 0.5}, {0, 0.5, 2}});
  }
  SECTION("MultivariateNormal") {
    check_vectors(density<cj::MultivariateNormal<Real>>(shapes, covariance), {1, 2, 3},
                  {{infinity, infinity, -infinity}});
  }
  SECTION("MultivariateStudentT") {
    check_vectors(density<cj::MultivariateStudentT<Real>>(4.0, shapes, covariance), {1, 2, 3},
                  {{infinity, infinity, -infinity}});
  }
}

TEST_CASE("Bad values of matrix distributions") {
  const auto psi = matrix_of({4, 3, 3, 5});
  SECTION("Wishart") { check_matrices(density<cj::Wishart<>>(7.0, psi)); }
  SECTION("InvWishart") { check_matrices(density<cj::InvWishart<>>(7.0, psi)); }
  SECTION("NormInvWishart") {
    const auto niw = density<cj::NormInvWishart<>>(7.0, psi, 2.0, vector_of({1, 2}));
    check_values(niw, {0, 1, 2, -0.5, -0.5, 1}, {{0, 1, 1, 2, 2, 1}, {0, 1, 2, 0.5, -0.5, 1}});
    check_wrong_size(niw, {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, {"2", "3"});
  }
}

TEST_CASE("A fixed size refuses a dynamic value of another size") {
  const auto normal = density<cj::MultivariateNormal<double, 3>>(
      vector_of({1, 2, 3}), matrix_of({1, 0, 0, 0, 1, 0, 0, 0, 1}));
  check_vectors(normal, {1, 2, 3}, {});
}

TEST_CASE("Integer values outside the support are not truncated into it") {
  const cj::Bernoulli coin{0.25};
  const cj::Categorical die{{0.25, 0.5, 0.25}};
  for (const long long x : {-1LL, 256LL, 1LL << 32U, (1LL << 32U) + 1}) {
    CHECK(coin.log_pdf(x) == -infinity);
    CHECK(die.log_pdf(x) == -infinity);
  }
}

}  // namespace support

#include "support/distribution_suite.hpp"

namespace support {
namespace {

// Every way to share some trials among three labels.
Grid shares_of(int trials) {
  Grid grid = labels(trials + 1) * labels(trials + 1);
  std::erase_if(grid.nodes, [&](const Node& node) { return node.x[0] + node.x[1] > trials; });
  for (Node& node : grid.nodes) node.x.push_back(trials - node.x[0] - node.x[1]);
  return grid;
}

}  // namespace

TEST_CASE("Poisson obeys the laws") { check_laws<cj::Poisson>(labels(120), 12.5); }
TEST_CASE("Binomial obeys the laws") {
  check_laws<cj::Binomial>(labels(13), cj::Trials{12.0}, 0.625);
}
TEST_CASE("NegativeBinomial obeys the laws") {
  check_laws<cj::NegativeBinomial>(labels(200), 3.5, 0.375);
}
TEST_CASE("BetaBinomial obeys the laws") {
  check_laws<cj::BetaBinomial>(labels(21), cj::Trials{20.0}, 4.5, 2.0);
}
TEST_CASE("Exponential obeys the laws") {
  check_laws<cj::Exponential>(half_line({.reach = 4.6L}), 1.5);
}
TEST_CASE("Lomax obeys the laws") { check_laws<cj::Lomax>(half_line({.reach = 4.6L}), 9.5, 5.0); }

TEST_CASE("Multinomial obeys the laws") {
  check_types(EachPrecisionOrSize<cj::Multinomial, 3>{}, shares_of(12), cj::Trials{12.0},
              vector_of({0.125, 0.625, 0.25}));
}

TEST_CASE("DirichletMultinomial obeys the laws") {
  check_types(EachPrecisionOrSize<cj::DirichletMultinomial, 3>{}, shares_of(12), cj::Trials{12.0},
              vector_of({2.5, 4, 0.75}));
}

TEST_CASE("MultivariateNormInvGamma obeys the laws") {
  check_types(EachPrecisionOrSize<cj::MultivariateNormInvGamma, 1>{}, half_plane(), 7.5, 6.0,
              matrix_of({2.5}), matrix_of({0.25}));
}

TEST_CASE("Draws of counts and times are valid at extreme parameters") {
  const double size = GENERATE(1e-20, 1e-6, 1e-3, 1e12);
  check_extreme<cj::Poisson>(size);
  check_extreme<cj::NegativeBinomial>(size, 1e-3);
  check_extreme<cj::Exponential>(size);
  check_extreme<cj::Lomax>(size, 1e-3);
  check_extreme<cj::BetaBinomial>(cj::Trials{1e6}, size, 2 * size);
}

}  // namespace support

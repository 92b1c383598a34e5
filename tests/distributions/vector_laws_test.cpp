#include "support/distribution_suite.hpp"

namespace support {

TEST_CASE("Dirichlet obeys the laws") {
  check_laws<cj::Dirichlet, 3>(triangle(), vector_of({2.5, 4, 3}));
}

TEST_CASE("MultivariateBernoulli obeys the laws") {
  check_laws<cj::MultivariateBernoulli, 2>(labels(2) * labels(2), vector_of({0.375, 0.75}));
}

TEST_CASE("IndependentBeta obeys the laws") {
  check_laws<cj::IndependentBeta, 2>(unit_square(), vector_of({2.5, 4}), vector_of({3.5, 2.25}));
}

TEST_CASE("MultivariateNormal obeys the laws") {
  check_laws<cj::MultivariateNormal, 2>(plane(), vector_of({0.5, -0.25}),
                                        matrix_of({2, 0.5, 0.5, 1}));
}

TEST_CASE("MultivariateStudentT obeys the laws") {
  check_laws<cj::MultivariateStudentT, 2>(plane(), 13.0, vector_of({0.5, -0.25}),
                                          matrix_of({2, -0.5, -0.5, 1}));
}

TEST_CASE("Vector draws are valid at extreme parameters") {
  const double size = GENERATE(1e-20, 1e-6, 1e-3, 1e12);
  check_extreme<cj::Dirichlet, 3>(vector_of({size, size, size}));
  check_extreme<cj::Dirichlet, 3>(vector_of({size, 1e12, 1}));
  check_extreme<cj::IndependentBeta, 2>(vector_of({size, 1e12}), vector_of({size, size}));
  check_extreme<cj::MultivariateNormal, 2>(vector_of({1, 2}),
                                           matrix_of({size, 0.5, 0.5, 1 / size}));
  check_extreme<cj::MultivariateStudentT, 2>(size, vector_of({1, 2}), matrix_of({4, 3, 3, 5}));
}

}  // namespace support

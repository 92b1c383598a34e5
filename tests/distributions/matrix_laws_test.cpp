#include "support/distribution_suite.hpp"

namespace support {

TEST_CASE("Wishart obeys the laws") {
  check_laws<cj::Wishart, 2>(cone(), 24.5, matrix_of({0.046875, 0.0078125, 0.0078125, 0.0390625}));
}

TEST_CASE("InvWishart obeys the laws") {
  check_laws<cj::InvWishart, 2>(cone(), 24.5, matrix_of({24, 4, 4, 20}));
}

TEST_CASE("NormInvWishart obeys the laws") {
  check_laws<cj::NormInvWishart, 2>(means_over_cone(2.5, {0.5, -1}), 24.5,
                                    matrix_of({24, 4, 4, 20}), 2.5, vector_of({0.5, -1}));
}

TEST_CASE("Matrix draws are valid at extreme parameters") {
  const double dof = 1 + GENERATE(1e-6, 0.05, 1e12);
  const double unit = GENERATE(1e-6, 1e6);
  const auto scale = matrix_of({4 * unit, 3 * unit, 3 * unit, 5 * unit});
  check_extreme<cj::Wishart, 2>(dof, scale);
  check_extreme<cj::InvWishart, 2>(dof, scale);
  check_extreme<cj::NormInvWishart, 2>(dof, scale, unit, vector_of({1, 2}));
}

}  // namespace support

#include "support/pair_suite.hpp"

namespace support {

TEST_CASE("NormalKnownMean and InvGamma obey the laws") {
  check_pair_laws<cj::NormalKnownMean>(3.5, 6.0);
}
TEST_CASE("NormalKnownVariance and Normal obey the laws") {
  check_pair_laws<cj::NormalKnownVariance>(1.5, cj::Variance{2.0});
}

TEST_CASE("LinearGaussian and MultivariateNormal obey the laws") {
  check_pair_types(EachPrecisionOrSize<cj::LinearGaussian, 2>{}, vector_of({0.5, -1}),
                   matrix_of({4, 3, 3, 5}));
}

TEST_CASE("LinearRegression and MultivariateNormInvGamma obey the laws") {
  check_pair_types(EachPrecisionOrSize<cj::LinearRegression, 2>{}, 3.5, 6.0,
                   matrix_of({4, 3, 3, 5}), vector_of({0.5, -1}));
}

}  // namespace support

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

TEST_CASE("The laws of linear models hold under weak, strong and lopsided priors") {
  const Matrix<Wide> mild{{4, 3}, {3, 5}};
  const Matrix<Wide> lopsided{{1e-4, 0}, {0, 1e6}};
  check_other_priors<cj::NormalKnownMean<Wide>>({3.5, 6}, {{1e-6, 1e-6}, {1e9, 1e9}, {1e-6, 1e9}});
  check_other_priors<cj::NormalKnownVariance<Wide>>(
      {1.5, cj::Variance{2}}, {{0, cj::Variance{1e12}}, {9, cj::Variance{1e-9}}});
  check_other_priors<cj::LinearGaussian<Wide>>({{0.5, -1}, mild},
                                               {{{0, 0}, 1e6 * mild}, {{3, 4}, lopsided}});
  check_other_priors<cj::LinearRegression<Wide>>(
      {3.5, 6, mild, {0.5, -1}}, {{1e-6, 1e-6, 1e-4 * mild, {0, 0}}, {1e9, 1e9, lopsided, {3, 4}}});
}

}  // namespace support

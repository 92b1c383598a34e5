#include "support/pair_suite.hpp"

namespace support {

TEST_CASE("Bernoulli and Beta obey the laws") { check_pair_laws<cj::Bernoulli>(2.5, 4.0); }

TEST_CASE("Categorical and Dirichlet obey the laws") {
  check_pair_laws<cj::Categorical, 3>(vector_of({2.5, 4, 3}));
}

TEST_CASE("Normal and NormInvGamma obey the laws") {
  check_pair_laws<cj::Normal>(3.5, 6.0, 2.5, 0.25);
}

TEST_CASE("MultivariateNormal and NormInvWishart obey the laws") {
  check_pair_laws<cj::MultivariateNormal, 3>(7.5, matrix_of({4, 1, -1, 1, 5, 2, -1, 2, 6}), 2.5,
                                             vector_of({0.5, -1, 2}));
}

TEST_CASE("MultivariateBernoulli and IndependentBeta obey the laws") {
  check_pair_laws<cj::MultivariateBernoulli, 2>(vector_of({2.5, 4}), vector_of({3.5, 2.25}));
}

TEST_CASE("A draw from a very vague prior is a valid parameter") {
  const double tiny = GENERATE(1e-6, 1e-2);
  const auto tinies = vector_of({tiny, tiny, tiny});
  check_vague_prior(EveryPrecision<cj::Bernoulli>{}, tiny, tiny);
  check_vague_prior(EveryPrecisionAndSize<cj::Categorical, 3>{}, tinies);
  check_vague_prior(EveryPrecision<cj::Normal>{}, tiny, tiny, tiny, 0.0);
  check_vague_prior(EveryPrecisionAndSize<cj::MultivariateNormal, 3>{}, 2 + tiny,
                    matrix_of({4, 1, -1, 1, 5, 2, -1, 2, 6}), tiny, tinies);
  check_vague_prior(EveryPrecisionAndSize<cj::MultivariateBernoulli, 2>{}, vector_of({tiny, 1}),
                    vector_of({tiny, tiny}));
}

TEST_CASE("The laws hold under weak, strong and lopsided priors") {
  check_other_priors<cj::Bernoulli<Wide>>({2.5, 4}, {{1e-6, 1e-6}, {3e9, 5e9}, {1e9, 1e-6}});
  check_other_priors<cj::Categorical<Wide>>({2.5, 4, 3}, {{1e-6, 1e-6, 1e-6}, {1e-6, 1e9, 3}});
  check_other_priors<cj::Normal<Wide>>(
      {3.5, 6, 2.5, 0.25}, {{1e-6, 1e-6, 1e-6, 0}, {1e9, 1e9, 1e-6, 5}, {2, 1e-6, 1e9, -3}});
  const Matrix<Wide> psi{{4, 1}, {1, 5}};
  check_other_priors<cj::MultivariateNormal<Wide>>(
      {7.5, psi, 2.5, {0.5, -1}},
      {{1.001, 1e-3 * psi, 1e-6, {0, 0}}, {1e9, 1e9 * psi, 1e-6, {9, 9}}, {3, psi, 1e9, {-3, 4}}});
  check_other_priors<cj::MultivariateBernoulli<Wide>>({{2.5, 4}, {3.5, 2}},
                                                      {{{1e-6, 1e9}, {1e-6, 1e-6}}});
}

}  // namespace support

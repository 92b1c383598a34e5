#include "support/pair_suite.hpp"

namespace support {

TEST_CASE("Binomial and Beta obey the laws") { check_pair_laws<cj::Binomial>(2.5, 4.0); }
TEST_CASE("Poisson and Gamma obey the laws") { check_pair_laws<cj::Poisson>(3.5, cj::Rate{2.0}); }
TEST_CASE("Exponential and Gamma obey the laws") {
  check_pair_laws<cj::Exponential>(3.5, cj::Rate{2.0});
}

TEST_CASE("Multinomial and Dirichlet obey the laws") {
  check_pair_types(EachPrecisionOrSize<cj::Multinomial, 3>{}, vector_of({2.5, 4, 3}));
}

TEST_CASE("The laws of counts hold under weak, strong and lopsided priors") {
  const std::vector<cj::Gamma<Wide>> rates{
      {1e-6, cj::Rate{1e-6}}, {1e9, cj::Rate{1e9}}, {1e-6, cj::Rate{1e9}}};
  check_other_priors<cj::Binomial<Wide>>({2.5, 4}, {{1e-6, 1e-6}, {3e9, 5e9}, {1e9, 1e-6}});
  check_other_priors<cj::Poisson<Wide>>({3.5, cj::Rate{2}}, rates);
  check_other_priors<cj::Exponential<Wide>>({3.5, cj::Rate{2}}, rates);
  check_other_priors<cj::Multinomial<Wide>>({2.5, 4, 3}, {{1e-6, 1e-6, 1e-6}, {1e-6, 1e9, 3}});
}

}  // namespace support

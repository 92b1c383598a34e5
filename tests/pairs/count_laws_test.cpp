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

}  // namespace support

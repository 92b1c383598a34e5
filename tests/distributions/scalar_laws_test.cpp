#include "support/distribution_suite.hpp"

namespace support {

TEST_CASE("Bernoulli obeys the laws") { check_laws<cj::Bernoulli>(labels(2), 0.375); }
TEST_CASE("Beta obeys the laws") { check_laws<cj::Beta>(unit_interval(), 2.5, 4.0); }
TEST_CASE("Normal obeys the laws") { check_laws<cj::Normal>(real_line(), 1.5, cj::Variance{2.0}); }
TEST_CASE("Gamma obeys the laws") { check_laws<cj::Gamma>(half_line(), 3.5, cj::Rate{2.0}); }
TEST_CASE("InvGamma obeys the laws") { check_laws<cj::InvGamma>(half_line(), 7.5, 5.0); }
TEST_CASE("StudentT obeys the laws") { check_laws<cj::StudentT>(real_line(), 11.0, -0.5, 1.5); }

TEST_CASE("Categorical obeys the laws") {
  check_laws<cj::Categorical, 3>(labels(3), vector_of({0.125, 0.5, 0.375}));
}

TEST_CASE("NormInvGamma obeys the laws") {
  check_laws<cj::NormInvGamma>(half_plane(), 7.5, 6.0, 2.5, 0.25);
}

TEST_CASE("Scalar draws are valid at extreme parameters") {
  const double size = GENERATE(1e-20, 1e-6, 1e-3, 1e12);
  check_extreme<cj::Beta>(size, size);
  check_extreme<cj::Beta>(1e12, size);
  check_extreme<cj::Normal>(1.0, cj::Variance{size});
  check_extreme<cj::StudentT>(size, 1.0, 100.0);
  for (const double scale : {1e-6, 1e6}) {
    check_extreme<cj::Gamma>(size, cj::Rate{scale});
    check_extreme<cj::InvGamma>(size, scale);
    check_extreme<cj::NormInvGamma>(size, scale, scale, 1.0);
  }
}

}  // namespace support

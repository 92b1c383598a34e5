#include <boost/multiprecision/cpp_bin_float.hpp>

#include "support/any_scalar.hpp"

namespace support {

using Big = boost::multiprecision::cpp_bin_float_50;

TEST_CASE("Densities and evidence have 50 digits in cpp_bin_float_50") {
  std::map<double, std::map<std::string, Big>> computed;
  for_each_reference([&](const std::string& name, double t, const std::string& value, double) {
    if (!computed.contains(t)) computed[t] = cases_at(Big{t});
    const Big exact{value};
    CHECK(static_cast<double>(abs(computed[t].at(name) - exact) / (1 + abs(exact))) < 1e-48);
  });
}

TEST_CASE("So do posteriors") {
  const Big third = Big{1} / 3;
  const auto is_exact = [](const Big& got, const Big& exact) {
    return abs(got / exact - 1) < 1e-49;
  };
  CHECK(is_exact(cj::posterior<cj::Bernoulli<Big>>(cj::Beta<Big>{third, 1}, {1, 1}).alpha(),
                 7 * third));
  CHECK(
      is_exact(cj::posterior<cj::Categorical<Big>>(cj::Dirichlet<Big>{third, 1}, {0, 0}).alpha()[0],
               7 * third));
  const auto normal = cj::posterior<cj::Normal<Big>>(cj::NormInvGamma<Big>{1, 1, 1, 0}, {third, 1});
  CHECK(is_exact(normal.beta(), Big{34} / 27));
  const auto vectors =
      cj::posterior<cj::MultivariateNormal<Big>>(wishart_prior_at(Big{1}), {{third, 2}});
  CHECK(is_exact(vectors.psi()(0, 1), 2 * third));
}

}  // namespace support

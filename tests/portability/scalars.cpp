#include <conjugacy/conjugacy.hpp>

#include "checks.hpp"
#include "laws.hpp"

namespace portability {
namespace {

template <class Real>
void check_scalars_in() {
  const cj::Beta<Real> beta{2.5, 4};
  const cj::NormInvGamma<Real> norm_inv_gamma{12, 3, 2, 1};
  check_distribution(cj::Bernoulli<Real>{0.25});
  check_distribution(beta);
  check_distribution(cj::Normal<Real>{1, cj::StdDev{Real{2}}});
  check_distribution(cj::Gamma<Real>{3.5, cj::Rate{Real{2}}});
  check_distribution(cj::InvGamma<Real>{12, 3});
  check_distribution(cj::StudentT<Real>{9, 1, 2});
  check_distribution(norm_inv_gamma);
  check_pair(beta, cj::Statistics<cj::Bernoulli<Real>>{});
  check_pair(norm_inv_gamma, cj::Statistics<cj::Normal<Real>>{});
  check_log_weights<Real>();
}

}  // namespace

void check_scalars() {
  check_scalars_in<float>();
  check_scalars_in<double>();
  // long double has 64 bits of precision on x86-64 and 113 on aarch64.
  check_distribution(cj::Beta<long double>{2.5, 4});
  check_pair(cj::NormInvGamma<long double>{12, 3, 2, 1}, cj::Statistics<cj::Normal<long double>>{});
}

}  // namespace portability

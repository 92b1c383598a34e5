// With a fixed D, no call on one value touches the heap. Eigen calls malloc and not operator new,
// so it is malloc that is counted, which takes glibc and no sanitizer.
#include <cstddef>
#include <cstdlib>
#include <vector>

#include "support/checks.hpp"
#include "support/instances.hpp"

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define MALLOC_IS_TAKEN
#endif
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define MALLOC_IS_TAKEN
#endif

#if defined(__GLIBC__) && !defined(MALLOC_IS_TAKEN)

namespace {
std::size_t allocations = 0;
std::size_t allocated_bytes = 0;
}  // namespace

extern "C" void* __libc_malloc(std::size_t size);  // NOLINT(readability-identifier-naming)

extern "C" void* malloc(std::size_t size) noexcept {
  ++allocations;
  allocated_bytes += size;
  return __libc_malloc(size);
}

namespace support {
namespace {

std::size_t growth_of(const std::size_t& counter, const Action& action) {
  const std::size_t before = counter;
  action();
  return counter - before;
}

template <class Distribution>
void check_value_calls(const Distribution& d) {
  INFO(d);
  cj::Rng rng{13};
  CHECK(0 == growth_of(allocations, [&] {
          const Distribution copy = d;  // NOLINT(performance-unnecessary-copy-initialization)
          (void)copy.pdf(copy.sample(rng));
          (void)copy.log_pdf(copy.mode());
          (void)copy.moments();
          (void)copy.entropy();
        }));
}

}  // namespace

TEST_CASE("The counter sees both Eigen and operator new") {
  Eigen::VectorXd eigen;
  std::vector<double> standard;
  CHECK(growth_of(allocations, [&] { eigen.resize(5); }) == 1);
  CHECK(growth_of(allocations, [&] { standard.resize(5); }) == 1);
}

TEST_CASE("Calls on one value of a fixed size do not allocate") {
  const Eigen::Vector2d half{0.5, 0.5};
  const Eigen::Vector2d shapes{2, 3};
  const Eigen::Matrix2d psi{{4, 3}, {3, 5}};
  check_value_calls(cj::Bernoulli{0.25});
  check_value_calls(cj::Beta{2, 3});
  check_value_calls(cj::Normal{1, cj::Variance{2}});
  check_value_calls(cj::Gamma{2, cj::Rate{3}});
  check_value_calls(cj::InvGamma{3, 2});
  check_value_calls(cj::StudentT{3, 0, 1});
  check_value_calls(cj::NormInvGamma{3, 2, 1, 0});
  check_value_calls(cj::Categorical{half});
  check_value_calls(cj::Dirichlet{shapes});
  check_value_calls(cj::MultivariateBernoulli{half});
  check_value_calls(cj::IndependentBeta{shapes, shapes});
  check_value_calls(cj::MultivariateNormal{half, psi});
  check_value_calls(cj::MultivariateStudentT{3, half, psi});
  check_value_calls(cj::Wishart{7, psi});
  check_value_calls(cj::InvWishart{7, psi});
  check_value_calls(cj::NormInvWishart{7, psi, 1, half});
}

TEST_CASE("An update by one value of a fixed size does not allocate") {
  using L = cj::MultivariateNormal<double, 2>;
  const Eigen::Vector2d x{1, 2};
  const cj::NormInvWishart prior{7, Eigen::Matrix2d{{4, 3}, {3, 5}}, 1, x};
  CHECK(0 == growth_of(allocations, [&] {
          cj::Statistics<L> statistics;
          statistics.add(2 * x, 3);
          statistics.remove(2 * x);
          (void)cj::predictive<L>(cj::posterior<L>(prior, statistics)).log_pdf(x);
          (void)cj::log_evidence<L>(prior, x);
        }));
}

TEST_CASE("A belief's single observations do not allocate, up to a dynamic D of 64") {
  const auto check = [](auto belief, const auto& x, const auto& outlier) {
    CHECK(0 == growth_of(allocations, [&] {
            for (const auto* each : {&x, &x, &outlier}) belief.observe(*each);
            for (const auto* each : {&outlier, &x, &x}) {
              (void)belief.log_predictive(*each);
              (void)belief.log_predictive_without(*each);
              belief.forget(*each);
            }
          }));
  };
  check(cj::Belief<cj::Bernoulli<>>{cj::Beta{1, 1}}, 1, 0);
  check(cj::Belief<cj::Normal<>>{cj::NormInvGamma{1, 1, 1, 0}}, 1.0, 1e9);
  check(cj::Belief<cj::Categorical<>>{cj::Dirichlet<>::symmetric(100'000, 0.5)}, 5, 99'999);
  for (const int size : {1, 3, 16, 33, 64}) {
    INFO("D = " << size);
    const Eigen::VectorXd ones = Eigen::VectorXd::Ones(size);
    const cj::NormInvWishart<> prior{size + 2, Eigen::MatrixXd::Identity(size, size), 1, 0 * ones};
    check(cj::Belief<cj::MultivariateNormal<>>{prior}, ones, Eigen::VectorXd{1e9 * ones});
    check(cj::Belief<cj::MultivariateBernoulli<>>{{ones, ones}}, ones, Eigen::VectorXd{0 * ones});
    check(cj::Belief<cj::Multinomial<>>{cj::Dirichlet{ones}}, ones, Eigen::VectorXd{1e9 * ones});
    check(cj::Belief<cj::LinearRegression<>>{{1, 1, prior.psi(), ones}},
          cj::RegressionRow<>{ones, 1}, cj::RegressionRow<>{ones, 1e9});
  }
}

TEST_CASE("A Kalman filter of fixed size does not allocate") {
  using L = cj::LinearGaussian<float, 2>;
  const Eigen::Matrix2f identity = Eigen::Matrix2f::Identity();
  const Eigen::Vector2f x{1, 2};
  CHECK(0 == growth_of(allocations, [&] {
          cj::Belief<L> belief{
              cj::affine(cj::MultivariateNormal{x, identity}, identity, x, identity)};
          belief.observe({x, identity, identity});
          (void)belief.log_predictive({1.0F, x.transpose(), 2.0F});
          (void)cj::posterior<L>(belief.posterior(), {x, identity, identity});
          (void)belief.predictive(identity, identity);
        }));
}

TEST_CASE("sample_log_weights does not allocate, and batch calls do not copy their data") {
  const std::vector<float> data(100'000, 0.5F);
  std::vector<double> out(data.size());
  const cj::Normal normal{1, cj::Variance{2}};
  cj::Rng rng{14};
  CHECK(0 == growth_of(allocations, [&] { (void)cj::sample_log_weights(data, rng); }));
  CHECK(data.size() > growth_of(allocated_bytes, [&] {
          cj::log_pdf_into(normal, data, out);
          cj::sample_into(normal, rng, out);
          (void)cj::posterior<cj::Normal<>>(cj::NormInvGamma{1, 1, 1, 0}, data);
        }));
}

}  // namespace support

#else

TEST_CASE("Allocations are counted") { WARN("not on this platform, where malloc is not ours"); }

#endif

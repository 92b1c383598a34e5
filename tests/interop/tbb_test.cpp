#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <conjugacy/interop/tbb.hpp>
#include <list>
#include <vector>

#include "support/checks.hpp"

namespace support {
namespace {

namespace tbb = oneapi::tbb;

constexpr int many = 200'001;  // several chunks, and a remainder

// The result on one thread, which must be the result on any number.
template <class Compute>
auto on_any_threads(const Compute& compute) {
  const tbb::global_control allowed{tbb::global_control::max_allowed_parallelism, 5};
  auto first = tbb::task_arena{1}.execute(compute);
  for (const int threads : {2, 5}) CHECK((tbb::task_arena{threads}.execute(compute) == first));
  return first;
}

template <class Distribution>
auto draws_of(const Distribution& d, int count) {
  return on_any_threads([&] {
    cj::Rng rng{1};
    return cj::parallel::sample_n(d, rng, count);
  });
}

const Eigen::Matrix2d psi{{4, 3}, {3, 5}};

}  // namespace

TEST_CASE("Parallel draws have the right moments, and chunks are independent") {
  const Eigen::ArrayXd x = draws_of(cj::Normal{0, cj::Variance{1}}, many);
  CHECK(std::abs(x.mean()) < 4 / std::sqrt(many));
  CHECK(std::abs(x.square().mean() - 1) < 6 / std::sqrt(many));
  CHECK(std::abs((x.head(65536) * x.segment(65536, 65536)).mean()) < 4 / 256.0);
  CHECK(draws_of(cj::Wishart{7, psi}, 20'000).size() == 20'000);
  CHECK(draws_of(cj::Bernoulli{0.5}, 0).size() == 0);

  cj::Rng rng{1};
  const auto first = cj::parallel::sample_n(cj::Beta{2, 3}, rng, 5);
  CHECK(first != cj::parallel::sample_n(cj::Beta{2, 3}, rng, 5));
}

TEST_CASE("Parallel densities equal the serial ones, for each form of data") {
  const cj::MultivariateNormal d{Eigen::Vector2d{1, 2}, psi};
  const auto x = draws_of(d, many / 2);
  const Eigen::VectorXd expected = cj::log_pdf_each(d, x);
  const auto check = [&](const auto& data) {
    CHECK((on_any_threads([&] { return cj::parallel::log_pdf_each(d, data); }) == expected));
    check_near("the sum", on_any_threads([&] { return cj::parallel::log_likelihood(d, data); }),
               expected.sum(), 1e-13L);
  };
  const std::vector<Eigen::Vector2d> range(x.rowwise().begin(), x.rowwise().end());
  check(x);
  check(x * Eigen::Matrix2d::Identity());
  check(range);
  CHECK((cj::parallel::log_pdf_each(d, std::list(range.begin(), range.end())) == expected));
  std::vector<double> out(3);
  check_invalid_argument([&] { cj::parallel::log_pdf_into(d, x, out); }, {"out", "3"});
}

TEST_CASE("Parallel statistics equal the serial ones") {
  using L = cj::Normal<>;
  const cj::NormInvGamma prior{1, 1, 1, 1e9};
  Eigen::VectorXd x = draws_of(L{1e9, cj::Variance{1}}, many);
  const auto posterior = on_any_threads([&] { return cj::parallel::posterior<L>(prior, x); });
  check_near("beta", posterior.beta(), cj::posterior<L>(prior, x).beta(), 1e-14L);

  const auto weighted = on_any_threads([&] {
    cj::Statistics<L> statistics;
    cj::parallel::add_all(statistics, x);
    cj::parallel::add_all(statistics, x, std::vector<float>(many, 0.5F));
    return statistics;
  });
  CHECK(weighted.count() == 1.5 * many);
  check_near("the scatter", weighted.scatter(), 1.5 * many * cj::fit_mle<L>(x).variance(), 1e-14L);

  auto kept = weighted;
  x[150'000] = x[190'000] = not_a_number;
  check_domain_error([&] { cj::parallel::add_all(kept, x); }, {"data[150000]"});
  CHECK(kept == weighted);

  const auto labels = draws_of(cj::Categorical{0.25, 0.75}, many);
  CHECK(cj::parallel::posterior<cj::Categorical<>>(cj::Dirichlet{1, 1}, labels).alpha()[1] ==
        1 + labels.sum());
}

}  // namespace support

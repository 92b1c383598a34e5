// Const calls on shared objects, the first of them from several threads at once.
#include <Eigen/Core>
#include <array>
#include <conjugacy/conjugacy.hpp>
#include <thread>
#include <vector>

#include "checks.hpp"

namespace portability {
namespace {

namespace cj = conjugacy;

struct SharedObjects {
  cj::Beta<> beta{2.5, 4.0};
  cj::Categorical<> categorical{std::vector{0.25, 0.625, 0.125}};
  cj::NormInvWishart<> prior{5.0, Eigen::MatrixXd{{4, 3}, {3, 5}}, 1.0, Eigen::VectorXd{{1, 2}}};
  Eigen::MatrixXd data{{1, 2}, {3, 1}, {0, -1}};

  [[nodiscard]] std::vector<double> answers() const {
    cj::Rng rng{4};
    return {beta.log_pdf(beta.sample(rng)),
            beta.quantile(beta.cdf(0.3)),
            beta.entropy(),
            cj::log_likelihood(beta, cj::sample_n(beta, rng, 100)),
            cj::Normal{0.0, cj::StdDev{1.0}}.sample(rng),
            categorical.log_pdf(categorical.sample(rng)),
            cj::log_likelihood(categorical, cj::sample_n(categorical, rng, 100)),
            prior.log_pdf(prior.sample(rng)),
            cj::log_evidence<cj::MultivariateNormal<>>(prior, data)};
  }
};

}  // namespace

void check_threads() {
  set_subject("const calls from threads");
  const SharedObjects shared;
  std::array<std::vector<double>, 4> answers;
  std::vector<std::thread> threads;
  threads.reserve(answers.size());
  for (auto& answer : answers) {
    threads.emplace_back([&shared, &answer] { answer = shared.answers(); });
  }
  for (auto& thread : threads) {
    thread.join();
  }
  for (const auto& answer : answers) {
    expect(answer == SharedObjects{}.answers());
  }
}

}  // namespace portability

#include <filesystem>
#include <string>

#include "interop/saved_values.hpp"

namespace support {
namespace {

std::filesystem::path committed(const std::string& name, int version = 2) {
  return CONJUGACY_TESTS_DIR "/interop/version_" + std::to_string(version) + "/" + name + ".json";
}

template <class T>
T through_text(const T& x) {
  return nlohmann::json::parse(nlohmann::json(x).dump()).get<T>();
}

}  // namespace

TEST_CASE("Every type comes back with every bit") {
  for_each_saved_value([](const std::string& name, const auto& x) {
    INFO(name);
    CHECK((through_text(x) == x));
    CHECK(nlohmann::json(through_text(x)).dump() == nlohmann::json(x).dump());
  });
}

TEST_CASE("The files of each format version open") {
  for_each_version_1_value([]<class T>(const std::string& name, const T& x) {
    INFO(name);
    CHECK((cj::load<T>(committed(name, 1)) == x));
  });
  for_each_saved_value([]<class T>(const std::string& name, const T& x) {
    INFO(name);
    CHECK((cj::load<T>(committed(name)) == x));
  });
}

// It saw (1, 0) and (0, 0), and then 8,000 decays by 0.9.
TEST_CASE("A version 1 file opens whose weights had faded unevenly") {
  auto bits = cj::load<cj::Belief<cj::MultivariateBernoulli<>>>(committed("faded_bits_belief", 1));
  bits.observe({1, 0});
  CHECK((through_text(bits).posterior() == cj::IndependentBeta<>({2, 1}, {1, 2})));
}

// It saw five ordinary rows, and forgot a 1e20 that took the first column's scatter with it.
TEST_CASE("A version 1 file opens whose digits were lost, and refuses to be read") {
  const auto spoilt = through_text(
      cj::load<cj::Belief<cj::MultivariateNormal<>>>(committed("spoilt_vector_belief", 1)));
  CHECK(spoilt.statistics().count() == 5);
  check_domain_error([&] { (void)spoilt.posterior(); }, {"6 right digits"});
  check_domain_error([&] { (void)spoilt.log_predictive({20, 3}); }, {"6 right digits"});
}

TEST_CASE("A restarted window over plain sums continues with the same bits") {
  cj::Window<user::Waits<user::Merging>> window{cj::Gamma{1, cj::Rate{1}}, 7, 0.9};
  for (int i = 1; i < 30; ++i) {
    auto restarted = through_text(window);
    window.observe(0.1 * i);
    restarted.observe(0.1 * i);
    CHECK(restarted.posterior() == window.posterior());
  }
}

TEST_CASE("Write the files of types that have none yet", "[.][add-files]") {
  for_each_saved_value([](const std::string& name, const auto& x) {
    if (!std::filesystem::exists(committed(name))) cj::save(committed(name), x);
    CHECK(std::filesystem::exists(committed(name)));
  });
}

TEST_CASE("A restarted program continues with the same answers and the same draws") {
  using L = cj::MultivariateNormal<>;
  const cj::NormInvWishart prior{9, Eigen::MatrixXd::Identity(6, 6), 0.1, Eigen::VectorXd::Zero(6)};
  const L source{Eigen::VectorXd::Constant(6, 100.1), prior.psi() * 0.3};
  const auto run = [&](cj::Belief<L>& belief, cj::Rng& rng) {
    Point answers;
    for (int i = 0; i < 101; ++i) {
      const auto x = source.sample(rng);
      belief.observe(x, 1.7);
      append_entries(belief.log_predictive(x), answers);
      append_entries(belief.log_predictive_without(x), answers);
      append_entries(belief.sample(rng).mu, answers);
      belief.forget(x, 0.3);
    }
    return answers;
  };
  cj::Belief<L> belief{prior};
  cj::Rng rng{3};
  run(belief, rng);
  auto restarted = through_text(belief);
  auto restarted_rng = through_text(rng);
  CHECK((run(restarted, restarted_rng) == run(belief, rng)));
}

}  // namespace support

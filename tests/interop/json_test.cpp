#include <filesystem>
#include <string>

#include "interop/saved_values.hpp"

namespace support {
namespace {

std::filesystem::path committed(const std::string& name) {
  return CONJUGACY_TESTS_DIR "/interop/version_1/" + name + ".json";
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

TEST_CASE("The files of format version 1 open") {
  for_each_saved_value([]<class T>(const std::string& name, const T& x) {
    INFO(name);
    CHECK((cj::load<T>(committed(name)) == x));
  });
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

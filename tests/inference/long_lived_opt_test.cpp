// A belief that has lived long, or through an outlier, agrees with a fresh batch computation.
#include <vector>

#include "support/any_pair.hpp"
#include "support/checks.hpp"

namespace support {
namespace {

using Vectors = cj::MultivariateNormal<>;

cj::NormInvWishart<> prior_of(int size, double centre) {
  return {size + 2, Eigen::MatrixXd::Identity(size, size), 0.5,
          Eigen::VectorXd::Constant(size, centre)};
}

Vectors source_of(int size, double centre) {
  return {Eigen::VectorXd::Constant(size, centre),
          Eigen::MatrixXd::Identity(size, size).array() + 3};
}

template <template <class> class Learner, class L, class Data, class X>
void check_agrees(const Learner<L>& belief, const Data& data, const X& x) {
  const auto fresh = cj::posterior<L>(belief.prior(), data);
  check_near("the posterior", parameters_of(belief.posterior()), parameters_of(fresh), 1e-9L);
  check_near("the evidence", belief.log_evidence(), cj::log_evidence<L>(belief.prior(), data),
             1e-9L);
  check_near("the score", belief.log_predictive(x), cj::predictive<L>(fresh).log_pdf(x), 1e-9L);
}

template <class L>
void check_sliding_window(const cj::conjugate_prior_t<L>& prior, const L& source, int rounds) {
  cj::Rng rng{1};
  cj::Belief<L> belief{prior};
  std::vector<typename L::value_type> window(50);
  for (auto& x : window) belief.observe(x = source.sample(rng));
  for (int round = 0; round < rounds; ++round) {
    auto& x = window[static_cast<std::size_t>(round) % window.size()];
    belief.forget(x);
    belief.observe(x = source.sample(rng));
  }
  check_agrees(belief, window, source.sample(rng));
}

}  // namespace

TEST_CASE("Ten million rounds over a sliding window leave 9 digits") {
  check_sliding_window<cj::Normal<>>({1, 1, 1, 1e6}, {1e6, cj::Variance{1}}, 10'000'000);
  check_sliding_window(prior_of(3, 1e3), source_of(3, 1e3), 10'000'000);
  check_sliding_window(prior_of(17, 0), source_of(17, 5), 200'000);
}

TEST_CASE("An outlier 1e11 times the spread leaves 9 digits once forgotten") {
  const int size = GENERATE(1, 3, 16);
  const int place = GENERATE(0, 1, 150, 299);
  const bool in_one_batch = GENERATE(false, true);
  CAPTURE(size, place, in_one_batch);
  cj::Rng rng{2};
  std::vector<Eigen::VectorXd> data(300);
  cj::sample_into(source_of(size, 7), rng, data);
  const Eigen::VectorXd outlier = 1e11 * source_of(size, 0).sample(rng).normalized();
  auto polluted = data;
  polluted.insert(polluted.begin() + place, outlier);

  cj::Belief<Vectors> belief{prior_of(size, 0)};
  if (in_one_batch) {
    belief.observe_all(polluted);
  } else {
    for (const auto& x : polluted) belief.observe(x);
  }
  const auto without = cj::predictive<Vectors>(cj::posterior<Vectors>(belief.prior(), data));
  check_near("its own score", belief.log_predictive_without(outlier), without.log_pdf(outlier),
             1e-9L);
  belief.forget(outlier);
  check_agrees(belief, data, data.front());
}

TEST_CASE("A million rounds of a decayed window, with glitches, leave 9 digits") {
  const cj::NormInvGamma prior{1, 1, 1, 1e3};
  const cj::Normal source{1e3, cj::Variance{1}};
  const int size = 50;
  cj::Rng rng{4};
  cj::Window<cj::Normal<>> window{prior, size, 0.97};
  for (int round = 0; round < 1'000'000; ++round) {
    window.observe(round % 1000 == 999 ? 1e30 : source.sample(rng));
  }
  cj::Statistics<cj::Normal<>> fresh;
  for (int age = size - 1; age >= 0; --age) {
    const double x = source.sample(rng);
    window.observe(x);
    fresh.add(x, std::pow(0.97, age));
  }
  check_agrees(window, fresh, 1001.5);
}

TEST_CASE("A belief that forgets ordinary data with decayed weights is never refused") {
  const cj::Normal source{1e3, cj::Variance{1}};
  const double factor = 0.99;
  cj::Rng rng{5};
  cj::Belief<cj::Normal<>> belief{cj::NormInvGamma{1, 1, 1, 1e3}};
  std::vector<double> data(200'000);
  cj::sample_into(source, rng, data);
  const std::size_t size = 100;
  cj::Statistics<cj::Normal<>> fresh;
  for (std::size_t i = 0; i < data.size(); ++i) {
    belief.decay(factor);
    belief.observe(data[i]);
    if (i >= size) belief.forget(data[i - size], std::pow(factor, size));
    if (i + size >= data.size()) fresh.add(data[i], std::pow(factor, data.size() - 1 - i));
  }
  check_agrees(belief, fresh, 1001.5);
}

TEST_CASE("A trend that came as one batch is forgotten row by row") {
  std::vector<double> data(20'000);
  for (std::size_t i = 0; i < data.size(); ++i) data[i] = 1e3 * i + std::sin(i);
  cj::Belief<cj::Normal<>> belief{cj::NormInvGamma{1, 1, 1e-20, 0}};
  belief.observe_all(data);
  while (data.size() > 2) {
    belief.forget(data.back());
    data.pop_back();
  }
  check_agrees(belief, data, 500.0);
}

TEST_CASE("Merging needs equal priors, and a prior of fixed size suits a dynamic belief") {
  const cj::NormInvWishart<double, 2> fixed{4, Eigen::Matrix2d::Identity(), 0.5, {0, 0}};
  cj::Belief<Vectors> belief{fixed};
  belief.observe({1, 2});
  belief.merge(cj::Belief<Vectors>{prior_of(2, 0), belief.statistics()});
  CHECK(belief.posterior().alpha() == 6);
  check_invalid_argument([&] { belief.merge(cj::Belief<Vectors>{prior_of(2, 1)}); },
                         {"equal priors", "[0, 0]", "[1, 1]"});
  check_invalid_argument([&] { belief.observe({1, 2, 3}); }, {"3", "2"});
  CHECK(belief.statistics().count() == 2);
}

}  // namespace support

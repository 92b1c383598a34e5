// Forgetting is right, or it is refused. The answers are worked by hand.
#include <vector>

#include "support/any_pair.hpp"

namespace support {
namespace {

using Scalar = cj::Normal<>;
using Vectors = cj::MultivariateNormal<>;

const Words lost{"6 right digits", "Window"};
const cj::NormInvGamma vague{1, 1, 0.01, 0};

template <class L, class X>
void check_forget_is_refused(cj::Belief<L>& belief, const X& x, double weight = 1) {
  const cj::Belief<L> before = belief;
  check_domain_error([&] { belief.forget(x, weight); }, lost);
  CHECK(belief == before);
}

template <class S>
concept ShowsInternals = requires(S s) { s.multiply(-1); } ||
                         requires(S s) { s.try_add(1.0, -1); } || requires(S s) { s.held_; };
static_assert(!ShowsInternals<cj::Statistics<Scalar>>);

}  // namespace

TEST_CASE("A sentinel that has erased the data cannot be forgotten") {
  cj::Belief<Scalar> belief{vague};
  for (const double x : {18.0, 20.0, 22.0, 1e20}) belief.observe(x);
  check_forget_is_refused(belief, 1e20);
  check_domain_error([&] { (void)belief.log_predictive_without(1e20); }, lost);

  cj::Statistics<Scalar> statistics = belief.statistics();
  statistics.remove(1e20);
  statistics.add_all({10, 30});
  CHECK(statistics.count() == 5);
  check_near("the mean, which has survived", statistics.mean(), 20, 1e-15L);
  check_domain_error([&] { (void)statistics.scatter(); }, lost);
  check_domain_error([&] { (void)cj::posterior<Scalar>(vague, statistics); }, lost);
  check_domain_error([&] { (void)cj::log_evidence<Scalar>(vague, statistics); }, lost);
  check_domain_error([&] { (void)cj::fit_mle<Scalar>(statistics); }, lost);
  check_domain_error([&] { (void)cj::Belief<Scalar>(vague, statistics); }, lost);
  check_domain_error(
      [&] { (void)cj::posterior<Scalar>(cj::Mixture{{1, 1}, {vague, vague}}, statistics); }, lost);

  for (const double x : {18, 20, 22}) belief.forget(x);
  belief.forget(1e20);
  CHECK(belief.posterior() == vague);
}

TEST_CASE("The rounding of a decayed weight is allowed for") {
  cj::Belief<Scalar> belief{vague};
  belief.observe_all({18, 20, 22, 2147483647, 25});
  belief.decay(0.9);
  belief.decay(0.9);
  check_forget_is_refused(belief, 2147483647, 0.9 * 0.9);

  cj::Belief<Scalar> recent{vague};
  recent.observe_all({18, 20, 22, 25});
  recent.decay(0.9);
  recent.forget(25, 0.9);
  recent.observe(2147483647);
  recent.forget(2147483647);  // its weight of 1 has not been rounded
  check_near("the scatter", recent.statistics().scatter(), 7.2L, 1e-9L);
}

TEST_CASE("A precise reading, or a heavy one, leaves the others") {
  cj::Belief<cj::NormalKnownVariance<>> belief{cj::Normal{0, cj::Variance{1}}};
  belief.observe({7, cj::Variance{1}});
  belief.observe({5, cj::Variance{1e-15}});
  belief.forget({5, cj::Variance{1e-15}});
  check_near("the mean", belief.posterior().mean(), 3.5, 1e-12L);

  cj::Belief<cj::Bernoulli<>> coin{cj::Beta{1, 1}};
  coin.observe(1);
  coin.observe(1, 1e30);
  coin.forget(1, 1e30);
  CHECK(coin.posterior() == cj::Beta{2, 1});
}

TEST_CASE("A first value of no weight does not spoil the centre") {
  const std::vector values{1e16, 1.0, 2.0, 3.0};
  const std::vector weights{1e-200, 1.0, 1.0, 1.0};
  cj::Statistics<Scalar> at_once;
  cj::Statistics<Scalar> merged;
  cj::Statistics<Scalar> in_blocks;
  at_once.add_all(values, weights);
  for (std::size_t i = 0; i < values.size(); ++i) {
    merged += cj::Statistics<Scalar>::from_moments(weights[i], values[i], 0);
  }
  in_blocks.add_all(vector_of({1e16, 1, 2, 3}).replicate(50, 1),
                    vector_of({1e-200, 1, 1, 1}).replicate(50, 1));
  check_near("the scatter", {at_once.scatter(), merged.scatter(), in_blocks.scatter()}, {2, 2, 100},
             1e-14L);
}

TEST_CASE("A refused decay or merge changes nothing") {
  cj::Belief<Vectors> belief{cj::NormInvWishart{4, {{1, 0}, {0, 1}}, 1, {0, 0}}};
  belief.observe_all({{1, 1}, {-1, -1}, {0, 0}, {0, 0}});
  belief.forget({0.5, -0.5});  // never observed, but plausible
  const auto before = belief;
  check_domain_error([&] { belief.decay(10); }, {"more than was added"});
  CHECK(belief == before);
  CHECK(belief.log_predictive({1, 2}) == before.log_predictive({1, 2}));

  cj::Belief<cj::Poisson<>> heavy{cj::Gamma{1, cj::Rate{1}}};
  heavy.observe(1, 1e308);
  check_domain_error([&] { heavy.merge(heavy); }, {"overflow"});
  CHECK(heavy.statistics().count() == 1e308);
}

TEST_CASE("Constant data that is left by a removal has a scatter of 0") {
  const double constant = GENERATE(0.0, 0.1, 5.0, 1e9);
  const double decay = GENERATE(1.0, 0.9);
  const int repeats = GENERATE(2, 70);
  CAPTURE(constant, decay, repeats);
  std::vector<double> others{constant + 7.3, constant - 1234.567};
  for (int i = 0; i < repeats; ++i) others.push_back(constant + std::sin(i));
  cj::Statistics<Scalar> statistics;
  statistics.add_all(others);
  statistics.add_all(std::vector(repeats, constant));
  statistics.scale(decay);
  for (const double x : others) statistics.remove(x, decay);
  CHECK(statistics.scatter() == 0);
  check_relative("the mean", statistics.mean(), constant, 1e-9L);

  cj::Statistics<cj::NormalKnownMean<>> residuals;
  residuals.add_all({0.0, 7.3, 0.0, 0.1});
  residuals.scale(decay);
  for (const double x : {7.3, 0.1}) residuals.remove(x, decay);
  CHECK(residuals.scatter() == 0);
}

TEST_CASE("Rows of no weight do not hide an outlier in a batch") {
  const cj::NormInvGamma prior{1, 1, 0.01, 0};
  std::vector<double> values(64, -1e10);
  std::vector<double> weights(64, 0);
  std::vector<double> ordinary;
  for (std::size_t i = 0; i < values.size(); i += 2) {
    ordinary.push_back(values[i] = std::sin(i));
    weights[i] = 1;
  }
  values[7] = 1e10;
  weights[7] = 1;
  cj::Belief<Scalar> belief{prior};
  belief.observe_all(values, weights);
  belief.forget(1e10);
  check_relative("beta", belief.posterior().beta(), cj::posterior<Scalar>(prior, ordinary).beta(),
                 1e-9L);
}

TEST_CASE("Statistics with no weight left have no counts left") {
  cj::Statistics<cj::Multinomial<>> words{2};
  words.add({1e10, 1.0});
  words.remove({1e10, 0.0});
  CHECK(words.count() == 0);
  CHECK(words.counts().sum() == 0);
}

TEST_CASE("Data whose spread an outlier has erased is not taken for constant") {
  cj::Statistics<Scalar> times;
  times.add_all({0.0, 1.7e9, 0.0, 1.7e9 + 1});
  times.scale(0.9);
  times.remove(0, 0.9);
  times.remove(0, 0.9);
  check_domain_error([&] { (void)times.scatter(); }, lost);
}

TEST_CASE("The rare outcome keeps its probability") {
  const Wide rare = -41.446531673892822L;
  const cj::Beta prior{1e12, 1e-6};
  const cj::Belief<cj::Bernoulli<>> coin{prior};
  const cj::Belief<cj::MultivariateBernoulli<>> coins{{{1e12, 1}, {1e-6, 1}}};
  const cj::Belief<cj::Bernoulli<float>> narrow{{1e12, 1e-6}};
  check_near("one bit",
             {coin.predictive().log_pdf(0), coin.log_predictive(0),
              cj::log_pdf_each(coin.predictive(), {0})[0]},
             Point(3, rare), 1e-15L);
  check_near("a vector", {coins.predictive().log_pdf({0, 1}), coins.log_predictive({0, 1})},
             Point(2, rare - std::log(2.0L)), 1e-15L);
  check_near("in float", narrow.predictive().log_pdf(0), rare, 1e-6L);
  check_relative("its variance", coin.predictive().variance(), 1e-18L, 1e-15L);
  check_relative("the common one", coin.predictive().log_pdf(1), -1e-18L, 1e-15L);
  const auto seen = cj::Statistics<cj::Bernoulli<>>::from_counts(1e12, 1e-6);
  check_near("the fits",
             {cj::fit_mle<cj::Bernoulli<>>(seen).log_pdf(0),
              cj::fit_map<cj::Bernoulli<>>(cj::Beta{1e18, 2}, {}).log_pdf(0)},
             Point(2, rare), 1e-15L);
}

TEST_CASE("A regression draws and predicts from its factor as from the full solve") {
  using Line = cj::LinearRegression<>;
  const int size = GENERATE(2, 13);
  const double offset = GENERATE(0.0, 1e7);  // which leaves the factor under 9 digits
  cj::Rng rng{4};
  const cj::Normal noise{0, cj::Variance{1}};
  cj::Belief<Line> belief{
      {2, 1, 1e-3 * Eigen::MatrixXd::Identity(size, size), Eigen::VectorXd::Ones(size)}};
  for (int i = 0; i < 100; ++i) {
    const Eigen::VectorXd x = cj::sample_n(noise, rng, size).array() + offset;
    belief.observe({x, x[0] + noise.sample(rng)});
    const auto posterior = cj::posterior<Line>(belief.prior(), belief.statistics());
    cj::Rng same = rng;
    const auto own = belief.predictive(x);
    const auto full = cj::predictive<Line>(posterior, x);
    check_near("a draw", flatten(belief.sample(rng)), flatten(posterior.sample(same)), 1e-9L);
    check_near("a predictive", {own.dof(), own.location(), own.scale()},
               {full.dof(), full.location(), full.scale()}, 1e-9L);
  }
  check_invalid_argument([&] { (void)belief.predictive({1, 2, 3}); }, {"features", "3"});
}

}  // namespace support

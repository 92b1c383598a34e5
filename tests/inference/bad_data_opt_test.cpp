// Every verb refuses bad observations, weights and sizes, and leaves the statistics as they were.
#include <string>
#include <vector>

#include "support/bad_input.hpp"
#include "support/pair_laws.hpp"

namespace support {
namespace {

// Statistics that must come through every refusal unchanged.
class Guarded {
 public:
  Guarded(const AnyPair& pair, const Points& data)
      : statistics_(statistics_of(pair, data)), before_(statistics_->state()) {}

  template <class Error = std::domain_error>
  void check_refuses(const std::function<void(AnyStatistics&)>& change, const Words& words = {}) {
    check_throws<Error>([&] { change(*statistics_); }, words);
    check_near("the statistics after a refusal", statistics_->state(), before_, 0);
  }

 private:
  std::unique_ptr<AnyStatistics> statistics_;
  Point before_;
};

using S = AnyStatistics&;

template <class Error>
void check_batch_refused(const AnyPair& pair, Guarded& guarded, const Points& batch,
                         const Words& words) {
  check_throws<Error>([&] { (void)pair.posterior(batch); }, words);
  check_throws<Error>([&] { (void)pair.log_evidence(batch); }, words);
  check_throws<Error>([&] { (void)pair.fit_map(batch); }, words);
  guarded.check_refuses<Error>([&](S s) { s.add_all(batch); }, words);
  guarded.check_refuses<Error>([&](S s) { s.add_all(batch, std::vector(batch.size(), 0.5)); },
                               words);
}

void check_observations(const AnyPair& pair, const Points& good, const Points& outside) {
  Guarded guarded{pair, good};
  const Points bad = with_each_entry(good[0], not_a_number) + outside + with_infinities(good[0]);
  for (const Point& x : bad) {
    INFO(Catch::Detail::stringify(x));
    check_domain_error([&] { (void)pair.posterior_one_by_one({x}); });
    guarded.check_refuses([&](S s) { s.add(x, 1); });
    guarded.check_refuses([&](S s) { s.remove(x, 1); });
  }
  at_each_position(good[0], bad, [&](const Points& batch, std::size_t position) {
    const Words index{std::to_string(position)};
    check_batch_refused<std::domain_error>(pair, guarded, batch, index);
    check_domain_error([&] { (void)pair.fit_mle(batch); }, index);
  });
}

void check_bad_weights(const AnyPair& pair, const Points& good) {
  Guarded guarded{pair, good};
  const Points bad{{-1.5}, {not_a_number}, {infinity}};
  for (const Point& entry : bad) {
    const auto weight = static_cast<double>(entry[0]);
    guarded.check_refuses([&](S s) { s.add(good[0], weight); }, {"weight", printed(weight)});
    guarded.check_refuses([&](S s) { s.remove(good[0], weight); }, {"weight", printed(weight)});
    guarded.check_refuses([&](S s) { s.scale(weight); }, {"factor", printed(weight)});
  }
  at_each_position({1}, bad, [&](const Points& column, std::size_t position) {
    std::vector<double> weights;
    for (const Point& entry : column) weights.push_back(static_cast<double>(entry[0]));
    guarded.check_refuses([&](S s) { s.add_all(Points(weights.size(), good[0]), weights); },
                          {"weight", std::to_string(position)});
  });
  for (const std::size_t count : {6U, 8U}) {
    guarded.check_refuses<std::invalid_argument>(
        [&](S s) { s.add_all(Points(7, good[0]), std::vector(count, 1.0)); },
        {"7", std::to_string(count)});
  }
}

void check_removing_too_much(const AnyPair& pair, const Points& good, const Point& never_added) {
  Guarded guarded{pair, good};
  guarded.check_refuses([&](S s) { s.remove(good[0], static_cast<double>(good.size()) + 0.5); });
  guarded.check_refuses([&](S s) { s.remove(never_added, 1); });
  guarded.check_refuses([&](S s) { s.subtract(*statistics_of(pair, good + good)); });
  guarded.check_refuses([&](S s) { s.subtract(*statistics_of(pair, {never_added})); });
  Guarded{pair, {good[0]}}.check_refuses([&](S s) { s.remove(good[0], 2); });
  check_domain_error([&] { pair.statistics()->remove(good[0], 1); });
}

void check_pair(const AnyPair& pair, const Points& good, const Points& outside,
                const Point& never_added) {
  check_observations(pair, good, outside);
  check_bad_weights(pair, good);
  check_removing_too_much(pair, good, never_added);
  check_no_data(pair, good);
}

void check_sizes(const AnyPair& of_two, const AnyPair& of_three, const Point& x) {
  const Words sizes{"2", "3"};
  Guarded guarded{of_two, {x, x}};
  for (const bool is_empty : {false, true}) {
    const auto other = of_three.statistics();
    if (!is_empty) other->add(x.size() == 1 ? x : Point(3), 1);
    guarded.check_refuses<std::invalid_argument>([&](S s) { s.merge(*other); }, sizes);
    guarded.check_refuses<std::invalid_argument>([&](S s) { s.subtract(*other); }, sizes);
  }
  if (x.size() == 1) return;
  check_batch_refused<std::invalid_argument>(of_two, guarded, Points(7, Point(3)), sizes);
  guarded.check_refuses<std::invalid_argument>([](S s) { s.add(Point(3), 1); }, sizes);
  guarded.check_refuses<std::invalid_argument>([](S s) { s.remove(Point(3), 1); }, sizes);
  check_invalid_argument([&] { (void)of_three.posterior_one_by_one({x}); }, sizes);
}

template <class L, class... Parameters>
PairOf<L> pair_of(const Parameters&... parameters) {
  return PairOf<L>{make<cj::conjugate_prior_t<L>>(unchanged, parameters...)};
}

template <class L>
void check_statistics_of_another_size(const cj::conjugate_prior_t<L>& of_two) {
  const cj::Statistics<L> of_three{3};
  check_invalid_argument([&] { (void)cj::posterior<L>(of_two, of_three); }, {"2", "3"});
  check_invalid_argument([&] { (void)cj::log_evidence<L>(of_two, of_three); }, {"2", "3"});
  check_invalid_argument([&] { (void)cj::fit_map<L>(of_two, of_three); }, {"2", "3"});
  CHECK_THROWS_AS(cj::Statistics<L>{-1}, std::logic_error);
}

}  // namespace

TEST_CASE("Bad data for Bernoulli") {
  check_pair(pair_of<cj::Bernoulli<>>(2.0, 3.0), {{1}, {1}}, {{2}, {0.5}, {-1}}, {0});
}

TEST_CASE("Bad data for Categorical") {
  using L = cj::Categorical<>;
  const auto pair = pair_of<L>(vector_of({2, 3, 4}));
  check_pair(pair, {{0}, {2}}, {{-1}, {3}, {1.5}, {0x1p32}}, {1});
  check_sizes(pair_of<L>(vector_of({2, 3})), pair, {1});
  check_statistics_of_another_size<L>(cj::Dirichlet{vector_of({2, 3})});
}

TEMPLATE_TEST_CASE("Bad data for Normal", "", float, double) {
  const auto pair = pair_of<cj::Normal<TestType>>(2.0, 3.0, 1.0, 0.0);
  check_pair(pair, {{1}, {2}, {4}}, {}, {100});
  check_domain_error([&] { (void)pair.fit_mle({{1}}); });
  check_domain_error([&] { (void)pair.fit_mle(Points(37, {0.1F})); });
}

TEST_CASE("Bad data for MultivariateNormal") {
  using L = cj::MultivariateNormal<>;
  const cj::NormInvWishart prior{7.0, matrix_of({4, 3, 3, 5}), 1.0, vector_of({0, 0})};
  const PairOf<L> pair{prior};
  check_pair(pair, {{1, 2}, {2, 1}, {4, 4}, {0, 1}}, {}, {100, 1});
  check_sizes(pair,
              pair_of<L>(7.0, matrix_of({1, 0, 0, 0, 1, 0, 0, 0, 1}), 1.0, vector_of({0, 0, 0})),
              {1, 2});
  check_statistics_of_another_size<L>(prior);
  check_domain_error([&] { (void)pair.fit_mle({{1, 2}, {3, 6}}); });
  check_domain_error([&] { (void)pair.fit_mle({{0.1, 0.7}, {0.3, 0.2}}); });
  check_domain_error([&] { (void)pair.fit_mle({{1, 2}, {2, 4}, {3, 6}, {5, 10}}); });
}

TEST_CASE("Bad data for MultivariateBernoulli") {
  using L = cj::MultivariateBernoulli<>;
  const cj::IndependentBeta prior{vector_of({2, 3}), vector_of({4, 5})};
  const PairOf<L> pair{prior};
  check_pair(pair, {{1, 0}, {0, 0}}, {{2, 0}, {1, 0.5}, {0, -1}}, {1, 1});
  check_sizes(pair, pair_of<L>(vector_of({2, 3, 4}), vector_of({2, 3, 4})), {1, 0});
  check_statistics_of_another_size<L>(prior);
}

TEST_CASE("fit_map refuses a posterior with no single mode") {
  check_domain_error([] { (void)pair_of<cj::Bernoulli<>>(1.0, 1.0).fit_map({}); });
  check_domain_error([] { (void)pair_of<cj::Categorical<>>(vector_of({1, 1, 1})).fit_map({}); });
}

TEST_CASE("A one-hot vector must be one-hot, and of the right size") {
  const cj::Categorical die{vector_of({0.25, 0.25, 0.5})};
  cj::Statistics<cj::Categorical<>> statistics{3};
  for (const Point& bad : Points{{0, 0, 0}, {1, 1, 0}, {0, 2, 0}, {0.5, 0.5, 0}, {1, 1, -1}}) {
    INFO(Catch::Detail::stringify(bad));
    CHECK(die.log_pdf(cj::OneHot{vector_of(bad)}) == -infinity);
    check_domain_error([&] { statistics.add(cj::OneHot{vector_of(bad)}); });
  }
  CHECK(std::isnan(die.log_pdf(cj::OneHot{vector_of({1, not_a_number, 0})})));
  check_invalid_argument([&] { (void)die.log_pdf(cj::OneHot{vector_of({0, 1})}); }, {"2", "3"});
  check_invalid_argument([&] { statistics.add(cj::OneHot{vector_of({0, 1})}); }, {"2", "3"});
  CHECK(statistics.count() == 0);
}

}  // namespace support

// A pair's posterior and predictive density, with another belief in each lane, against its
// predictive distribution.
#include <vector>

#include "support/any_pair.hpp"

namespace support {
namespace {

namespace lanes = cj::detail;

constexpr std::size_t beliefs = 8;

// The totals of one belief in each lane, from `first`. Totals are nothing but numbers.
template <class V, class Totals>
auto gathered(const std::vector<Totals>& each, std::size_t first) {
  const auto part = [&](const auto& of) {
    std::array<double, beliefs> numbers{};
    for (std::size_t k = first; k < beliefs; ++k) numbers[k - first] = of(each[k]);
    return lanes::load<V>(numbers.data());
  };
  if constexpr (requires { each[0].scatter; }) {
    return lanes::MeanScatter<V>{
        part(std::mem_fn(&Totals::weight)), part(std::mem_fn(&Totals::centre)),
        part(std::mem_fn(&Totals::offset)), part(std::mem_fn(&Totals::scatter))};
  } else {
    std::array<V, std::tuple_size_v<Totals>> all;
    for (std::size_t j = 0; j < all.size(); ++j)
      all[j] = part([&](const Totals& totals) { return totals[j]; });
    return all;
  }
}

// Belief k has seen the data with a weight of 1e-4 * 30^k, but for the first, which has seen
// nothing.
template <class L>
void check_lanes(const cj::conjugate_prior_t<L>& prior, const Points& data) {
  using Traits = cj::conjugate_traits<L>;
  std::vector<cj::Statistics<L>> seen(beliefs);
  std::vector<decltype(Traits::totals(seen[0]))> totals;
  for (std::size_t k = 0; k < beliefs; ++k) {
    for (const Point& x : data) seen[k].add(Form<L>::one(x), k == 0 ? 0 : 1e-4 * std::pow(30, k));
    totals.push_back(Traits::totals(seen[k]));
  }
  for (const Point& x : data) {
    Point expected;
    for (const auto& each : seen)
      expected.push_back(Form<L>::predict(cj::posterior<L>(prior, each), x));
    const auto point = Traits::statistics_type::read(Form<L>::one(x), 1);
    on_every_target([&] {
      std::array<double, beliefs> scores{};
      lanes::dispatch<double>([&]<lanes::Lanes V>() {
        for (std::size_t k = 0; k < beliefs; k += lanes::width<V>) {
          lanes::store(&scores[k], Traits::log_predictive(
                                       Traits::update(prior, gathered<V>(totals, k)), point));
        }
      });
      check_near(L::name, {scores.begin(), scores.end()}, expected, 1e-14L);
    });
  }
}

}  // namespace

TEST_CASE("Each pair of numbers scores in lanes") {
  const double shape = GENERATE(1e-3, 2.5, 1e9);
  check_lanes<cj::Bernoulli<>>({shape, 3}, {{0}, {1}});
  check_lanes<cj::Binomial<>>({shape, 0.5}, {{0, 4}, {3, 3}, {20, 70}, {0, 0}});
  check_lanes<cj::Poisson<>>({shape, cj::Rate{shape}}, {{0, 1}, {3, 0.5}, {40, 7}});
  check_lanes<cj::Exponential<>>({shape, cj::Rate{2}}, {{0.5, 0}, {3, 1}});
  check_lanes<cj::NormalKnownMean<>>({shape, 2 * shape}, {{0.5}, {-3}});
  check_lanes<cj::NormalKnownVariance<>>({1, cj::Variance{shape}}, {{0.5, 2}, {-3, 0.25}});
  check_lanes<cj::Normal<>>({shape, shape, 0.1, 2}, {{0.5}, {-3}, {8}});
}

}  // namespace support

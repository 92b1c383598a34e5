#include "interop/random_histories.hpp"

namespace support {
namespace {

const std::vector<cj::Beta<>> betas{{1, 2}, {1e12, 1e-6}, {1e-12, 1e-12}};
const std::vector<cj::Dirichlet<>> dirichlets{{1, 2, 3}, {1e-12, 1e12, 1e-6}};
const std::vector<cj::Gamma<>> gammas{{2, cj::Rate{1}},
                                      {1e12, cj::Rate{0x1p-20}},
                                      {1e-12, cj::Rate{0x1p-40}},
                                      {1e-6, cj::Rate{0x1p40}}};

}  // namespace

TEST_CASE("Histories of Bernoulli") {
  check_histories<cj::Bernoulli<>>(betas, [](Dice& dice) { return flatten(dice.below(2)); });
}

TEST_CASE("Histories of Binomial") {
  check_histories<cj::Binomial<>>(betas, [](Dice& dice) {
    const double successes = dice.count();
    return flatten(successes, successes + dice.count());
  });
}

TEST_CASE("Histories of MultivariateBernoulli") {
  check_histories<cj::MultivariateBernoulli<>>(
      {{{1, 2}, {3, 4}}, {{1e12, 1e-12}, {1e-6, 1e-12}}},
      [](Dice& dice) { return Point{1.0L * dice.below(2), 1.0L * dice.below(2)}; });
}

TEST_CASE("Histories of Categorical") {
  check_histories<cj::Categorical<>>(dirichlets, [](Dice& dice) { return flatten(dice.below(3)); });
}

TEST_CASE("Histories of Multinomial") {
  check_histories<cj::Multinomial<>>(
      dirichlets, [](Dice& dice) { return Point{dice.count(), dice.count(), dice.count()}; });
}

TEST_CASE("Histories of Poisson") {
  check_histories<cj::Poisson<>>(gammas,
                                 [](Dice& dice) { return Point{dice.count(), dice.weight()}; });
}

TEST_CASE("Histories of Exponential") {
  check_histories<cj::Exponential<>>(
      gammas, [](Dice& dice) { return Point{dice.positive(), 1.0L * dice.below(2)}; });
}

}  // namespace support

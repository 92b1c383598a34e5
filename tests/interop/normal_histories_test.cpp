#include "interop/random_histories.hpp"

namespace support {
namespace {

Eigen::MatrixXd mild() { return Eigen::MatrixXd{{4, 2}, {2, 10}}; }
Eigen::MatrixXd lopsided() { return Eigen::MatrixXd{{0x1p-20, 0}, {0, 0x1p40}}; }

}  // namespace

TEST_CASE("Histories of Normal") {
  check_histories<cj::Normal<>>(
      {{1, 1, 0.5, 0}, {1e-6, 1e-12, 1e-12, 0}, {1e12, 1e12, 1e-6, 3}, {2, 1e-6, 1e12, 20}},
      [](Dice& dice) { return Point{dice.value()}; });
}

TEST_CASE("Histories of NormalKnownMean") {
  check_histories<cj::NormalKnownMean<>>({{2, 1}, {1e-6, 1e-12}, {1e12, 1e12}},
                                         [](Dice& dice) { return Point{dice.value()}; });
}

TEST_CASE("Histories of NormalKnownVariance") {
  check_histories<cj::NormalKnownVariance<>>(
      {{0, cj::Variance{1}}, {0, cj::Variance{0x1p40}}, {3, cj::Variance{0x1p-40}}},
      [](Dice& dice) { return Point{dice.value(), dice.weight()}; });
}

TEST_CASE("Histories of MultivariateNormal") {
  check_histories<cj::MultivariateNormal<>>(
      {{4, mild(), 0.5, {0, 1}},
       {1.001, 0x1p-20 * mild(), 1e-12, {0, 0}},
       {1e12, lopsided(), 1e6, {20, 0}}},
      [](Dice& dice) { return Point{dice.value(), dice.value()}; });
}

TEST_CASE("Histories of LinearRegression") {
  check_histories<cj::LinearRegression<>>(
      {{2, 1, mild(), {0, 1}},
       {1e-6, 1e-12, 0x1p-40 * mild(), {0, 0}},
       {1e12, 1e12, lopsided(), {20, 0}}},
      [](Dice& dice) { return Point{dice.value(), 1, dice.value()}; });
}

TEST_CASE("Histories of LinearGaussian") {
  check_histories<cj::LinearGaussian<>>(
      {{{0, 1}, mild()}, {{0, 0}, 0x1p40 * mild()}, {{20, 0}, lopsided()}}, [](Dice& dice) {
        return Point{dice.value(),  dice.normal(),       dice.value(), 0,
                     dice.normal(), 1.0L * dice.below(2)};
      });
}

}  // namespace support

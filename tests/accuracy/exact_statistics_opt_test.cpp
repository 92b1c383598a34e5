// The data are small integers plus an offset, so integer arithmetic gives their exact statistics.

#include <Eigen/Core>
#include <cmath>
#include <conjugacy/conjugacy.hpp>
#include <cstdint>
#include <limits>

#include "support/catch.hpp"

namespace {

namespace cj = conjugacy;

// A prime number of rows, so that no block of the library's sees the same rows as the last.
constexpr Eigen::Index period = 10007;
constexpr Eigen::Index repeats_for_1e8_rows = 9994;

using Levels = Eigen::Matrix<std::int64_t, Eigen::Dynamic, 2>;

// Two correlated columns of integers from 0 to 255.
Levels make_levels() {
  Levels levels(period, 2);
  for (Eigen::Index i = 0; i < period; ++i) {
    levels(i, 0) = i * i % period % 256;
    levels(i, 1) = (levels(i, 0) + i * 31 % 256) / 2;
  }
  return levels;
}

// Data that are offset + step * level, the whole repeated.
struct Exact {
  Levels levels = make_levels();
  double offset = 0;
  double step = 1;
  Eigen::Index repeats = 1;

  [[nodiscard]] double count() const { return static_cast<double>(period * repeats); }

  [[nodiscard]] double mean(int i) const {
    return offset + step * static_cast<double>(levels.col(i).sum()) / period;
  }

  [[nodiscard]] double scatter(int i, int j) const {
    const std::int64_t products = levels.col(i).dot(levels.col(j));
    const std::int64_t centred = period * products - levels.col(i).sum() * levels.col(j).sum();
    return step * step * static_cast<double>(centred * repeats) / period;
  }

  template <class Element>
  [[nodiscard]] Eigen::MatrixX<Element> one_period() const {
    return (levels.cast<double>().array() * step + offset).cast<Element>();
  }
};

void check_rounding(double computed, double expected, double roundings) {
  CAPTURE(computed, expected);
  CHECK(std::abs(computed / expected - 1) / std::numeric_limits<double>::epsilon() <= roundings);
}

constexpr double mean_roundings = 4;
constexpr double scatter_roundings = 16;

void check_exact(const cj::Statistics<cj::Normal<>>& statistics, const Exact& exact) {
  CHECK(statistics.count() == exact.count());
  check_rounding(statistics.mean(), exact.mean(0), mean_roundings);
  check_rounding(statistics.scatter(), exact.scatter(0, 0), scatter_roundings);
}

void check_exact(const cj::Statistics<cj::MultivariateNormal<>>& statistics, const Exact& exact) {
  CHECK(statistics.count() == exact.count());
  for (int i = 0; i < 2; ++i) {
    check_rounding(statistics.mean()[i], exact.mean(i), mean_roundings);
    for (int j = 0; j < 2; ++j) {
      check_rounding(statistics.scatter()(i, j), exact.scatter(i, j), scatter_roundings);
    }
  }
}

template <class Data>
void check_batches(const Data& data, const Exact& exact) {
  cj::Statistics<cj::Normal<>> of_column;
  of_column.add_all(data.col(0));
  check_exact(of_column, exact);
  cj::Statistics<cj::MultivariateNormal<>> of_rows{2};
  of_rows.add_all(data);
  check_exact(of_rows, exact);
}

// The levels' standard deviation is 74, so the spread is about 1.
Exact at_large_offset() { return {.offset = 1e9, .step = 1.0 / 64}; }

}  // namespace

TEST_CASE("batch statistics are exact at an offset of 1e9 spreads", "[accuracy]") {
  const Exact exact = at_large_offset();
  const cj::CpuTarget original = cj::cpu_target();
  for (const cj::CpuTarget target : cj::supported_cpu_targets()) {
    CAPTURE(cj::to_string(target));
    cj::set_cpu_target(target);
    check_batches(exact.one_period<double>(), exact);
  }
  cj::set_cpu_target(original);
}

TEST_CASE("added and merged statistics are exact at an offset of 1e9 spreads", "[accuracy]") {
  const Exact exact = at_large_offset();
  const Eigen::MatrixXd data = exact.one_period<double>();
  const auto check_in_two_parts = [&](auto first, const auto& observation) {
    auto second = first;
    for (Eigen::Index i = 0; i < period; ++i) {
      (i < period / 3 ? first : second).add(observation(i));
    }
    first += second;
    check_exact(first, exact);
  };
  check_in_two_parts(cj::Statistics<cj::Normal<>>{}, [&](Eigen::Index i) { return data(i, 0); });
  check_in_two_parts(cj::Statistics<cj::MultivariateNormal<>>{2},
                     [&](Eigen::Index i) { return data.row(i); });
}

TEST_CASE("statistics of 1e8 rows of float are exact", "[accuracy]") {
  // The largest offset at which a float still holds every step.
  const Exact exact{.offset = 16000, .step = 1.0 / 1024, .repeats = repeats_for_1e8_rows};
  const Eigen::MatrixXf rows = exact.one_period<float>();
  check_batches(rows.replicate(exact.repeats, 1), exact);
}

TEST_CASE("statistics of 1e8 rows of bytes are exact", "[accuracy]") {
  const Exact exact{.repeats = repeats_for_1e8_rows};
  const Eigen::MatrixX<std::uint8_t> rows = exact.one_period<std::uint8_t>();
  check_batches(rows.replicate(exact.repeats, 1), exact);
}

TEST_CASE("counts of 1e8 bytes are exact, with a float likelihood too", "[accuracy]") {
  const Exact exact{.step = 1.0 / 128, .repeats = repeats_for_1e8_rows};
  const Eigen::VectorX<std::uint8_t> bits = exact.one_period<std::uint8_t>().col(0);
  const auto ones = (exact.levels.col(0).array() >= 128).count() * exact.repeats;

  cj::Statistics<cj::Bernoulli<float>> tosses;
  tosses.add_all(bits.replicate(exact.repeats, 1).col(0));
  CHECK(tosses.count() == exact.count());
  CHECK(tosses.successes() == static_cast<double>(ones));

  cj::Statistics<cj::Categorical<float>> labels{2};
  labels.add_all(bits.replicate(exact.repeats, 1).col(0));
  CHECK(labels.count() == exact.count());
  CHECK(labels.counts()[1] == static_cast<double>(ones));
}

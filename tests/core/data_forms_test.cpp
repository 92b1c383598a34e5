// Data as users hold it gives the same answers as a loop over plain numbers.
#include <array>
#include <cstdint>
#include <deque>
#include <forward_list>
#include <list>
#include <ranges>
#include <span>
#include <sstream>
#include <vector>

#include "support/checks.hpp"
#include "support/instances.hpp"

namespace support {
namespace {

constexpr Wide tolerance = 1e-13L;

// The answers for some data: each log density, their sum, and the count and mean.
struct Answers {
  Point log_pdfs;
  Wide log_likelihood;
  Point count_and_mean;
};

// For a standard normal, of whatever dimension the data has.
void check_answers(const Answers& got, const Points& data) {
  Answers expected{{}, 0, Point(1 + data.front().size())};
  expected.count_and_mean[0] = static_cast<Wide>(data.size());
  for (const Point& x : data) {
    Wide log_pdf = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      log_pdf -= (x[i] * x[i] + std::log(2 * std::numbers::pi_v<Wide>)) / 2;
      expected.count_and_mean[i + 1] += x[i] / static_cast<Wide>(data.size());
    }
    expected.log_pdfs.push_back(log_pdf);
    expected.log_likelihood += log_pdf;
  }
  check_near("log_pdf_each", got.log_pdfs, expected.log_pdfs, tolerance);
  check_near("log_likelihood", got.log_likelihood, expected.log_likelihood, tolerance);
  check_near("add_all", got.count_and_mean, expected.count_and_mean, tolerance);
}

// `data` is called for each use, as a single-pass range is spent by one.
template <class L, class Data>
Answers answers(const L& d, cj::Statistics<L> statistics, const Data& data) {
  statistics.add_all(data());
  return {flatten(cj::log_pdf_each(d, data())), cj::log_likelihood(d, data()),
          flatten(statistics.count(), statistics.mean())};
}

template <class Data>
void check_scalars_from(const Data& data, const Point& expected) {
  Points points;
  for (const Wide x : expected) points.push_back({x});
  check_answers(answers(cj::Normal{0.0, cj::Variance{1.0}}, {}, data), points);
}

template <class Data>
void check_scalars(Data&& data, const Point& expected) {
  check_scalars_from([&]() -> auto& { return data; }, expected);
}

cj::MultivariateNormal<> standard_normal(Eigen::Index size) {
  return {Eigen::VectorXd::Zero(size), Eigen::MatrixXd::Identity(size, size)};
}

template <class Data>
void check_vectors(Data&& data, const Points& expected) {
  const Eigen::Index size = std::ssize(expected.front());
  check_answers(answers(standard_normal(size), cj::Statistics<cj::MultivariateNormal<>>{size},
                        [&]() -> auto& { return data; }),
                expected);
}

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::MatrixXd table(Eigen::Index rows, Eigen::Index columns) {
  Eigen::MatrixXd x(rows, columns);
  for (Eigen::Index i = 0; i < x.size(); ++i) x.data()[i] = static_cast<double>(i * i % 251) / 64;
  return x;
}

}  // namespace

TEST_CASE("Scalars in any range") {
  const Point expected{3, 1, 4};
  const std::vector<double> numbers{3, 1, 4};
  const int c_array[] = {3, 1, 4};
  check_scalars(numbers, expected);
  check_scalars(c_array, expected);
  check_scalars(std::array{3.0F, 1.0F, 4.0F}, expected);
  check_scalars(std::span{numbers}.subspan(1), {1, 4});
  check_scalars(std::deque<std::uint8_t>{3, 1, 255}, {3, 1, 255});
  check_scalars(std::forward_list<long double>{3, 1, 4}, expected);
  check_scalars(std::vector<std::int64_t>{-3, 1LL << 40U}, {-3, 0x1p40});
  check_scalars(std::vector<bool>{true, false, true}, {1, 0, 1});
}

TEST_CASE("Scalars in lazy and single-pass ranges") {
  check_scalars(std::views::iota(1, 4) | std::views::transform([](int i) { return i / 2.0; }),
                {0.5, 1, 1.5});
  check_scalars(std::views::iota(1, 7) | std::views::filter([](int i) { return i % 2 == 0; }),
                {2, 4, 6});

  const Point expected = flatten(table(GENERATE(1, 2048, 2049), 1));
  std::stringstream text;
  for (const Wide x : expected) text << std::setprecision(17) << x << ' ';
  check_scalars_from(
      [&] {
        text.clear();
        text.seekg(0);
        return std::views::istream<double>(text);
      },
      expected);
}

TEST_CASE("Scalars in any Eigen vector") {
  const Eigen::MatrixXd x = matrix_of({1, 2, 3, 4, 5, 6, 7, 8, 9});
  check_scalars(x.col(1), {4, 5, 6});
  check_scalars(x.row(1), {2, 5, 8});
  check_scalars(x.diagonal(), {1, 5, 9});
  check_scalars(x.col(0).reverse(), {3, 2, 1});
  check_scalars(x.col(0).array() * 2 + 1, {3, 5, 7});
  check_scalars(x.col(0).array() > 1, {0, 1, 1});
  check_scalars(Eigen::Vector3i{3, 1, 4}, {3, 1, 4});
  check_scalars(Eigen::Map<const Eigen::VectorXd, 0, Eigen::InnerStride<2>>{x.data(), 3},
                {1, 3, 5});
  check_invalid_argument([&] { (void)cj::log_likelihood(cj::Normal{0.0, cj::Variance{1.0}}, x); });
}

TEST_CASE("Vectors in any Eigen matrix, one per row") {
  const Eigen::MatrixXd x = matrix_of({1, 2, 3, 4, 5, 6, 7, 8, 9});
  const Points rows{{1, 4, 7}, {2, 5, 8}, {3, 6, 9}};
  const RowMajor by_row = x;
  check_vectors(x, rows);
  check_vectors(by_row, rows);
  check_vectors(x.transpose(), {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}});
  check_vectors(x.block(1, 1, 2, 2), {{5, 8}, {6, 9}});
  check_vectors(by_row.block(0, 1, 3, 2), {{4, 7}, {5, 8}, {6, 9}});
  check_vectors(Matrix<std::uint8_t>{x.cast<std::uint8_t>()}, rows);
  check_vectors(x.cast<float>(), rows);
  check_vectors(x.lazyProduct(x), {{30, 66, 102}, {36, 81, 126}, {42, 96, 150}});
  using Strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  check_vectors(Eigen::Map<const Eigen::MatrixXd, 0, Strides>{x.data(), 2, 2, {6, 2}},
                {{1, 7}, {3, 9}});
}

TEST_CASE("Vectors in any range") {
  const Points rows{{1, 2}, {3, 4}, {5, 7}};
  check_vectors(std::vector<Eigen::Vector2d>{{1, 2}, {3, 4}, {5, 7}}, rows);
  check_vectors(std::vector<std::array<float, 2>>{{1, 2}, {3, 4}, {5, 7}}, rows);
  check_vectors(std::list<std::vector<int>>{{1, 2}, {3, 4}, {5, 7}}, rows);
  const Eigen::MatrixXd x = matrix_of({1, 2, 3, 4});
  check_vectors(std::views::iota(0, 2) | std::views::transform([&](int i) { return x.row(i); }),
                {{1, 3}, {2, 4}});
  const std::list<std::vector<int>> ragged{{1, 2}, {3, 4, 5}};
  check_invalid_argument([&] { (void)cj::log_likelihood(standard_normal(2), ragged); }, {"2", "3"});
}

TEST_CASE("Where D is 1, an Eigen vector is many") {
  check_vectors(vector_of({3, 1, 4}), {{3}, {1}, {4}});
  check_vectors(matrix_of({1, 2, 3, 4}).row(0).eval(), {{1}, {3}});
}

TEST_CASE("Where a value is a vector, an Eigen vector is one") {
  const Eigen::MatrixXd x = matrix_of({1, 2, 3, 4});
  check_vectors(vector_of({3, 1, 4}), {{3, 1, 4}});
  check_vectors(x.row(1), {{2, 4}});
  check_vectors(x.col(1), {{3, 4}});
  // A matrix that happens to have one column still has one observation per row.
  check_invalid_argument([] { (void)cj::log_likelihood(standard_normal(2), table(2, 1)); });
}

TEST_CASE("Braced lists are many") {
  const cj::Normal normal{0.0, cj::Variance{1.0}};
  cj::Statistics<cj::Normal<>> scalars;
  scalars.add_all({3, 1.5});
  check_answers({flatten(cj::log_pdf_each(normal, {3, 1.5})), cj::log_likelihood(normal, {3, 1.5}),
                 flatten(scalars.count(), scalars.mean())},
                {{3}, {1.5}});

  cj::Statistics<cj::MultivariateNormal<>> vectors{2};
  vectors.add_all({{1, 2}, {3, 4.5}});
  check_answers({flatten(cj::log_pdf_each(standard_normal(2), {{1, 2}, {3, 4.5}})),
                 cj::log_likelihood(standard_normal(2), {{1, 2}, {3, 4.5}}),
                 flatten(vectors.count(), vectors.mean())},
                {{1, 2}, {3, 4.5}});
}

TEST_CASE("Every number of rows around the edges of packs and blocks") {
  on_every_target([] {
    for (const int edge : {2, 5, 8, 16, 32, 64, 672, 2048, 4096}) {
      for (const int rows : {edge - 1, edge, edge + 1}) {
        INFO(rows << " rows");
        const Point expected = flatten(table(rows, 1));
        const std::vector<double> numbers(expected.begin(), expected.end());
        check_scalars(numbers, expected);
        const Eigen::MatrixXd x = table(rows, edge < 1000 ? 3 : 1);
        check_vectors(x, flatten_each(x));
        const RowMajor by_row = x;
        check_vectors(by_row, flatten_each(x));
      }
    }
  });
}

TEST_CASE("Every number of columns around the edges of packs and tiles") {
  on_every_target([] {
    for (const int columns : {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33, 65, 130}) {
      INFO(columns << " columns");
      const Eigen::MatrixXd x = table(19, columns);
      check_vectors(x, flatten_each(x));
      const RowMajor by_row = x;
      check_vectors(by_row, flatten_each(x));
    }
  });
}

}  // namespace support

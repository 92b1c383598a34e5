// The places that batch calls write to, and that they write nowhere else.
#include <array>
#include <concepts>
#include <span>
#include <vector>

#include "support/checks.hpp"
#include "support/instances.hpp"

namespace support {
namespace {

constexpr double untouched = -12345;

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class Distribution>
auto draws_of(const Distribution& d, Eigen::Index count) {
  cj::Rng rng{6};
  return cj::sample_n(d, rng, count);
}

template <class Distribution, class Out>
void draw_into(const Distribution& d, Out&& out) {
  cj::Rng rng{6};
  cj::sample_into(d, rng, std::forward<Out>(out));
}

Point with_margins(Point inside) {
  inside.insert(inside.begin(), untouched);
  inside.insert(inside.end(), 16, untouched);
  return inside;
}

}  // namespace

TEST_CASE("Results have the types that the parameters ask for") {
  const cj::Beta beta{2.0F, 3.0F};
  const std::vector<double> xs;
  static_assert(std::same_as<decltype(cj::log_pdf_each(beta, xs)), Eigen::VectorXf>);
  static_assert(std::same_as<decltype(cj::log_likelihood(beta, xs)), double>);
  static_assert(std::same_as<decltype(draws_of(cj::Bernoulli{0.5}, 1)), Eigen::VectorXi>);
  static_assert(std::same_as<decltype(draws_of(cj::NormInvGamma{1, 1, 1, 0}, 1)),
                             std::vector<cj::MeanVariance<double>>>);
  CHECK(cj::log_pdf_each(beta, xs).size() == 0);
  CHECK(cj::log_likelihood(beta, xs) == 0);
  CHECK(draws_of(beta, 0).size() == 0);
  CHECK_THROWS_AS(draws_of(beta, -1), std::logic_error);
}

TEST_CASE("Scalars go into a span of any length and alignment, and no further") {
  const cj::Normal normal{1.0, cj::Variance{2.0}};
  on_every_target([&] {
    for (const std::size_t count : {1U, 3U, 15U, 16U, 17U, 2047U, 2048U, 2049U}) {
      INFO(count << " values");
      std::vector<double> memory(count + 17, untouched);
      const std::span out = std::span{memory}.subspan(1, count);
      const Eigen::VectorXd draws = draws_of(normal, std::ssize(out));
      draw_into(normal, out);
      check_near("sample_into", Point(memory.begin(), memory.end()), with_margins(flatten(draws)),
                 0);

      Point expected;
      for (const double x : draws) expected.push_back(normal.log_pdf(x));
      cj::log_pdf_into(normal, out, out);
      check_near("log_pdf_into in place", Point(memory.begin(), memory.end()),
                 with_margins(expected), 1e-15L);
    }
  });
}

TEST_CASE("Scalars go into other element types and strides") {
  const cj::Normal normal{1.0, cj::Variance{2.0}};
  const Eigen::VectorXd draws = draws_of(normal, 3);
  const Point log_pdfs = flatten(cj::log_pdf_each(normal, draws));

  std::array<float, 3> floats{};
  draw_into(normal, floats);
  check_near("float draws", Point(floats.begin(), floats.end()), flatten(draws), 1e-7L);
  cj::log_pdf_into(normal, draws, floats);
  check_near("float densities", Point(floats.begin(), floats.end()), log_pdfs, 1e-7L);

  Eigen::MatrixXd x = matrix_of(Point(9, untouched));
  draw_into(normal, x.row(0));
  cj::log_pdf_into(normal, x.row(0), x.row(2));
  CHECK(flatten_each(x) == Points{flatten(draws), Point(3, untouched), log_pdfs});

  const Point coins = flatten(draws_of(cj::Bernoulli{0.5}, 40));
  std::vector<bool> bits(40);
  draw_into(cj::Bernoulli{0.5}, bits);
  CHECK(Point(bits.begin(), bits.end()) == coins);
}

TEST_CASE("Vectors go one per row in either storage order, or into a range") {
  const cj::MultivariateNormal normal{{1, 2, 3}, {{4, 1, 0}, {1, 5, 2}, {0, 2, 6}}};
  on_every_target([&] {
    for (const Eigen::Index count : {1, 3, 17, 700}) {
      INFO(count << " values");
      const Points expected = flatten_each(draws_of(normal, count));
      RowMajor by_row(count, 3);
      draw_into(normal, by_row);
      CHECK((flatten_each(by_row) == expected));

      std::vector<Eigen::VectorXd> vectors(expected.size());
      draw_into(normal, vectors);
      CHECK((flatten_each(vectors) == expected));

      Eigen::MatrixXd larger = Eigen::MatrixXd::Constant(count + 2, 5, untouched);
      draw_into(normal, larger.block(1, 1, count, 3));
      CHECK((flatten_each(larger.block(1, 1, count, 3)) == expected));
      CHECK(std::ranges::count(flatten(larger), untouched) == larger.size() - 3 * count);
    }
  });
  Eigen::MatrixXd too_narrow(5, 2);
  check_invalid_argument([&] { draw_into(normal, too_narrow); }, {"2", "3"});
}

}  // namespace support

// One seed gives the same draws on every CPU target, compiler and standard library.
//
// sequences.txt records what the samplers gave; the fit tests say that this is right. After
// changing a sampler on purpose, write it afresh with `random_sequences_test [regenerate]`.
#include <fstream>
#include <iomanip>
#include <map>
#include <random>
#include <sstream>
#include <string>

#include "support/checks.hpp"
#include "support/instances.hpp"

namespace support {
namespace {

constexpr const char* table_path = CONJUGACY_TESTS_DIR "/random/sequences.txt";

using Table = std::map<std::string, Point>;

// The first number, the last, and a mean of all that depends on their order.
Point digest(const Points& draws) {
  Wide sum = 0;
  Wide count = 0;
  for (const Point& draw : draws) {
    for (const Wide x : draw) sum += x * std::fmod(++count, 7.0L);
  }
  return {draws.front().front(), draws.back().back(), sum / count};
}

template <class Distribution, class Engine = cj::Rng>
void record(Table& table, const std::string& name, const Distribution& d,
            Engine engine = cj::Rng{42}) {
  Points single;
  for (int i = 0; i < 100; ++i) single.push_back(flatten(d.sample(engine)));
  table[name + ".sample"] = digest(single);
  table[name + ".sample_n"] = digest(flatten_each(cj::sample_n(d, engine, 300)));
}

Table draw_table() {
  const auto pair = vector_of({0.25, 0.75});
  const auto shapes = vector_of({0.5, 3});
  const auto psi = matrix_of({4, 3, 3, 5});
  Table table;
  record(table, "Bernoulli", cj::Bernoulli{0.3});
  record(table, "Beta", cj::Beta{2, 3});
  record(table, "Beta.small", cj::Beta{0.3, 0.6});
  record(table, "Beta.float", cj::Beta{2.0F, 0.5F});
  record(table, "Categorical", cj::Categorical{vector_of({0.1, 0.2, 0.3, 0.4})});
  record(table, "Dirichlet", cj::Dirichlet{shapes});
  record(table, "Gamma", cj::Gamma{2, cj::Rate{3}});
  record(table, "Gamma.small", cj::Gamma{0.2, cj::Rate{3}});
  record(table, "Gamma.mt19937", cj::Gamma{2, cj::Rate{3}}, std::mt19937{42});
  record(table, "IndependentBeta", cj::IndependentBeta{shapes, pair});
  record(table, "InvGamma", cj::InvGamma{3, 2});
  record(table, "InvWishart", cj::InvWishart{7, psi});
  record(table, "MultivariateBernoulli", cj::MultivariateBernoulli{pair});
  record(table, "MultivariateNormal", cj::MultivariateNormal{pair, psi});
  record(table, "MultivariateStudentT", cj::MultivariateStudentT{5, pair, psi});
  record(table, "NormInvGamma", cj::NormInvGamma{3, 2, 1, 0});
  record(table, "NormInvWishart", cj::NormInvWishart{7, psi, 1, pair});
  record(table, "Normal", cj::Normal{1, cj::Variance{2}});
  record(table, "Normal.float", cj::Normal{1.0F, cj::Variance{2.0F}});
  record(table, "Normal.minstd_rand", cj::Normal{1, cj::Variance{2}}, std::minstd_rand{42});
  record(table, "Normal.stream", cj::Normal{1, cj::Variance{2}}, cj::Rng{42, 7});
  record(table, "StudentT", cj::StudentT{5, 0, 1});
  record(table, "Poisson", cj::Poisson{3.5});
  record(table, "Poisson.large", cj::Poisson{1e6});
  record(table, "Binomial", cj::Binomial{cj::Trials{100'000}, 0.7});
  record(table, "NegativeBinomial", cj::NegativeBinomial{2.5, 0.01});
  record(table, "Lomax", cj::Lomax{3, 2});
  record(table, "Wishart", cj::Wishart{7, psi});
  return table;
}

Table read_table() {
  std::ifstream file{table_path};
  Table table;
  std::string name;
  Point numbers(3);
  while (file >> name >> numbers[0] >> numbers[1] >> numbers[2]) table[name] = numbers;
  return table;
}

}  // namespace

TEST_CASE("A seed gives the recorded draws on every CPU target") {
  const Table recorded = read_table();
  on_every_target([&] {
    const Table drawn = draw_table();
    REQUIRE(drawn.size() == recorded.size());
    for (const auto& [name, numbers] : drawn) {
      const bool is_float = name.find(".float") != std::string::npos;
      check_near(name, numbers, recorded.at(name), is_float ? 1e-5L : 1e-12L);
    }
  });
}

TEST_CASE("Write the table afresh", "[.][regenerate]") {
  std::ofstream file{table_path};
  file << std::setprecision(15);
  for (const auto& [name, numbers] : draw_table()) {
    file << name << ' ' << numbers[0] << ' ' << numbers[1] << ' ' << numbers[2] << '\n';
  }
  CHECK(file.flush().good());
}

}  // namespace support

// Why a prior helps with three coin tosses, then a Bayesian classifier for Fisher's iris flowers.
#include <Eigen/Core>
#include <array>
#include <cmath>
#include <conjugacy/conjugacy.hpp>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace cj = conjugacy;

namespace {

using Flower = Eigen::Vector4d;  // sepal length and width, petal length and width, in cm
using Species = std::map<std::string, std::vector<Flower>>;

bool toss_a_coin() {
  using Coin = cj::Bernoulli<>;
  const std::array tosses{1, 1, 1};
  const cj::Beta prior{2.0, 2.0};
  const auto posterior = cj::posterior<Coin>(prior, tosses);
  const double heads_next = cj::predictive<Coin>(posterior).pdf(1);

  std::cout << "Three heads in three tosses take " << prior << " to " << posterior << ".\n"
            << "The chance of heads next:\n"
            << "  maximum likelihood    " << cj::fit_mle<Coin>(tosses).p() << '\n'
            << "  maximum a posteriori  " << cj::fit_map<Coin>(prior, tosses).p() << '\n'
            << "  posterior predictive  " << heads_next << "\n\n";
  return std::abs(heads_next - 5.0 / 7.0) < 1e-12;
}

Species read_iris(const std::string& path) {
  std::ifstream file{path};
  std::string name;
  std::getline(file, name);  // the header
  Species species;
  Flower x;
  char comma = 0;
  while (file >> x[0] >> comma >> x[1] >> comma >> x[2] >> comma >> x[3] >> comma >> name) {
    species[name].push_back(x);
  }
  if (species.empty() || !file.eof()) {
    throw std::runtime_error{"cannot read the iris table " + path};
  }
  return species;
}

// Each species is a normal of unknown mean and covariance, and all are equally likely beforehand.
bool classify_iris(const Species& species) {
  using Model = cj::MultivariateNormal<double, 4>;
  // A weak prior: parts of about 3 cm, which vary by about 0.3 cm within a species.
  const cj::NormInvWishart<double, 4> prior{6.0, 0.1 * Eigen::Matrix4d::Identity(), 0.01,
                                            Flower::Constant(3.0)};
  const auto predict = [&](const auto& data) {
    return cj::predictive<Model>(cj::posterior<Model>(prior, data));
  };

  std::cout << "Iris flowers named correctly, each left out of its own training data:\n";
  std::size_t all_correct = 0;
  std::size_t all_flowers = 0;
  for (const auto& [name, flowers] : species) {
    // The other species never saw these flowers, so one batch call scores them all.
    Eigen::VectorXd best_rival = Eigen::VectorXd::Constant(std::ssize(flowers), -HUGE_VAL);
    for (const auto& [rival, rival_flowers] : species) {
      if (rival != name) {
        best_rival = best_rival.cwiseMax(cj::log_pdf_each(predict(rival_flowers), flowers));
      }
    }

    cj::Statistics<Model> statistics;
    statistics.add_all(flowers);
    std::size_t correct = 0;
    for (Eigen::Index i = 0; const Flower& flower : flowers) {
      auto others = statistics;
      others.remove(flower);
      correct += predict(others).log_pdf(flower) > best_rival[i++] ? 1 : 0;
    }
    std::cout << "  " << std::left << std::setw(12) << name << correct << " of " << flowers.size()
              << '\n';
    all_correct += correct;
    all_flowers += flowers.size();
  }

  const double accuracy = static_cast<double>(all_correct) / static_cast<double>(all_flowers);
  std::cout << "Leave-one-out accuracy: " << 100 * accuracy << "%\n"
            << "CPU target: " << cj::to_string(cj::cpu_target()) << '\n';
  return accuracy > 0.96;
}

}  // namespace

int main() try {
  std::cout << std::setprecision(3);
  const bool as_expected = toss_a_coin() && classify_iris(read_iris(EXAMPLE_DATA_DIR "/iris.csv"));
  return as_expected ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}

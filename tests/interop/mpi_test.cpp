// Runs on any number of ranks. Each can work out what every other holds, and so the right total.
#include <mpi.h>

#include <cmath>
#include <conjugacy/interop/mpi.hpp>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace cj = conjugacy;

namespace {

int own_rank = 0;
int ranks = 0;
int failures = 0;

void check(bool holds, const std::string& what) {
  if (!holds) {
    std::cerr << "rank " << own_rank << " of " << ranks << ": " << what << '\n';
    ++failures;
  }
}

template <class Error, class Action>
void check_refused(const Action& action, const std::string& word) {
  try {
    action();
    check(false, "no error about " + word);
  } catch (const Error& error) {
    check(std::string{error.what()}.find(word) != std::string::npos, error.what());
  }
}

// Rank 1 has no data.
template <class L, class Source>
void check_pair(const cj::conjugate_prior_t<L>& prior, const Source& source) {
  cj::Belief<L> own{prior};
  cj::Belief<L> whole{prior};
  for (int rank = 0; rank < ranks; ++rank) {
    cj::Rng rng{7, rank};
    const auto data = cj::sample_n(source, rng, rank == 1 ? 0 : 50 + 100 * rank);
    whole.observe_all(data);
    if (rank == own_rank) own.observe_all(data);
  }
  const auto all = cj::all_reduce(own.statistics());
  const double evidence = cj::log_evidence<L>(prior, all);
  check(all.count() == whole.statistics().count(), std::string{L::name} + ": the count");
  check(std::abs(evidence / whole.log_evidence() - 1) < 1e-13,
        std::string{L::name} + ": the evidence");
  double first = evidence;
  MPI_Bcast(&first, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  check(first == evidence, std::string{L::name} + ": the same bits on every rank");
}

void check_large_offset() {
  cj::Statistics<cj::Normal<>> own;
  own.add(1e15 + 2 * own_rank);
  own.add(1e15 + 2 * own_rank + 1);
  const double n = 2 * ranks;
  const auto all = cj::all_reduce(own);
  check(all.mean() == 1e15 + (n - 1) / 2 && all.scatter() == n * (n * n - 1) / 12,
        "an offset of 1e15");
}

// Each rank has one point of the line 3 + 2 x, which none could find alone.
void check_regression() {
  cj::Statistics<cj::LinearRegression<>> own{2};
  own.add({{1, own_rank}, 3 + 2 * own_rank});
  const cj::MultivariateNormInvGamma<> vague{1, 1, {{1e-20, 0}, {0, 1e-20}}, {0, 0}};
  const auto weights = cj::posterior<cj::LinearRegression<>>(vague, cj::all_reduce(own)).delta();
  check(weights.isApprox(Eigen::Vector2d{3, ranks > 1 ? 2 : 0}), "the line");
}

void check_errors() {
  using Vectors = cj::Statistics<cj::MultivariateNormal<>>;
  check_refused<std::invalid_argument>([] { (void)cj::all_reduce(Vectors{own_rank == 1 ? 3 : 2}); },
                                       "from 2 to 3");
  check_refused<std::invalid_argument>(
      [] {
        if (own_rank == 0) (void)cj::all_reduce(cj::Statistics<cj::Normal<>>{});
        if (own_rank != 0) (void)cj::all_reduce(Vectors{1});
      },
      "type");
  const auto huge = cj::Statistics<cj::Bernoulli<>>::from_counts(1e308, 0);
  check_refused<std::domain_error>([&] { (void)cj::all_reduce(huge); }, "overflow");
}

}  // namespace

int main(int argc, char** argv) {
  check_refused<std::runtime_error>([] { (void)cj::all_reduce(cj::Statistics<cj::Normal<>>{}); },
                                    "MPI_Init");
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > 1) check_errors();

  const Eigen::VectorXd shares{{0.25, 0.75}};
  const Eigen::MatrixXd psi{{4, 3}, {3, 5}};
  check_large_offset();
  check_pair<cj::Bernoulli<>>({2, 3}, cj::Bernoulli{0.3});
  check_pair<cj::Categorical<>>(cj::Dirichlet{shares}, cj::Categorical{shares});
  check_pair<cj::Normal<>>({1, 1, 1, 1e9}, cj::Normal{1e9, cj::Variance{1}});
  check_pair<cj::MultivariateNormal<>>({7, psi, 1, shares}, cj::MultivariateNormal{shares, psi});
  check_pair<cj::MultivariateBernoulli<>>({shares, shares}, cj::MultivariateBernoulli{shares});
  check_pair<cj::Poisson<>>({2, cj::Rate{3}}, cj::Poisson{1e9});
  check_pair<cj::Multinomial<>>(cj::Dirichlet{shares}, cj::Multinomial{cj::Trials{9}, shares});
  check_regression();
  MPI_Finalize();
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

// Each rank sees only its own readings, and every rank gets the posterior of them all.
// Run it with `mpirun -n 4 many_machines`.
#include <mpi.h>

#include <cmath>
#include <conjugacy/interop/mpi.hpp>
#include <cstdlib>
#include <iomanip>
#include <iostream>

namespace cj = conjugacy;

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  // Times since 1970, a millisecond apart. Summing their squares would lose every digit.
  const cj::Normal truth{1.7e9, cj::StdDev{1e-3}};
  cj::Rng rng{2024, rank};
  cj::Statistics<cj::Normal<>> own;
  own.add_all(cj::sample_n(truth, rng, 100'000));

  const auto all = cj::all_reduce(own, MPI_COMM_WORLD);
  const cj::NormInvGamma prior{1.0, 1e-8, 1e-30, 0.0};
  const auto estimate = cj::fit_map<cj::Normal<>>(prior, all);
  if (rank == 0) {
    std::cout << std::setprecision(15) << all.count() << " readings: mean " << estimate.mean()
              << std::setprecision(3) << ", standard deviation " << estimate.stddev() << '\n';
  }
  MPI_Finalize();
  return std::abs(estimate.stddev() / truth.stddev() - 1) < 0.01 ? EXIT_SUCCESS : EXIT_FAILURE;
}

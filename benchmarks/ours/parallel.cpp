#include <conjugacy/interop/tbb.hpp>

#include "ours/parallel_rows.hpp"

void bench::enter(Contest& contest) {
  add_parallel_rows(
      contest, method, [](auto&... arguments) { cj::parallel::sample_into(arguments...); },
      [](auto&... arguments) { cj::parallel::log_pdf_into(arguments...); },
      [](auto&... arguments) {
        return cj::parallel::posterior<cj::MultivariateNormal<>>(arguments...);
      });
}

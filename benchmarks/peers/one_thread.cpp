#include "ours/parallel_rows.hpp"

void bench::enter(Contest& contest) {
  add_parallel_rows(
      contest, "One thread", [](auto&... arguments) { cj::sample_into(arguments...); },
      [](auto&... arguments) { cj::log_pdf_into(arguments...); },
      [](auto&... arguments) { return cj::posterior<cj::MultivariateNormal<>>(arguments...); });
}
